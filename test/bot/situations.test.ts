import { describe, expect, it } from "vitest";
import { handlePull } from "../../src/bot/jobs/pull.js";
import { DAY } from "../../src/history/time.js";
import { findRepository } from "../../src/store/repositories.js";
import { CONFIG, changes, rowsOf, USUAL_HISTORY, useScenes, WRITERS } from "./scene.js";

const scene = useScenes();

describe("when the bot acts", () => {
  it("is silent on a draft, and asks once when it is marked ready", async () => {
    const { open, settle, pinged, clock } = await scene();
    const pull = await open({ draft: true });
    expect([pull.requested, pull.appComments]).toEqual([[], []]);
    clock.now += DAY;
    pull.ready();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    pull.removeRequest("cy").convertToDraft().ready().close().reopen();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    expect(pull.appComments).toHaveLength(1);
  });

  it("asks once when the skip word leaves the title, and matches whole words only", async () => {
    const { open, settle, pinged, clock } = await scene({ config: "spreadLoad: 0" });
    const pull = await open({ title: "WIP: cache" });
    expect(pinged(pull)).toEqual([]);
    clock.now += 10 * DAY;
    pull.edit({ title: "Cache" }).edit({ title: "Cache it" });
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    expect(pinged(await open({ title: "Fix swipe" }))).toEqual(["bob", "cy"]);
  });

  it("waits until the last hold label is removed", async () => {
    const { open, settle, pinged } = await scene({ config: "skip: { labels: [work in progress, blocked] }" });
    const pull = await open({ labels: ["Work In Progress", "blocked"] });
    pull.unlabel("blocked");
    await settle();
    expect(pinged(pull)).toEqual([]);
    pull.unlabel("Work In Progress").label("bug");
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
  });

  it("caps a branch sync even after expanding teams, and can skip it altogether", async () => {
    const members = Array.from({ length: 12 }, (_, index) => `member-${index}`);
    const { open, pinged, repository } = await scene({
      teams: { everyone: { members } },
      config: 'rules: [{ reviewers: [ORG/everyone], count: all }]\nskip: { baseBranches: ["feature/*"] }',
    });
    for (const branch of ["long-lived", "feature/search"]) repository.push({ branch, files: ["notes.md"] });
    expect(pinged(await open({ head: "develop", base: "long-lived" }))).toHaveLength(5);
    expect(pinged(await open({ head: "develop", base: "feature/search" }))).toEqual([]);
  });

  it("treats a fork's pull request like any other, under the base repository's config", async () => {
    const { open } = await scene({ config: "exclude: [ana, cy]" });
    expect((await open({ author: "eli", fork: true })).requested).toEqual(["bob", "dee"]);
  });

  it("leaves pull requests from before the installation alone", async () => {
    const { repository, settle, pinged, catchUp } = await scene({
      history: [...USUAL_HISTORY, { ...changes(["api/a.ts"], {})[0], closedAt: undefined, merged: false }],
    });
    const pull = repository.pull(13).push();
    await settle();
    await catchUp();
    expect([pull.state.closedAt, pinged(pull)]).toEqual([undefined, []]);
  });
});

describe("people's own choices", () => {
  it("counts a submitted review as a filled place", async () => {
    const { open, settle, pinged, say } = await scene({ config: "count: 1" });
    const served = await open();
    served.review("bob");
    served.push().label("bug");
    const early = await open({ draft: true });
    early.review("dee");
    early.ready();
    await settle();
    await say(served, "ana", "/suggest-reviewers request");
    expect([pinged(served), served.requested, pinged(early)]).toEqual([["bob"], [], []]);
  });

  it("never brings back a reviewer whom someone removed", async () => {
    const { open, settle, pinged, say } = await scene();
    const pull = await open();
    pull.removeRequest("bob").push();
    await settle();
    expect(pull.requested).toEqual(["cy"]);
    await say(pull, "ana", "/suggest-reviewers request 10");
    expect(pinged(pull)).toEqual(["bob", "cy", "dee", "fay"]);

    const draft = await open({ draft: true, reviewers: ["bob"] });
    draft.removeRequest("bob", "dee").ready();
    await settle();
    expect(draft.requested).toHaveLength(2);
    expect(draft.requested).not.toContain("bob");
  });

  it("counts hand-picked reviewers, however often the author pushes", async () => {
    const { open, settle, pinged } = await scene({ config: "spreadLoad: 0" });
    const pulls = [await open({ reviewers: ["bob", "cy"] }), await open({ reviewers: ["bob"] })];
    for (const pull of pulls) pull.push().push().push();
    await settle();
    expect(pulls.map(pinged)).toEqual([[], ["cy"]]);
    expect(pulls[0].appComments).toEqual([]);
  });
});

