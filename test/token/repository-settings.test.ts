import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { DAY } from "../../src/history/time.js";
import { CONFIG, changes, pullEvent, startScene, WRITERS } from "./scene.js";

const teams = { payments: { members: ["dee", "fay"] } };
const SUGGEST = ["suggest", "acme/api", "--json", "--author", "ana", "--files"];
const predicted = (folder) => readFileSync(join(folder, "said.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
const BACKTEST = ["--ranker", "most-active", "--predictions", "said.jsonl"];

it("leaves someone who has left out of a suggestion, but not out of the past", async () => {
  const { cli, folder } = await startScene({ history: changes(["api/a.ts"], { gone: 12, bob: 9, cy: 5 }) });
  expect(JSON.parse((await cli([...SUGGEST, "api/a.ts"])).stdout).picked).toEqual(["bob", "cy"]);
  await cli(["backtest", "acme/api", ...BACKTEST]);
  expect(predicted(folder).at(-1).ranked[0]).toBe("gone");
});

it("uses the repository's config and teams, or says that the token could not read them", async () => {
  const history = changes(["api/a.ts"], { bob: 12, dee: 9, fay: 5 });
  const { github, cli, folder } = await startScene({ teams, history, config: "mode: off\npool: [acme/payments]" });
  expect(JSON.parse((await cli([...SUGGEST, "api/a.ts"])).stdout).picked).toEqual(["dee", "fay"]);
  await cli(["backtest", "acme/api", ...BACKTEST]);
  expect(predicted(folder).at(-1).picked).toEqual(["dee", "fay"]);

  const env = { GITHUB_TOKEN: github.workflowToken("acme/api") };
  const { notes } = JSON.parse((await cli(["backtest", "acme/api", "--json", ...BACKTEST], { env })).stdout);
  expect(notes.join()).toMatch(/acme\/payments, whose members the token could not read/);
});

it("leaves what .gitattributes marks out of minLines, in the Action, suggest, a backtest and an export", async () => {
  const config = "count: 1\nspreadLoad: 0\nrules: [{ minLines: 400, reviewers: [fay] }]";
  // Each file has 300 of the lines.
  const history = changes(["api/a.ts", "sdk/a.ts"], { bob: 12, fay: 1 }).map((pull) => ({ ...pull, lines: 600 }));
  const files = { ".gitattributes": "sdk/** linguist-generated" };
  const { cli, folder, open, action } = await startScene({ config, history, files });
  writeFileSync(join(folder, "own.yml"), config);
  const pull = open({ files: ["api/a.ts", { path: "sdk/a.ts", additions: 900 }] });
  const suggested = await cli(["suggest", "acme/api", "--json", "--pr", `${pull.number}`, "--config", "own.yml"]);
  expect(JSON.parse(suggested.stdout).picked).toEqual(["bob"]);
  await action(pullEvent(pull));
  expect(pull.requested).toEqual(["bob"]);

  await cli(["backtest", "acme/api", "--config", "own.yml", ...BACKTEST]);
  expect(predicted(folder).at(-1).picked).toEqual(["bob"]);
  await cli(["export", "acme/api", "api.jsonl"]);
  await cli(["backtest", "api.jsonl", "--config", "own.yml", ...BACKTEST]);
  expect(predicted(folder).at(-1).picked).toEqual(["fay"]);
  writeFileSync(join(folder, "own.yml"), `${config}\nignoreFiles: [sdk/]`);
  await cli(["backtest", "api.jsonl", "--config", "own.yml", ...BACKTEST]);
  expect(predicted(folder).at(-1).picked).toEqual(["bob"]);
});

it("refuses a broken config, unless --config gives another", async () => {
  const { cli, folder } = await startScene({ config: "count: many" });
  expect(await cli([...SUGGEST, "api/a.ts"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--config.*line 1/s),
  });
  writeFileSync(join(folder, "own.yml"), "count: 1");
  expect(JSON.parse((await cli([...SUGGEST, "api/a.ts", "--config", "own.yml"])).stdout).picked).toEqual(["bob"]);
});

it("takes pasted paths, and notes a mistyped author", async () => {
  const { cli } = await startScene({
    history: [...changes(["docs/café.md"], { fay: 12 }), ...changes(["api/a.ts"], { bob: 12 }, 13)],
  });
  const best = async (typed) => JSON.parse((await cli([...SUGGEST, typed])).stdout).ranked[0].login;
  expect([await best(String.raw`"docs/caf\303\251.md" new.ts`), await best("docs"), await best("api")]).toEqual([
    "fay",
    "fay",
    "bob",
  ]);
  expect((await cli(["suggest", "acme/api", "--author", "bobb", "--files", "api"])).stderr).toContain(
    "Did you mean bob?",
  );
});

it("backtests an organisation's active repositories in one table and one report", async () => {
  const areas = [{ directory: "src", files: ["a.ts", "b.ts"], people: WRITERS }];
  const history = (pulls, age = 0) =>
    generateHistory({ areas, pulls, days: 90, endsAt: Date.now() - (1 + age) * DAY, seed: pulls });
  const { github, cli, folder } = await startScene({ teams, history: history(45) });
  const add = (name, pulls, files) => {
    const repository = github.createRepository(`acme/${name}`, { files });
    github.importHistory(repository, pulls);
    return repository;
  };
  add("web", history(30), { [CONFIG]: "pool: [acme/payments]" });
  add("tiny", history(3));
  add("dormant", history(30, 400));
  add("archived", history(30)).archive();

  const { stdout, stderr } = await cli(["backtest", "acme", "--report", "all.html", "--predictions", "said.jsonl"]);
  expect(stdout).toMatch(
    /acme\/api\W+30\W.*acme\/web\W+20\W.*all together\W+50\W.*acme\/tiny is left out\. Too little/s,
  );
  expect(stdout + stderr).not.toMatch(/dormant|archived/);
  expect(readFileSync(join(folder, "all.html"), "utf8")).toMatch(
    /<table.*acme\/api.*acme\/web.*<h2>acme\/web.*acme\/tiny/s,
  );
  const picked = predicted(folder).flatMap((line) => (line.repository === "acme/web" ? line.picked : []));
  expect(new Set(picked)).toEqual(new Set(["dee", "fay"]));
  expect(github.calls.filter(({ body }) => body.query?.includes("teams("))).toHaveLength(1);

  const json = async (source) =>
    JSON.parse((await cli(["backtest", source, "--json", "--ranker", "hypergraph"])).stdout);
  expect((await json("acme")).repositories[0]).toEqual({ repository: "acme/api", ...(await json("acme/api")) });
  expect((await cli(["backtest", "nobody"])).stderr).toContain("no file nobody, and no organisation");
});
