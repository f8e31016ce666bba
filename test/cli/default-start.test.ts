// A default start loads neither the papers' reproduction nor the learners that only it uses.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { writeHistoryFile } from "../../src/history/history-file.js";
import { startStandIn } from "../../stand-in/index.js";
import { newOrganisation, pastPulls, pathOf } from "../operations/support/scenes.js";
import { until } from "../operations/support/waiting.js";
import { quickDatabase } from "../support/database.js";
import { run, scratchFolder, start } from "./spawn.js";

/** With this, Node.js names each module that it loads. */
const TRACED = { NODE_DEBUG: "esm" };
/** ml-matrix is no learner: the calibration of the default ranker uses it. */
const PAPERS = /dist\/papers\/|node_modules\/ml-(?!matrix)[\w-]+/;

function expectNoPapers({ status, stderr }, ownModule) {
  expect(status).toBe(0);
  expect(stderr.includes(ownModule), `${ownModule} in the trace`).toBe(true);
  expect(PAPERS.exec(stderr)?.[0]).toBeUndefined();
}

it("loads the papers in `suggest` and `backtest` only for a ranker of theirs", async () => {
  const options = { cwd: scratchFolder(), env: TRACED };
  await writeHistoryFile(join(options.cwd, "history.jsonl"), pastPulls(60, Date.now()));
  const suggest = ["suggest", "history.jsonl", "--author", "ana", "--files", pathOf(1)];
  expectNoPapers(await run(suggest, options), "blend-ranker.js");
  expectNoPapers(await run(["backtest", "history.jsonl"], options), "blend-ranker.js");
  const requested = await run([...suggest, "--ranker", "chrev"], options);
  expect([requested.status, PAPERS.test(requested.stderr)]).toEqual([0, true]);
});

it("loads no papers in the Action", () => {
  const event = join(scratchFolder(), "event.json");
  writeFileSync(event, JSON.stringify({ action: "deleted", issue: {} }));
  const env = {
    ...TRACED,
    GITHUB_REPOSITORY: "acme/api",
    GITHUB_EVENT_NAME: "issue_comment",
    GITHUB_EVENT_PATH: event,
  };
  const result = spawnSync(process.execPath, ["dist/action/main.js"], { env, encoding: "utf8", maxBuffer: 1e8 });
  expectNoPapers(result, "blend-ranker.js");
});

it("loads no papers in the app, while it starts, tunes and picks", async () => {
  const [github, database] = await Promise.all([startStandIn(), quickDatabase()]);
  onTestFinished(() => github.close().then(database.drop));
  const { owner, repository } = newOrganisation(github, Date.now(), { pulls: 110 });
  github.install(owner);
  const env = { ...TRACED, ...github.env, ...database.env, HOST: "127.0.0.1", PORT: "0" };
  const app = start(["serve"], { cwd: scratchFolder(), env });
  const [, url] = await app.printed(/"url":"(http[^"]+)"/);
  github.webhooks.setTargets(`${url}/api/github/webhooks`);
  await app.printed(/"msg":"Tuned"/);
  const pull = repository.openPull({ author: "ana", files: [pathOf(1)] });
  await until(() => pull.requested.length > 0);
  app.child.kill("SIGTERM");
  expectNoPapers(await app.finished, "tuning-thread.js");
});