describe("who is asked", () => {
  it("drops the author from the pool before choosing", async () => {
    const { open, github } = await scene({ config: "pool: [ana, bob]" });
    const pull = await open();
    expect(pull.requested).toEqual(["bob"]);
    expect(pull.appComments).toHaveLength(1);
    expect(github.calls.filter(({ status }) => status === 422)).toEqual([]);
  });

  it.each(["announced", "unannounced"])("passes over an expert whose departure was %s", async (news) => {
    const { open, organisation, github, settle } = await scene({
      config: "spreadLoad: 0",
      history: changes(["billing/tax.ts"], { dee: 12, bob: 7, cy: 3 }),
    });
    expect((await open({ files: ["billing/tax.ts"] })).requested).toEqual(["dee", "bob"]);
    if (news === "unannounced") github.webhooks.drop({ event: "organization.member_removed" });
    organisation.removeMember("dee");
    await settle();
    expect((await open({ files: ["billing/tax.ts"] })).requested).toEqual(["bob", "cy"]);
  });

  it("neither requests nor names a past outside contributor", async () => {
    const { open, say } = await scene({ history: changes(["editor/find.ts"], { eli: 12, bob: 2 }, { author: "oli" }) });
    const pull = await open({ files: ["editor/find.ts"] });
    await say(pull, "ana", "/suggest-reviewers");
    expect(pull.requested).toEqual(["bob"]);
    expect(pull.appComments.map(({ body }) => body).join()).not.toMatch(/eli|oli/);
  });

  it.each(["ORG/backend", "@ORG/Backend"])("takes reviewers from a team written as %s", async (team) => {
    const { open } = await scene({ teams: { backend: { members: ["dee", "gus"] } }, config: `pool:\n  - "${team}"` });
    expect((await open()).requested).toEqual(["dee", "gus"]);
  });

  it("says when a team is unknown or lacks access", async () => {
    const { open, owner } = await scene({
      teams: { docs: { members: ["gus"], access: false } },
      config: "pool: [ORG/bakend, ORG/docs]",
    });
    const pull = await open();
    expect(pull.requested).toEqual([]);
    expect(pull.appComments[0].body).toContain(`The team \`${owner}/bakend\` was not found.`);
    expect(pull.appComments[0].body).toContain(`The team \`${owner}/docs\` has no write access`);
  });

  it("asks no app, and no account that the organisation lists as a bot", async () => {
    const { open, say } = await scene({
      defaults: { [CONFIG]: "bots: [dep-updater]" },
      people: [...WRITERS, "dep-updater", "renovate[bot]"],
      history: changes(["requirements.txt"], { "dep-updater": 12, "renovate[bot]": 12, cy: 2 }),
    });
    const pull = await open({ files: ["requirements.txt"] });
    expect(pull.requested).toEqual(["cy"]);
    expect(await say(pull, "dep-updater", "/suggest-reviewers help")).toMatchObject({ reactions: [], reply: "" });
  });

  it("spreads three pull requests that open at once over three equal people", async () => {
    const { repository, settle } = await scene({
      config: "count: 1",
      history: changes(["api/a.ts"], { bob: 12, cy: 12, dee: 12 }),
    });
    const pulls = [1, 2, 3].map(() => repository.openPull({ author: "ana", files: ["api/a.ts"] }));
    await settle();
    expect(pulls.flatMap(({ requested }) => requested).sort()).toEqual(["bob", "cy", "dee"]);
  });

  it("uses the fallback or says that there is no candidate, and never names a deleted user", async () => {
    const { open, say, github, repository, settle } = await scene({
      history: changes(["api/a.ts"], { departed: 12 }),
    });
    github.user("departed").delete();
    const pull = await open();
    expect([pull.requested, pull.appComments.length]).toEqual([[], 1]);
    expect(pull.appComments[0].body).toContain(
      "Nobody can be asked to review: every candidate is without write access. This pull request needs 2 more reviewers.",
    );
    expect(pull.appComments[0].body).not.toMatch(/ghost|departed|undefined|null/);
    for (const command of ["/suggest-reviewers", "/suggest-reviewers request"]) {
      const { reply } = await say(pull, "ana", command);
      expect(reply).toContain("Nobody found");
      expect(reply).not.toMatch(/ghost|departed|undefined|null/);
    }
    repository.push({ by: "ana", files: { [CONFIG]: "fallback: [ghost, nobody-at-all, fay]" } });
    await settle();
    expect((await open()).requested).toEqual(["fay"]);
  });
});

