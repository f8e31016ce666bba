// This folder is the GitHub Action, and action.yml runs this file. task.ts decides what an event calls for, schedule.ts
// is the scheduled run, and src/token/ does the work on each pull request. The Action reads pull requests through the
// API only. It never checks out their code, and never passes anyone's text to a shell.

import { getInput } from "@actions/core";
import { configureNetwork } from "../cli/network.js";
import { tokenClient } from "../github/client/token-client.js";
import { gitHubUrls } from "../github/client/urls.js";
import { InputError } from "../history/input-error.js";
import { openSession } from "../token/session.js";
import { JobReport } from "./job-report.js";
import { readTask, runTask } from "./task.js";

const report = new JobReport();
try {
  const { env } = process;
  const [owner, name] = env.GITHUB_REPOSITORY?.split("/") ?? [];
  if (!owner || !name || !env.GITHUB_EVENT_NAME || !env.GITHUB_EVENT_PATH) {
    throw new InputError("This is the Action, which needs a runner's variables. Elsewhere, use `reviewgraph assign`.");
  }
  const dryRun = getInput("dry_run").toLowerCase() || "false";
  if (dryRun !== "true" && dryRun !== "false") throw new InputError("The input `dry-run` must be true or false.");
  const task = await readTask(env.GITHUB_EVENT_NAME, env.GITHUB_EVENT_PATH);
  const token = getInput("token");
  if (typeof task === "string") report.say(task);
  else if (!token && env.GITHUB_ACTOR === "dependabot[bot]") {
    report.note("The input `token` is empty, since Dependabot's runs get no secrets. The next scheduled run acts.");
  } else if (!token) {
    // The Action does not fall back on another token from the runner, since it would then act in someone else's name.
    throw new InputError(
      "The input `token` is empty. Check the name of the secret, or leave the input out to use the workflow's own token.",
    );
  } else {
    await configureNetwork(env);
    const apiUrl = env.GITHUB_API_URL || gitHubUrls(env).apiUrl;
    const connection = { client: tokenClient(apiUrl, token), apiUrl, tokenName: "the input `token`" };
    const session = await openSession(connection, { owner, name }, report);
    await runTask(session, task, dryRun === "true", report);
  }
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  report.fail(error.message);
} finally {
  await report.write();
}
