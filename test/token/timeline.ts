// The Action over days and weeks. It runs in this process, on one clock with the stand-in, and gets its cache as on a
// runner: every run restores it, and only a scheduled run saves it.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { readmeWorkflows } from "../../scripts/smoke/workflows.js";
import { readTask, runTask } from "../../src/action/task.js";
import { tokenClient } from "../../src/github/client/token-client.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { describeRun } from "../../src/token/run-on-pull.js";
import { openSession } from "../../src/token/session.js";
import { scratchFolder } from "../cli/spawn.js";
import { pullEvent, SCHEDULE, startScene } from "./scene.js";

const RUNNER_START = 20_000;

/** Takes `startScene`'s options. It begins on a Monday morning, with the README's workflows unless `isInstalled` is false. */
export async function startTimeline({ isInstalled = true, files, ...options } = {}) {
  const realNow = Date.now;
  let offset = Date.UTC(2027, 0, 4, 9) - realNow();
  const mocked = vi.spyOn(Date, "now").mockImplementation(() => realNow() + offset);
  onTestFinished(() => mocked.mockRestore());
  const scene = await startScene({ ...options, lag: 0, files: { ...(isInstalled && readmeWorkflows()), ...files } });
  const { github } = scene;
  const pass = (time) => {
    offset += time;
  };
  pass(HOUR);
  const runner = actionRunner(github, "acme/api");
  const together = (events, token) => {
    pass(RUNNER_START);
    return runner.run(events, token);
  };
  const run = async (event, token) => (await together([event], token))[0];
  return {
    ...scene,
    ...{ pass, run, together, loseCache: runner.loseCache },
    schedule: () => run(SCHEDULE),
    /** Opens a pull request, and runs the job that this starts. */
    async opened(fields) {
      const pull = scene.open(fields);
      await run(pullEvent(pull));
      return pull;
    },
    /** Lets days pass, with a scheduled run at the end of each. */
    async days(count) {
      for (let day = 0; day < count; day++) {
        pass(DAY);
        await run(SCHEDULE);
      }
    },
    mentioned: (pull) =>
      github.notifications
        .filter(({ kind, number }) => kind === "mention" && number === pull.number)
        .map(({ to }) => to),
  };
}

/** `run` starts a job for each event at once, and returns what each said. It throws if one fails. */
export function actionRunner(github, repository) {
  const root = scratchFolder();
  const [owner, name] = repository.split("/");
  const folder = () => mkdtempSync(join(root, "run-"));
  let saved = folder();

  async function job({ name: event, payload }, token) {
    const path = join(folder(), "event.json");
    writeFileSync(path, JSON.stringify(payload));
    const task = await readTask(event, path);
    if (typeof task === "string") return task;
    const lines = [];
    const say = (line) => lines.push(line);
    const refuse = (message) => {
      throw new Error(message);
    };
    const add = (result) => lines.push(...describeRun(result));
    const report = { say, add, note: say, fail: refuse, onLimit: refuse, progress() {} };
    const connection = { client: tokenClient(github.apiUrl, token), apiUrl: github.apiUrl, tokenName: "the token" };
    await runTask(await openSession(connection, { owner, name }, report), task, false, report);
    return lines.join("\n");
  }

  return {
    async run(events, token = github.workflowToken(repository)) {
      const cache = folder();
      cpSync(saved, cache, { recursive: true });
      vi.stubEnv("XDG_CACHE_HOME", cache);
      try {
        return await Promise.all(events.map((event) => job(event, token)));
      } finally {
        vi.unstubAllEnvs();
        const isSaved = events.some((event) => event.name === "schedule");
        rmSync(isSaved ? saved : cache, { recursive: true });
        if (isSaved) saved = cache;
      }
    },
    loseCache() {
      saved = folder();
    },
  };
}