describe("what is read", () => {
  it("reads every page of files, and says so when GitHub's list is partial", async () => {
    const { open } = await scene({
      config: "count: 1",
      history: [...changes(["zone/z.ts"], { bob: 12 }), ...changes(["docs/d.md"], { cy: 12 })],
    });
    const filler = (count) => Array.from({ length: count }, (_, index) => `assets/${index}.lock`);
    const large = await open({ files: [...filler(129), "zone/z.ts"] });
    expect(large.requested).toEqual(["bob"]);
    expect(large.appComments[0].body).toContain("`zone/z.ts`");
    expect(large.appComments[0].body).not.toContain("partial");
    expect((await open({ files: filler(3001) })).appComments[0].body).toContain("partial list");
  });

  it("follows a file across a move, in that pull request and in later ones", async () => {
    const { open, settle } = await scene({
      config: "count: 1\nspreadLoad: 0",
      history: [...changes(["old/chart.ts"], { dee: 12 }), ...changes(["new/other.ts"], { cy: 12 })],
    });
    const move = await open({ files: [{ path: "new/chart.ts", previousPath: "old/chart.ts" }] });
    expect(move.appComments[0].body).toContain("`old/chart.ts`");
    expect(move.requested).toEqual(["dee"]);
    move.review("dee");
    move.merge();
    await settle();
    const later = await open({ files: ["new/chart.ts"] });
    expect(later.appComments[0].body).toContain("`old/chart.ts`");
  });

  it("applies the rule for a moved file's old path", async () => {
    const { open } = await scene({ config: "count: 0\nrules: [{ paths: [old/], reviewers: [fay] }]" });
    const moved = { path: "new/chart.ts", previousPath: "old/chart.ts" };
    const newRule = { path: CONFIG, content: "count: 0\nrules: [{ paths: [new/], reviewers: [fay] }]" };
    expect((await open({ files: [moved, newRule] })).requested).toEqual(["fay"]);
  });

  it("names the file and line of a syntax error, and pings nobody on defaults", async () => {
    const { open, repository, say } = await scene({ config: "count: 2\nexclude: [dee,, bob]\n" });
    const pull = await open();
    expect([pull.requested, pull.appComments]).toEqual([[], []]);
    expect(repository.checkRuns).toMatchObject([{ headSha: pull.headSha, conclusion: "neutral" }]);
    expect(repository.checkRuns[0].output.summary).toContain(`\`${CONFIG}\`, line 2`);
    expect((await say(pull, "ana", "/suggest-reviewers request")).reply).toContain(`\`${CONFIG}\`, line 2`);
    expect(pull.requested).toEqual([]);
  });
});

