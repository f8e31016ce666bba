import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/history/time.js";
import { changes, USUAL_HISTORY, useScenes } from "./scene.js";

const scene = useScenes();
const ONE = "count: 1\nspreadLoad: 0\n";
const commentOn = (pull) => pull.appComments[0]?.body;

describe("someone who wrote the commits", () => {
  it("is passed over with the default config, and is told why", async () => {
    const { open, say } = await scene();
    const pull = await open({ coAuthors: ["bob"] });
    expect(pull.requested.toSorted()).toEqual(["cy", "dee"]);
    expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain(
      "passed over for having written some of the commits",
    );
    expect((await say(pull, "ana", "/suggest-reviewers")).reply).toContain("`bob` (co-author)");
  });

  it("is passed over in a rule, in a stack, for a very wide commit, and for the fallback", async () => {
    const config = `${ONE}pool: [bob, cy]\nfallback: [fay]\nrules: [{ labels: [db], reviewers: [bob, dee] }]`;
    const { open } = await scene({ config });
    expect((await open({ commitAuthor: "bob", labels: ["db"] })).requested).toEqual(["dee"]);
    const below = await open();
    expect(below.requested).toEqual(["bob"]);
    expect((await open({ stackedOn: below.number, coAuthors: ["bob"] })).requested).toEqual(["cy"]);
    const files = ["api/a.ts", ...Array.from({ length: 100 }, (_, number) => `api/${number}.ts`)];
    expect((await open({ commitAuthor: "bob", files })).requested).toEqual(["cy"]);
    expect((await open({ coAuthors: ["bob", "cy"] })).requested).toEqual(["fay"]);
  });

  it("is asked when nobody else can be, and the comment says so", async () => {
    const { open, say } = await scene({ people: ["ana", "bob", "cy"] });
    const pull = await open({ coAuthors: ["bob"] });
    expect(pull.requested).toEqual(["cy", "bob"]);
    const reason = "wrote some of the commits, but nobody else could be asked";
    expect(commentOn(pull)).toContain(`**\`bob\`** (${reason})`);
    expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain(`was chosen: ${reason}`);
  });

  it("gets a bot's backport of their commits, but not a bot's change that they have since pushed to", async () => {
    const { open, settle, clock } = await scene({ config: `${ONE}bots: [porter]` });
    const original = { commitAuthor: "ana", coAuthors: ["bob"], committedAt: clock.now - HOUR };
    for (const author of ["trop[bot]", "porter"])
      expect((await open({ author, ...original })).requested, author).toEqual(["bob"]);
    const bump = await open({ author: "dependabot[bot]", draft: true });
    bump.push({ by: "bob", files: ["api/a.ts"] }).ready();
    await settle();
    expect(bump.requested).toEqual(["cy"]);
  });

  it("is not someone who only updated the branch", async () => {
    const { open, settle, repository } = await scene({ config: ONE });
    const pull = await open({ draft: true });
    repository.push({ files: ["other.ts"] });
    pull.updateBranch("bob").ready();
    await settle();
    expect(pull.requested).toEqual(["bob"]);
  });

  it("keeps their review after pushing a fix, and is no substitute for another's", async () => {
    const { open, settle, pinged, say, catchUp } = await scene({ config: ONE });
    const pull = await open();
    pull.push({ by: "bob", files: ["api/a.ts"] });
    await settle();
    expect(pull.requested).toEqual(["bob"]);
    pull.review("bob");
    await catchUp();
    expect(pinged(pull)).toEqual(["bob"]);

    const other = await open();
    other.push({ by: "cy", files: ["api/a.ts"] });
    await say(other, "bob", "/reviewgraph decline");
    expect(other.requested).toEqual(["dee"]);
  });
});

describe("a revert", () => {
  async function merged(stage, pull, approver) {
    pull.review(approver);
    pull.merge(approver);
    await stage.settle();
    return pull;
  }

  it("goes to the author and the approver of what it reverts, and says so", async () => {
    const stage = await scene();
    const original = await merged(stage, await stage.open({ author: "fay", reviewers: ["dee", "cy"] }), "dee");
    const revert = original.revert("ana");
    await stage.settle();
    expect(revert.requested).toEqual(["fay", "dee"]);
    expect(commentOn(revert)).toMatch(/`fay`\*\* \(wrote .*13.*, which this reverts\).*`dee`\*\* \(approved .*13/s);
    expect((await stage.say(revert, "ana", "/reviewgraph why dee")).reply).toMatch(/chosen: approved .*this reverts/);
  });

  it("goes to the approver if the author reverts, to an agent's prompter, and to others if they are away", async () => {
    const stage = await scene({ config: ONE });
    const { open, settle, repository, say } = stage;
    const original = await merged(stage, await open({ author: "fay", reviewers: ["dee"] }), "dee");
    const own = original.revert("fay");
    const byAgent = repository.openAgentPull({ promptedBy: "fay", files: ["api/a.ts"] });
    await settle();
    const ofAgent = (await merged(stage, byAgent, "cy")).revert("ana");
    await settle();
    expect([own.requested, ofAgent.requested]).toEqual([["dee"], ["fay"]]);
    await say(own, "dee", "/reviewgraph away");
    const byHand = await open({ author: "fay", title: "Revert it", body: `Reverts #${original.number}` });
    expect(byHand.requested).toEqual([expect.stringMatching(/^(bob|cy)$/)]);
  });

  it("that is urgent passes over an author who is asleep", async () => {
    const people = "people: { fay: { timezone: America/Los_Angeles } }";
    const history = [...USUAL_HISTORY, ...changes(["api/a.ts"], { dee: 1 }, { author: "fay" }).slice(0, 1)];
    const stage = await scene({ config: `${ONE}urgent: { labels: [hotfix] }\n${people}`, history });
    const original = await merged(stage, await stage.open({ author: "fay", reviewers: ["dee"] }), "dee");
    const fields = { title: "Revert it", body: `Reverts #${original.number}` };
    expect((await stage.open(fields)).requested).toEqual(["fay"]);
    expect((await stage.open({ ...fields, labels: ["hotfix"] })).requested).toEqual(["dee"]);
  });
});
