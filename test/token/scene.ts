import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { startStandIn } from "../../stand-in/index.js";
import { accountJson } from "../../stand-in/payloads/accounts.js";
import { commentJson, issueJson, pullJson } from "../../stand-in/payloads/pulls.js";
import { run, scratchFolder } from "../cli/spawn.js";

export const CONFIG = ".github/reviewgraph.yml";
export const WRITERS = ["ana", "bob", "cy", "dee", "fay"];
const ACTION = resolve("dist/action/main.js");

/** Twelve merged changes. Each person reviewed the latest so many of them. */
export function changes(files, reviewsBy, first = 1) {
  return Array.from({ length: 12 }, (_, position) => {
    const age = 11 - position;
    const createdAt = Math.floor(Date.now() / HOUR) * HOUR - (age + 8) * 2 * DAY;
    const reviewers = Object.keys(reviewsBy).filter((login) => age < reviewsBy[login]);
    return {
      ...{ number: first + position, author: "ana", createdAt, closedAt: createdAt + 3 * HOUR, merged: true, files },
      ...{ laterFiles: [], commits: [], comments: [], reviewComments: [] },
      reviews: reviewers.map((by) => ({ by, at: createdAt + HOUR, state: "approved" })),
    };
  });
}

/**
 * acme/api with no app. The order for api/a.ts is bob, cy, dee, fay. GitHub's clock is `clock.lag` behind the real one,
 * so that no run waits for requests to settle.
 */
export async function startScene({ config, files = {}, teams = {}, history, people = WRITERS, ...options } = {}) {
  const clock = { lag: options.lag ?? 10 * MINUTE };
  const github = await startStandIn({ validate: true, clock: () => Date.now() - clock.lag });
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const members = [...new Set([...WRITERS, ...Object.values(teams).flatMap((team) => team.members ?? [])])];
  const organisation = github.createOrganization("acme", { members, basePermission: "none" });
  const repository = github.createRepository("acme/api", {
    private: options.private,
    collaborators: people,
    files: { ...files, ...(config !== undefined && { [CONFIG]: config }) },
  });
  github.importHistory(repository, history ?? changes(["api/a.ts"], { bob: 12, cy: 7, dee: 3, fay: 1 }));
  for (const [slug, team] of Object.entries(teams)) {
    organisation.createTeam(slug, { ...team, repositories: { "acme/api": "write" } });
  }
  const folder = scratchFolder();
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  const env = { GHE_HOST, GHE_PROTOCOL, XDG_CACHE_HOME: folder, GITHUB_TOKEN: github.personalToken("ana") };
  return {
    ...{ github, organisation, repository, clock, folder, env },
    open: (fields = {}) => repository.openPull({ author: "ana", files: ["api/a.ts"], ...fields }),
    cli: (words, more = {}) => run(words, { cwd: more.cwd ?? folder, env: { ...env, ...more.env } }),
    action: (event, more = {}) => runAction(github, "acme/api", event, { cache: folder, ...more }),
    /** Everyone whom a pull request has asked to review, once for each time. */
    pinged: (pull) =>
      github.notifications
        .filter(({ kind, number }) => kind === "review_request" && number === pull.number)
        .map(({ to }) => to),
    writes: () => github.calls.filter(({ route }) => !/^GET|graphql/.test(route)).length,
  };
}

export const SCHEDULE = { name: "schedule", payload: { schedule: "17 */6 * * *" } };

export function pullEvent(pull, action = "opened") {
  const payload = { action, number: pull.number, pull_request: pullJson(pull.world, pull.state) };
  return { name: "pull_request_target", payload };
}

export function commentEvent(comment) {
  const { world, state } = comment;
  const payload = {
    action: "created",
    issue: issueJson(world, state.pull),
    comment: commentJson(world, state),
    repository: { id: state.pull.repository.id },
    sender: accountJson(world, state.author),
  };
  return { name: "issue_comment", payload };
}

export const botComments = (pull) => pull.comments.filter(({ author }) => author === "github-actions[bot]");

/** The Action's entry point as a runner starts it, with no checkout and nothing on its path. */
export async function runAction(github, repository, { name, payload }, options = {}) {
  const { token = github.workflowToken(repository), cache = scratchFolder(), main = ACTION, env } = options;
  const folder = scratchFolder();
  const [event, output, summary] = ["event.json", "output", "summary.md"].map((file) => join(folder, file));
  writeFileSync(event, JSON.stringify(payload));
  for (const file of [output, summary]) writeFileSync(file, "");
  const variables = {
    ...{ GITHUB_ACTIONS: "true", GITHUB_REPOSITORY: repository, GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: event },
    ...{ GITHUB_SERVER_URL: github.url, GITHUB_API_URL: github.apiUrl },
    ...{ GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary },
    ...{ INPUT_TOKEN: token, INPUT_DRY_RUN: "false", XDG_CACHE_HOME: cache, ...env },
  };
  const { status, log } = await new Promise((done) =>
    execFile(process.execPath, [main], { cwd: folder, env: variables }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, log: stdout + stderr }),
    ),
  );
  const outputs = readFileSync(output, "utf8").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
  return {
    status,
    log,
    summary: readFileSync(summary, "utf8"),
    outputs: Object.fromEntries(Array.from(outputs, ([, key, , value]) => [key, JSON.parse(value)])),
  };
}
