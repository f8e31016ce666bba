import { existsSync, mkdirSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { readHistoryFile, writeHistoryFile } from "../../src/history/history-file.js";
import { startStandIn } from "../../stand-in/index.js";
import { run, scratchFolder, start } from "./spawn.js";

const people = ["ana", "bob", "cy", "dee"];
const areas = [{ directory: "src", files: ["a.ts", "b.ts", "c.ts"], people }];
const history = generateHistory({ areas, pulls: 240, days: 500, endsAt: Date.now(), seed: 3 });

let github;
let options;
beforeEach(async () => {
  github = await startStandIn({ validate: true });
  github.importHistory(github.createRepository("ana/api", { private: true, collaborators: people }), history);
  const cwd = scratchFolder();
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  options = { cwd, env: { GHE_HOST, GHE_PROTOCOL, XDG_CACHE_HOME: cwd, GITHUB_TOKEN: github.personalToken("ana") } };
});
afterEach(async () => {
  expect(github.violations).toEqual([]);
  await github.close();
});

const graphqlCalls = () => github.calls.filter(({ route }) => route.includes("graphql")).length;
const exported = () => readHistoryFile(join(options.cwd, "out.jsonl.gz"));

it("exports the history that GitHub holds, through failures and a rate limit", async () => {
  github.faults.fail({ route: "graphql", status: 502, times: 2 });
  github.faults.secondaryLimit({ route: "graphql", skip: 4, retryAfter: 1 });
  const { status, stdout, stderr } = await run(["export", "ana/api", "out.jsonl.gz"], options);
  expect([status, stdout]).toEqual([0, ""]);
  expect(stderr).toMatch(/Reading GitHub.*rate limit.*final files/s);
  expect(await exported()).toMatchObject(history);
});

it("resumes after being killed, then reads only what changed, and follows a rename", async () => {
  const held = github.faults.hold({ route: "graphql", skip: 6 });
  const first = start(["export", "ana/api", "out.jsonl.gz"], options);
  await held.reached;
  first.child.kill("SIGKILL");
  await first.finished;
  held.release();
  expect(existsSync(join(options.cwd, "out.jsonl.gz"))).toBe(false);

  let before = graphqlCalls();
  await run(["export", "ana/api", "out.jsonl.gz"], options);
  const resumed = graphqlCalls() - before;
  expect(await exported()).toMatchObject(history);
  before = graphqlCalls();
  await run(["export", "ana/api", "afresh.jsonl"], {
    ...options,
    env: { ...options.env, XDG_CACHE_HOME: scratchFolder() },
  });
  expect(resumed).toBeLessThan(graphqlCalls() - before);

  github.user("bob").rename("robert");
  github.repository("ana/api").openPull({ author: "robert", files: ["src/a.ts"] });
  github.calls.length = 0;
  await run(["export", "ana/api", "out.jsonl.gz"], options);
  expect(github.calls.filter(({ body }) => body.query?.includes("UPDATED_AT"))).toHaveLength(1);
  const pulls = await exported();
  expect(pulls).toHaveLength(history.length + 1);
  expect(JSON.stringify(pulls)).not.toContain('"bob"');
});

it("finishes when nobody reads its progress", async () => {
  const { child, finished } = start(["export", "ana/api", "out.jsonl.gz"], options);
  child.stderr.destroy();
  expect((await finished).status).toBe(0);
  expect(await exported()).toHaveLength(history.length);
});

it("reads again what a damaged cache has lost", async () => {
  await run(["export", "ana/api", "first.jsonl"], options);
  const caches = join(options.cwd, "reviewgraph");
  truncateSync(join(caches, readdirSync(caches)[0], "history.jsonl"), 50_000);
  await run(["export", "ana/api", "out.jsonl.gz"], options);
  expect(await exported()).toHaveLength(history.length);
});

it("reaches further back from where an earlier run stopped", async () => {
  await run(["export", "ana/api", "out.jsonl.gz", "--from", new Date(history[170].createdAt).toISOString()], options);
  expect(await exported()).toHaveLength(70);
  await run(["export", "ana/api", "out.jsonl.gz"], options);
  expect(await exported()).toMatchObject(history);
});

it("leaves out a path that a history file may not hold", async () => {
  github.repository("ana/api").openPull({ author: "bob", files: ["src/a.ts", `${"a/".repeat(150)}b`] });
  await run(["export", "ana/api", "out.jsonl.gz"], options);
  expect((await exported()).at(-1).files).toEqual(["src/a.ts"]);
});

it("refuses to export to a folder before it reads anything", async () => {
  const { status, stderr } = await run(["export", "ana/api", "."], options);
  expect([status, stderr, github.calls.length]).toEqual([1, expect.stringContaining("is a folder"), 0]);
});

it("reads GitHub when a clone lies in a folder of the same name", async () => {
  mkdirSync(join(options.cwd, "ana/api"), { recursive: true });
  const { stdout } = await run(["suggest", "ana/api", "--author", "ana", "--files", "src/a.ts", "--json"], options);
  expect(JSON.parse(stdout).picked).toHaveLength(2);
});

it("gives the same backtest from GitHub as from the file", async () => {
  await writeHistoryFile(join(options.cwd, "file.jsonl"), history);
  const score = async (source) => {
    const { status } = await run(
      ["backtest", source, "--ranker", "hypergraph", "--predictions", "said.jsonl"],
      options,
    );
    expect(status).toBe(0);
    return readFileSync(join(options.cwd, "said.jsonl"), "utf8");
  };
  expect(await score("ana/api")).toBe(await score("file.jsonl"));
});

it.each([
  ["ana/api", { GITHUB_TOKEN: "" }, "needs a token"],
  ["ana/api", { GITHUB_TOKEN: "expired" }, "refused GITHUB_TOKEN"],
  ["ana/nope", {}, "has no repository ana/nope"],
])("says what to do about %s with %j", async (source, env, message) => {
  const { status, stderr } = await run(["backtest", source], { ...options, env: { ...options.env, ...env } });
  expect(status).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

it("says what to do about too little history", async () => {
  github.importHistory(github.createRepository("ana/new"), history.slice(-3));
  const { status, stderr } = await run(["backtest", "ana/new"], options);
  expect(status).toBe(1);
  expect(stderr).toMatch(/too little history.*earlier --from/i);
});
