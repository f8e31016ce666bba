import { expect, test } from "vitest";
import { readPull } from "../../src/github/pulls/read-pull.js";
import { setUp } from "../stand-in/setup.js";

async function scene() {
  const setting = await setUp();
  const { github, acme, repository, octokit } = setting;
  const team = acme.createTeam("core", { members: ["bob", "cy"], repositories: { "acme/api": "write" } });
  const known = { id: repository.id, owner: "acme", name: "api", private: true };
  const read = async (pull) => {
    await github.settled();
    return (await readPull(octokit, known, pull.number)).snapshot;
  };
  const ask = async (pull, names) => {
    const parameters = { owner: "acme", repo: "api", pull_number: pull.number, ...names };
    const { data } = await octokit.rest.pulls.requestReviewers(parameters);
    return [...data.requested_reviewers.map(({ login }) => login), ...data.requested_teams.map(({ slug }) => slug)];
  };
  return { ...setting, team, read, ask };
}

test("one point reads who asked, who removed, code owners and assignees", async () => {
  const { github, repository, read } = await scene();
  repository.push({ files: { CODEOWNERS: "* @acme/core @olga" } });
  const pull = repository.openPull({ author: "ana", files: ["a.ts"], reviewers: ["bob", "cy"] });
  pull.removeOwnRequest("bob").removeRequest("cy").assign(["bob", "cy"]).unassign("bob");
  expect(await read(pull)).toMatchObject({
    requests: [{ reviewer: "bob", removedBy: "bob" }, { reviewer: "cy", removedBy: "ana" }, { reviewer: "olga" }],
    teamRequests: [{ slug: "core", by: "ana", automatic: false }],
    codeOwnerRequests: { people: ["olga"], teams: ["core"] },
    assignees: ["cy"],
  });
  expect(github.calls.at(-1).points).toBe(1);
});

test("a pull request is stacked while its base is an open one's head, and never on the default branch", async () => {
  const { repository, read } = await scene();
  repository.openPull({ author: "ana", head: "main", base: "release" });
  const below = repository.openPull({ author: "ana" });
  const above = repository.openPull({ author: "ana", stackedOn: below.number });
  expect((await read(below)).stackedOn).toBeUndefined();
  expect((await read(above)).stackedOn).toBe(below.number);
  below.merge();
  expect((await read(above)).stackedOn).toBeUndefined();
  expect(await read(above.retarget("main", { files: ["b.ts"] }))).toMatchObject({
    baseBranch: "main",
    files: ["b.ts"],
  });
});

test("a ruleset requests its team once a push touches its paths", async () => {
  const { repository, read } = await scene();
  const pull = repository.requireTeam("acme/core", ["auth/"]).openPull({ author: "ana", files: ["a.ts"] });
  expect(pull.requested).toEqual([]);
  const snapshot = await read(pull.push({ files: ["auth/key.ts"] }));
  expect(snapshot).toMatchObject({ requestedTeams: ["core"], codeOwnerRequests: { teams: [] } });
});

test("a coding agent assigns and requests whoever prompted it", async () => {
  const { repository, read } = await scene();
  const agent = "copilot-swe-agent[bot]";
  expect(await read(repository.openAgentPull({ promptedBy: "bob" }))).toMatchObject({
    author: agent,
    commits: [{ by: agent }],
    assignees: [agent, "bob"],
    requests: [{ reviewer: "bob", by: agent, automatic: true }],
  });
});

test.each([
  ["dropped", ["bob"], ["bob"]],
  ["replace", ["cy"], ["olga"]],
])("the Free plan takes one reviewer: %s", async (variant, first, second) => {
  const { repository, ask } = await scene();
  const pull = repository.useFreePlan(variant).openPull({ author: "ana" });
  expect(await ask(pull, { reviewers: ["bob", "cy"], team_reviewers: ["core"] })).toEqual(first);
  expect(await ask(pull, { reviewers: ["olga"] })).toEqual(second);
});

test.each([
  ["before", ["bob"]],
  ["after", ["core"]],
])("auto-assignment swaps a team for a member %s the answer", async (when, answer) => {
  const { repository, team, ask, read } = await scene();
  team.autoAssign({ when });
  const pull = repository.openPull({ author: "ana" });
  expect(await ask(pull, { team_reviewers: ["core"] })).toEqual(answer);
  expect(await read(pull)).toMatchObject({ requested: ["bob"], requestedTeams: [], removedTeams: ["core"] });
});

test.each([
  ["kept", ["cy"]],
  ["dropped", []],
])("a request to someone who loses access is %s", async (variant, left) => {
  const { github, acme, repository } = await scene();
  github.onAccessLoss(variant);
  const pull = repository.openPull({ author: "ana", reviewers: ["cy"] });
  acme.removeMember("cy");
  expect(pull.requested).toEqual(left);
});