describe("when GitHub misbehaves", () => {
  it("finds its comment again after being cut off, and ignores a copied marker", async () => {
    const { repository, github, settle, pinged, say } = await scene();
    github.faults.fail({ route: "issues/{issue_number}/comments", method: "POST", when: "after" });
    github.webhooks.duplicate({ event: "pull_request.opened" });
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    const copy = pull.comment("eli", "<!-- reviewgraph picks -->\nMine");
    pull.push();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    await say(pull, "ana", "/suggest-reviewers request 1");
    expect(pull.appComments.map(({ body }) => body)).toEqual([expect.stringMatching(/bob.*cy.*dee/s)]);
    expect(copy.body).toContain("Mine");
  });

  it("asks one substitute for a pick who leaves before a decision that was cut off is finished", async () => {
    const { repository, github, settle, pinged } = await scene();
    const comment = { route: "issues/{issue_number}/comments", method: "POST" };
    const held = github.faults.hold({ ...comment, when: "before" });
    github.faults.fail({ ...comment, when: "after" });
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    await held.reached;
    pull.removeOwnRequest("bob");
    held.release();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);
  });

  it("leaves one comment when a frozen process wakes after another has finished its job", async () => {
    const { repository, github, settle, pinged, say, services } = await scene();
    const frozen = github.faults.hold({ route: "issues/{issue_number}/comments", method: "POST", when: "before" });
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    await frozen.reached;
    const { installationId } = await findRepository(services.database.sql, repository.id);
    await handlePull(services, { installationId, repositoryId: repository.id, number: pull.number });
    frozen.release();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    await say(pull, "ana", "/suggest-reviewers request 1");
    expect(pull.appComments.map(({ body }) => body)).toEqual([expect.stringMatching(/bob.*cy.*dee/s)]);
  });

  it("checks eighty people in a few calls, and never reads throttling as lost access", async () => {
    const owners = Array.from({ length: 80 }, (_, index) => `owner-${index}`);
    const { open, github } = await scene({
      people: [...WRITERS, ...owners],
      config: `pool: [bob, cy, ${owners.join(", ")}]`,
    });
    const before = github.calls.length;
    github.faults.secondaryLimit({ route: "permission" });
    github.faults.secondaryLimit({ route: "issues/{issue_number}/comments" });
    const pull = await open();
    const calls = github.calls.slice(before);
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(pull.appComments).toHaveLength(1);
    expect(calls.filter(({ status }) => status === 403)).toHaveLength(2);
    expect(calls.length).toBeLessThan(30);
  });

  it("still asks the others when one name sinks the batch, replaces it and records why", async () => {
    const { repository, github, settle, pinged, decisions } = await scene({ config: "count: 3" });
    const request = github.faults.hold({ route: "requested_reviewers", when: "before" });
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    await request.reached;
    repository.removeCollaborator("dee");
    request.release();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy", "fay"]);
    expect(pull.appComments[0].body).not.toContain("dee");
    const [{ decision }] = await decisions(pull);
    expect(decision.candidates.find(({ login }) => login === "dee")).toMatchObject({ exclusion: "refused" });
  });

  it("replaces someone whom a successful request silently left out", async () => {
    const { open, github } = await scene();
    github.faults.omitReviewers(["bob"]);
    const pull = await open();
    expect(pull.requested).toEqual(["cy", "dee"]);
    expect(pull.appComments[0].body).not.toContain("bob");
  });
});

it("does not run a command again when the prose around it is edited", async () => {
  const { open, say, settle, pinged } = await scene();
  const pull = await open();
  const { comment } = await say(pull, "ana", "One more, plese.\n/suggest-reviewers request 1");
  comment.edit("One more, please.\n/suggest-reviewers request 1");
  await settle();
  expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);

  comment.edit("/suggest-reviewers 1");
  await settle();
  expect(rowsOf(pull.appComments.at(-1).body)).toEqual(["bob"]);
  comment.edit("/suggest-reviewers request 1");
  await settle();
  expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);
});
