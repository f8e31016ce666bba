import { describe, expect, test } from "vitest";
import { readBranchRules } from "../../src/github/branch-rules.js";
import { readBlob } from "../../src/github/codeowners-file.js";
import { FULL_PAGE, readHistoryPage } from "../../src/github/pulls/read-history.js";
import { readPull } from "../../src/github/pulls/read-pull.js";
import { START, setUp } from "../stand-in/setup.js";

async function scene() {
  const setting = await setUp();
  const { github, acme, repository, octokit } = setting;
  acme.createTeam("core", { members: ["ana", "bob", "cy"], repositories: { "acme/api": "write" } });
  const known = { id: repository.id, owner: "acme", name: "api", private: true };
  const readPage = () => readHistoryPage(octokit, known, { since: 0, idleOpen: false, cursor: null, size: FULL_PAGE });
  /** Reads it alone and on a page of history, which must agree. */
  const read = async (pull) => {
    await github.settled();
    const { snapshot } = await readPull(octokit, known, pull.number);
    const listed = (await readPage()).snapshots.find(({ number }) => number === pull.number);
    const { fetchedAt: _fetchedAt, stackedOn: _stackedOn, stackBase: _stackBase, ...shared } = snapshot;
    expect(listed).toMatchObject(shared);
    return snapshot;
  };
  return { ...setting, known, read, readPage, open: (options) => repository.openPull({ author: "ana", ...options }) };
}

test("the timeline says who did what, oldest first", async () => {
  const { open, read, time } = await scene();
  const pull = open({ draft: true, title: "WIP", files: ["a.ts"] });
  pull.ready().edit({ title: "Cache" }).label("stale", "stale[bot]").unlabel("stale", "bob");
  const review = pull.review("bob", "changes_requested").dismiss("olga");
  time.now += 60_000;
  pull.retarget("next").forcePush().convertToDraft().close("cy").reopen();
  expect((await read(pull)).timeline).toEqual([
    ...[
      { kind: "ready" },
      { kind: "retitled", previousTitle: "WIP" },
      { kind: "labeled", label: "stale", by: "stale[bot]" },
      { kind: "unlabeled", label: "stale", by: "bob" },
      { kind: "dismissed", by: "olga", reviewer: "bob", reviewId: `${review.id}`, previousState: "changes_requested" },
    ].map((event) => ({ by: "ana", at: START, ...event })),
    ...[
      { kind: "retargeted" },
      { kind: "force-pushed" },
      { kind: "drafted" },
      { kind: "closed", by: "cy" },
      { kind: "reopened" },
    ].map((event) => ({ by: "ana", at: time.now, ...event })),
  ]);
});

test("long timelines and branches are read whole", async () => {
  const { github, open, read } = await scene();
  github.webhooks.setTargets([]);
  const pull = open({ commits: Array.from({ length: 120 }, () => ({ files: ["a.ts"] })) });
  for (let round = 0; round < 60; round++) pull.label("busy").unlabel("busy");
  const { timeline, branchCommits } = await read(pull.updateBranch());
  expect([timeline.length, branchCommits.length, branchCommits.at(-1).isBranchUpdate]).toEqual([120, 121, true]);
});

test("a page of history still costs three points", async () => {
  const { github, open, readPage } = await scene();
  open({ labels: ["bug"] }).review("bob");
  await readPage();
  expect(github.calls.filter(({ points }) => points).map(({ points }) => points)).toEqual([3]);
});

test("a review names its commit, and a lone inline comment is told from a review", async () => {
  const { open, read } = await scene();
  const pull = open({ files: ["a.ts"] });
  const first = pull.headSha;
  pull.inlineComment("bob", "Why?");
  pull.push().review("bob", "commented", "I will look later.");
  pull.startReview("cy").comment("One.").comment("Two.").submit("commented");
  pull.startReview("olga").comment("A nit.").submit("approved");
  expect((await read(pull)).reviews.map(({ commitSha, isReply }) => [commitSha, isReply])).toEqual([
    [first, true],
    ...Array(3).fill([pull.headSha, false]),
  ]);
});

test("only a merge of the base is a branch update, and a rebase renews the commits", async () => {
  const { open, read, time } = await scene();
  const pull = open({ files: ["a.ts"], coAuthors: ["cy"] });
  pull.push({ by: "format[bot]" }).updateBranch("bob").push({ message: "Merge my own branch" });
  pull.state.commits[3].merged = pull.state.commits[0];
  expect((await read(pull)).branchCommits.map(({ by, isBranchUpdate }) => [by, isBranchUpdate])).toEqual([
    ["ana", false],
    ["format[bot]", false],
    ["bob", true],
    ["ana", false],
  ]);
  time.now += 60_000;
  expect(await read(pull.forcePush())).toMatchObject({
    commits: [{ at: START }, { at: START }, { at: START }],
    branchCommits: [{ committedAt: time.now }, { committedAt: time.now, sha: pull.headSha }],
  });
});

test("a review clears its author's request and their team's, unless they wrote the pull request", async () => {
  const { open } = await scene();
  const pull = open({ files: ["a.ts"], reviewers: ["acme/core", "bob", "olga"] });
  pull.inlineComment("ana", "A note.");
  expect(pull.requested).toEqual(["acme/core", "bob", "olga"]);
  pull.review("bob", "commented", "Hm.");
  expect(pull.requested).toEqual(["olga"]);
  expect(pull.request("bob").requested).toEqual(["olga", "bob"]);
});

