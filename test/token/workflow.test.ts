// The README's workflows, and which of GitHub's events start a job in them.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { readmeWorkflows } from "../../scripts/smoke/workflows.js";
import { DAY, MINUTE } from "../../src/history/time.js";
import { scratchFolder } from "../cli/spawn.js";
import { commentEvent, runAction, startScene } from "./scene.js";

const [EVENTS, HOURLY, SIX_HOURLY] = [".github/workflows/reviewgraph.yml", "47 * * * *", "17 */6 * * *"];
const WORKFLOWS = readmeWorkflows();
const action = parse(readFileSync("action.yml", "utf8"));

/** The README's workflow at commit 4a08b15, which people have copied. */
const RELEASED = `
on:
  pull_request_target:
    types: [opened, reopened, ready_for_review, edited, synchronize, labeled, unlabeled, review_request_removed]
  issue_comment: { types: [created] }
  schedule: [{ cron: "17 */6 * * *" }]
  workflow_dispatch:
jobs:
  reviewers:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/suggest-reviewers')
`;

/** `outcomes(act)` returns what became of the jobs that `act`, or else the test so far, caused. `runs` runs them. */
async function withWorkflows({ runs = false, files = WORKFLOWS, ...options } = {}) {
  const scene = await startScene({ files, ...options });
  const { github, folder } = scene;
  github.workflows.useRunner(async (job) => {
    const token = github.workflowToken(job.repository, job);
    if (runs)
      expect(await runAction(github, job.repository, job, { token, cache: folder })).toMatchObject({ status: 0 });
  });
  const outcomes = async (act) => {
    if (act) github.workflows.jobs.length = 0;
    act?.();
    await github.workflows.settled();
    return github.workflows.jobs
      .splice(0)
      .map(({ outcome }) => outcome)
      .join();
  };
  return { ...scene, outcomes };
}

it.skipIf(spawnSync("actionlint", ["-version"]).error)("passes actionlint, as does the release's workflow", () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, ".git"));
  for (const path of ["action.yml", ".github"]) cpSync(path, join(cwd, path), { recursive: true });
  for (const [path, text] of Object.entries(WORKFLOWS)) writeFileSync(join(cwd, path), text);
  // As a local action, so that its inputs, outputs and metadata are checked too.
  writeFileSync(join(cwd, ".github/workflows/local.yml"), readmeWorkflows("./")[EVENTS]);
  expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

it("asks for the least permissions, checks nothing out, pins every action, and puts no expression in a shell", () => {
  const workflows = Object.values(WORKFLOWS).map((text) => parse(text));
  const least = { contents: "read", "pull-requests": "write" };
  expect(workflows.map(({ permissions }) => permissions)).toEqual([least, least]);
  const steps = [...workflows.flatMap(({ jobs }) => jobs.reviewers.steps), ...action.runs.steps];
  expect(steps.filter(({ uses = "", run = "" }) => uses.includes("checkout") || run.includes("${{"))).toEqual([]);
  expect(action.runs.steps.filter(({ uses }) => uses && !/@[0-9a-f]{40}$/.test(uses))).toEqual([]);
});

it("serves a public repository under the default policy: a branch at once, and a fork within the hour", async () => {
  const { github, open, outcomes } = await withWorkflows({ runs: true });

  const [own, fork] = [open(), open({ author: "stranger", fork: true })];
  expect(await outcomes()).toBe("started,skipped");
  expect([own.requested, fork.requested]).toEqual([["bob", "cy"], []]);
  expect(await outcomes(() => github.startSchedule("acme/api", HOURLY))).toBe("started");
  expect(fork.requested).toHaveLength(2);
  expect(await outcomes(() => own.review("bob", "approved"))).toBe("started");
});

it("serves a fork at once after the guide's change, where the policy allows it", async () => {
  const guide = readFileSync("docs/guide/action.md", "utf8");
  const hunks = /```diff\n(.*?)```/s.exec(guide)[1].split(" ...\n");
  const before = (hunk) => hunk.replace(/^\+.*\n/gm, "").replace(/^./gm, "");
  const after = (hunk) => hunk.replace(/^-.*\n/gm, "").replace(/^./gm, "");
  const changed = hunks.reduce((text, hunk) => text.replace(before(hunk), after(hunk)), WORKFLOWS[EVENTS]);
  const { github, open, outcomes } = await withWorkflows({ runs: true, files: { [EVENTS]: changed } });
  expect(await outcomes(open)).toBe("blocked");
  github.workflows.allowPullRequestTarget("acme/api");
  const fork = open({ author: "stranger", fork: true });
  expect(await outcomes()).toBe("started");
  expect(fork.requested).toHaveLength(2);
});

it("still runs the released workflow in a private repository", async () => {
  const { open, outcomes } = await withWorkflows({ runs: true, private: true, files: { [EVENTS]: RELEASED } });
  const pull = open({ author: "stranger", fork: true });
  expect(await outcomes()).toBe("started");
  expect(pull.requested).toEqual(["bob", "cy"]);
});

it.each([
  ["the README's", WORKFLOWS, "started"],
  ["the released one, which it replaces,", { [EVENTS]: RELEASED }, "disabled"],
])("loses the schedule after 60 quiet days, and a command in %s is", async (_, files, expected) => {
  const { github, open, outcomes, clock } = await withWorkflows({ files });
  const pull = open();
  clock.lag = 10 * MINUTE - 61 * DAY;
  expect(await outcomes(() => github.startSchedule("acme/api", SIX_HOURLY))).toBe("disabled");
  expect(await outcomes(() => pull.comment("ana", "/suggest-reviewers"))).toBe(expected);
});

it("bills a private repository only for jobs that have work", async () => {
  const { github, repository, open, outcomes } = await withWorkflows({ private: true });
  const pull = open();
  const onIssue = () => {
    const { payload } = commentEvent(pull.comment("ana", "Soon."));
    github.workflows.jobs.length = 0;
    const fields = { ...payload, issue: { number: 99 }, comment: { body: "/reviewgraph" } };
    github.workflows.trigger(repository.state, "issue_comment.created", () => fields);
  };
  const cases = [
    ["started", () => pull.comment("ana", "/reviewgraph reroll")],
    ["started", () => pull.comment("ana", "Sorry!\n/Suggest-Reviewers decline")],
    ["started", () => pull.push()],
    ["started", () => pull.review("bob", "approved")],
    ["started", () => pull.reviews[0].dismiss("ana")],
    ["started", () => github.startSchedule("acme/api", SIX_HOURLY)],
    ["skipped", () => github.startSchedule("acme/api", HOURLY)],
    ["skipped", () => pull.review("cy", "commented")],
    ["skipped", () => pull.comment("ana", "Thanks.")],
    ["skipped", () => pull.comment("helper[bot]", "Try `/reviewgraph help`.")],
    ["skipped", () => pull.comment("machine-account", "<!-- reviewgraph picks -->\nTry `/reviewgraph help`.")],
    ["skipped", onIssue],
  ];
  for (const [expected, act] of cases) expect(await outcomes(act), String(act)).toBe(expected);
});