test.each([
  ["a push", (pull) => pull.push({ files: ["b.ts"] }), "dismissed"],
  ["an amended commit", (pull) => pull.forcePush({ files: ["b.ts"] }), "dismissed"],
  ["a base that changes the diff", (pull) => pull.retarget("release/1", { files: ["b.ts"] }), "dismissed"],
  ["a pure rebase", (pull) => pull.forcePush(), "approved"],
  ["a branch update", (pull) => pull.updateBranch(), "approved"],
])("where stale approvals are dismissed, after %s", async (_name, change, state) => {
  const { repository, open, read } = await scene();
  repository.protect({ branches: ["main", "release/*"], dismissStale: true });
  const pull = open({ files: ["a.ts"] });
  pull.review("bob");
  pull.review("cy", "changes_requested");
  expect((await read(change(pull))).reviews).toMatchObject([{ state }, { state: "changes_requested" }]);
});

test("a push takes it out of the merge queue", async () => {
  const { open, read, names } = await scene();
  const pull = open().enqueue();
  expect((await read(pull)).inMergeQueue).toBe(true);
  expect((await read(pull.push())).inMergeQueue).toBe(false);
  expect(await names()).toEqual(expect.arrayContaining(["pull_request.enqueued", "pull_request.dequeued"]));
});

test("a revert is known by its branch or its body, but only within the repository", async () => {
  const { open, read } = await scene();
  const revert = open({ files: ["a.ts"] })
    .merge()
    .revert("bob");
  expect((await read(revert)).reverts).toBe(1);
  expect((await read(revert.merge().revert())).reverts).toBe(2);
  for (const [options, expected] of [
    [{ body: "It broke.\r\nReverts Acme/API#1" }, 1],
    [{ body: "reverts #2." }, 2],
    [{ body: "Reverts https://github.com/acme/api/pull/1" }, 1],
    [{ body: "Reverts acme/web#1" }, undefined],
    [{ head: "revert-2024-prices" }, undefined],
  ]) {
    const snapshot = await read(open({ title: "Revert the cache", ...options }));
    expect(snapshot.reverts).toBe(expected);
    expect(JSON.stringify(snapshot)).not.toContain("It broke");
  }
});

test("in GitHub's own stack, CODEOWNERS comes from the stack's base, where GitHub has stacks", async () => {
  const { github, repository, octokit, known, open } = await scene();
  repository.push({ files: { CODEOWNERS: "* @bob" } });
  const below = open({ files: { CODEOWNERS: "* @olga" } });
  const above = open({ stackedOn: below.number, stack: true, files: ["a.ts"] });
  const read = async () => {
    const { snapshot, codeowners } = await readPull(octokit, known, above.number);
    return [snapshot.stackBase, await readBlob(octokit, known, codeowners.oid)];
  };
  expect(above.requested).toEqual(["bob"]);
  expect(await read()).toEqual(["main", "* @bob"]);
  github.removeField("stack");
  expect(await read()).toEqual([undefined, "* @olga"]);
});

test("a requested enterprise team is a team", async () => {
  const { acme, open, read } = await scene();
  acme.createTeam("ent:security", { enterprise: true });
  expect(await read(open({ reviewers: ["acme/ent:security", "acme/core", "bob"] }))).toMatchObject({
    requested: ["bob"],
    requestedTeams: ["ent:security", "core"],
    teamRequests: [{ slug: "ent:security" }, { slug: "core" }],
  });
});

describe("a branch's rules", () => {
  const NONE = { approvals: 0, codeOwners: false, lastPush: false, teams: [] };

  test("are the strictest of its rulesets and its classic protection", async () => {
    const { repository, octokit, known } = await scene();
    repository.push({ branch: "release/1" });
    repository
      .protect({ branches: ["release/*"], approvals: 1, lastPush: true })
      .protect({ branches: ["release/*"], approvals: 2, teams: [{ team: "acme/core", paths: ["db/"] }] })
      .protect({ branches: ["release/1"], classic: true, approvals: 3, codeOwners: true });
    expect(await readBranchRules(octokit, known, "release/1")).toEqual({
      approvals: 3,
      codeOwners: true,
      lastPush: true,
      teams: [{ slug: "core", approvals: 1, paths: ["db/"] }],
    });
    expect(await readBranchRules(octokit, known, "main")).toEqual(NONE);
    expect(await readBranchRules(octokit, known, "deleted")).toEqual(NONE);
  });

  test("leave out what the token or the plan hides", async () => {
    const { github, repository, octokit, client, known } = await scene();
    repository.protect({ approvals: 2, teams: [{ team: "acme/core" }] });
    const workflow = client(github.workflowToken("acme/api"));
    expect(await readBranchRules(workflow, known, "main")).toEqual({ ...NONE, approvals: 2 });
    repository.useFreePlan();
    delete github.app.permissions.contents;
    expect(await readBranchRules(octokit, known, "main")).toEqual(NONE);
  });

  test("are not taken for absent when GitHub fails", async () => {
    const { github, octokit, known } = await scene();
    github.faults.fail({ status: 502 });
    await expect(readBranchRules(octokit, known, "main")).rejects.toMatchObject({ status: 502 });
  });
});
