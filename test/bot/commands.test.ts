import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { CONFIG, changes, rowsOf, useScenes, WRITERS } from "./scene.js";

const scene = useScenes();
const GO = "/suggest-reviewers";
const teams = { backend: { members: ["dee", "fay"] }, security: { members: ["fay"], secret: true } };

describe("suggesting", () => {
  it("reacts, shows a ranked table, pings nobody and keeps a record", async () => {
    const { open, say, pinged, decisions } = await scene();
    const pull = await open({ draft: true, reviewers: ["cy"] });
    pull.removeRequest("cy").request("cy");
    const { reactions, reply } = await say(pull, "ana", GO);
    expect(reactions).toEqual(["+1"]);
    expect(rowsOf(reply)).toEqual(["bob", "cy", "dee", "fay"]);
    expect(reply).toMatch(/`cy` \(requested\).*reviewed 7 of the last 10 changes to `api\/a.ts`: \[#12\]/);
    expect(pinged(pull)).toEqual([]);
    expect(await decisions(pull)).toMatchObject([{ mode: "answer", completed: true }]);
  });

  it("takes a count, a team, or both", async () => {
    const { open, say, owner } = await scene({ teams, config: "teams: { night-shift: [cy, fay] }" });
    const pull = await open({ draft: true });
    const rows = async (words) => rowsOf((await say(pull, "ana", `${GO} ${words}`)).reply);
    expect(await rows("2")).toEqual(["bob", "cy"]);
    expect(await rows(`@${owner}/Backend`)).toEqual(["dee", "fay"]);
    expect(await rows("/backend 1")).toEqual(["dee"]);
    expect(await rows("@night-shift")).toEqual(["cy", "fay"]);
  });

  it("answers once, however often the comment is delivered", async () => {
    const { open, say, github } = await scene();
    const pull = await open({ draft: true });
    github.webhooks.duplicate({ event: "issue_comment.created" });
    await say(pull, "ana", `Thanks!\r\n\r\n/Suggest-Reviewers 1\r\nMore prose.`);
    expect(pull.appComments.map(({ body }) => rowsOf(body))).toEqual([["bob"]]);
  });

  it("gives help when asked, and for a typo", async () => {
    const { open, say } = await scene();
    const pull = await open({ draft: true });
    expect(await say(pull, "ana", `${GO} help`)).toMatchObject({
      reactions: ["+1"],
      reply: expect.stringContaining("reroll"),
    });
    for (const typo of ["/sugest-reviewer", `${GO} requst`]) {
      const { reactions, reply } = await say(pull, "ana", typo);
      expect(reactions).toEqual(["confused"]);
      expect(reply).toMatch(/not a command.*reroll/s);
    }
    expect(await say(pull, "ana", `> ${GO} request`)).toMatchObject({ reactions: [], reply: "" });
  });
});

describe("request and reroll", () => {
  it("fills the open places even on a draft, then adds a count or a team's member, up to the cap", async () => {
    const { open, say, pinged, owner } = await scene({ teams, config: "maxReviewers: 3" });
    const pull = await open({ draft: true });
    await say(pull, "fay", `${GO} request`);
    expect(pinged(pull)).toEqual(["bob", "cy"]);
    expect((await say(pull, "fay", `${GO} request`)).reply).toContain("enough reviewers already");
    await say(pull, "fay", `${GO} request ${owner}/backend`);
    expect((await say(pull, "fay", `${GO} request 1`)).reply).toContain("as many reviewers as the config allows");
    expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);
    expect(pull.appComments.filter(({ body }) => body.includes("Asked to review"))).toHaveLength(1);
  });

  it("swaps its own picks, edits its comment, and keeps them when nobody is left", async () => {
    const { open, say } = await scene();
    const pull = await open();
    await say(pull, "ana", `${GO} reroll @CY`);
    expect(pull.requested).toEqual(["bob", "dee"]);
    expect((await say(pull, "ana", `${GO} reroll`)).reply).toContain("`dee` was to be replaced, and stays requested");
    expect(pull.requested).toEqual(["dee", "fay"]);
    expect(pull.appComments.flatMap(({ body }) => body.match(/(?<=\*\*`)\w+/g) ?? [])).toEqual(["dee", "fay"]);
    expect((await say(pull, "ana", `${GO} reroll`)).reply).toContain("Nobody else can be asked");
    expect(pull.requested).toEqual(["dee", "fay"]);
  });

  it("replaces a person's choice only by name, and only for a writer", async () => {
    const { open, say } = await scene();
    const pull = await open({ author: "eli", fork: true });
    pull.removeRequest(["bob", "cy"], "ana").request("bob", "ana");
    for (const [by, words] of [
      ["ana", "reroll"],
      ["eli", "reroll bob"],
    ]) {
      expect((await say(pull, by, `${GO} ${words}`)).reply).toContain("Nobody to replace");
    }
    await say(pull, "ana", `${GO} reroll bob`);
    // With a stranger as author, the weights decide between ana, who wrote the file, and dee, who reviewed it.
    expect(pull.requested).toEqual([expect.stringMatching(/^(ana|dee)$/)]);
  });

  it("refuses strangers and readers, and anyone on a closed pull request", async () => {
    const { open, say, pinged, repository } = await scene();
    repository.addCollaborator("rita", "triage");
    const pull = await open();
    for (const [by, words] of [
      ["eli", "request 1"],
      ["rita", "reroll"],
    ]) {
      const { reactions, reply } = await say(pull, by, `${GO} ${words}`);
      expect(reactions).toEqual(["confused"]);
      expect(reply).toContain("Only the author and people with write access");
    }
    expect((await say(pull.close(), "ana", `${GO} request 1`)).reply).toContain("is closed");
    expect(pinged(pull)).toEqual(["bob", "cy"]);
  });

  it("lets an outside author change reviewers twice, and never add to their number", async () => {
    const { open, say, pinged } = await scene({ config: "count: 1" });
    const pull = await open({ author: "eli", fork: true, files: ["api/a.ts"] });
    expect((await say(pull, "eli", `${GO} request 3`)).reply).toContain("takes write access");
    await say(pull, "eli", `${GO} reroll`);
    await say(pull, "eli", `${GO} reroll`);
    expect((await say(pull, "eli", `${GO} reroll`)).reply).toContain("changed twice already");
    expect(pinged(pull)).toHaveLength(3);
    expect(pull.requested).toHaveLength(1);
  });

  it("does not let an outside author get round the skip rules", async () => {
    const { open, say, pinged } = await scene({ config: "skip: { unlessLabels: [triaged] }" });
    const pull = await open({ author: "eli", fork: true });
    expect((await say(pull, "eli", `${GO} request`)).reply).toContain("none of the labels");
    expect(pinged(pull)).toEqual([]);
  });

  it("does not take a maintainer's edit for the commenter's word", async () => {
    const { open, say, settle } = await scene();
    const { comment } = await say(await open({ draft: true }), "bob", "Looks interesting.");
    comment.edit(`${GO} away`, "ana");
    await settle();
    expect((await open()).requested).toEqual(["bob", "cy"]);
  });

  it("does not ask again someone whose review has vanished", async () => {
    const { open, say, pinged } = await scene();
    const pull = await open();
    pull.review("bob", "commented");
    // GitHub drops an empty review when its only inline comment is deleted.
    pull.state.reviews.pop();
    await say(pull, "ana", `${GO} request`);
    expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);
  });

  it("drops a change whose comment was deleted before it arrived", async () => {
    const { open, github, settle, pinged } = await scene({ config: "count: 1" });
    const pull = await open();
    github.webhooks.hold();
    pull.comment("ana", `${GO} reroll`).delete();
    pull.comment("ana", `${GO} reroll`);
    github.webhooks.release();
    await settle();
    expect(pinged(pull)).toEqual(["bob", "cy"]);
  });

  it("does not take its own swap on a draft for a wish for fewer reviewers", async () => {
    const { open, say, settle } = await scene();
    const pull = await open({ draft: true });
    await say(pull, "ana", `${GO} request 1`);
    await say(pull, "ana", `${GO} reroll`);
    pull.ready();
    await settle();
    expect(pull.requested).toEqual(["cy", "dee"]);
  });

  it("drops a reroll that failed if its reviewer has answered by the retry", async () => {
    const { open, github, settle, pinged } = await scene({ config: "count: 1" });
    const pull = await open();
    const request = github.faults.hold({ route: "requested_reviewers", when: "before" });
    github.faults.fail({ route: "requested_reviewers" });
    pull.comment("ana", `${GO} reroll`);
    await request.reached;
    pull.review("bob");
    request.release();
    await settle();
    expect(pinged(pull)).toEqual(["bob"]);
  });
});

describe("why", () => {
  it("explains a pick, a runner-up and each kind of exclusion on a private repository", async () => {
    const { open, say } = await scene({
      private: true,
      people: { ...Object.fromEntries([...WRITERS, "gus"].map((login) => [login, "write"])), rita: "read" },
      config: "count: 1\nabsences: [{ who: dee }]\nlimits: { people: { fay: 0 } }",
    });
    const pull = await open();
    const answers = {
      "@Bob": /`bob` was chosen.*reviewed 1\d of the last 1\d changes/s,
      "not cy": /`cy` can be asked, but ranks below `bob`, who was picked/,
      ana: /is the author/,
      dee: /is away/,
      fay: /is at their limit/,
      gus: /nothing in the history points to them/,
      rita: /has no write access/,
      "never-seen": /has no access/,
    };
    for (const [who, answer] of Object.entries(answers)) {
      expect((await say(pull, "ana", `${GO} why ${who}`)).reply).toMatch(answer);
    }
  });

  it("says when the pull request itself is the reason", async () => {
    const { open, say } = await scene();
    expect((await say(await open({ title: "WIP" }), "ana", `${GO} why not bob`)).reply).toContain(
      "its title has `wip`",
    );
  });
});

describe("away and back", () => {
  it("stops requests across the organisation through the last day, and nowhere else", async () => {
    const elsewhere = await scene();
    const { open, say, clock, others } = await scene({ config: "spreadLoad: 0", others: { web: {} } });
    const { reply } = await say(await open({ draft: true }, others.web), "bob", `${GO} away until 3 June, for surgery`);
    expect(reply).toContain("through 2026-06-03");
    expect(reply).not.toContain("surgery");
    expect((await elsewhere.open()).requested).toContain("bob");
    clock.now = Date.parse("2026-06-03T23:58:00Z");
    expect((await open()).requested).toEqual(["cy", "dee"]);
    clock.now += HOUR;
    expect((await open()).requested).toEqual(["bob", "cy"]);
  });

  it("follows the later word, whichever arrives first, and a comment that is edited to and fro", async () => {
    const { open, github, settle, clock } = await scene({ config: "spreadLoad: 0" });
    const pull = await open({ draft: true });
    github.webhooks.hold();
    const comment = pull.comment("bob", `${GO} away`);
    pull.comment("bob", `${GO} back`);
    github.webhooks.release({ order: "reversed" });
    await settle();
    expect((await open()).requested).toEqual(["bob", "cy"]);
    for (const word of ["back", "away"]) {
      comment.edit(`${GO} ${word}`);
      await settle();
    }
    clock.now += 30 * DAY;
    expect((await open()).requested).toEqual(["cy", "dee"]);
  });

  it("changes nothing for someone else, for a stranger, or for an unclear date", async () => {
    const { open, say } = await scene();
    const pull = await open({ draft: true });
    expect((await say(pull, "cy", `${GO} away @bob`)).reactions).toEqual(["confused"]);
    expect((await say(pull, "bob", `${GO} away until 07/08/2026`)).reply).toContain("That date is unclear");
    expect((await say(pull, "eli", `${GO} away`)).reply).toContain("never asked to review here");
    expect((await open()).requested).toEqual(["bob", "cy"]);
  });
});

describe("strangers", () => {
  it("share one reply, are cut off after ten commands an hour, and use up nobody else's share", async () => {
    const { open, say, settle, github, clock } = await scene();
    const pull = await open({ draft: true });
    const flood = Array.from({ length: 14 }, (_, index) => pull.comment(`stranger-${index}`, `${GO} help`));
    await settle();
    expect(flood.filter(({ reactions }) => reactions.length > 0)).toHaveLength(10);
    expect(pull.appComments).toHaveLength(1);

    const calls = github.calls.length;
    await say(pull, "stranger-0", GO);
    expect(github.calls).toHaveLength(calls);
    expect((await say(pull, "ana", GO)).reactions).toEqual(["+1"]);
    clock.now += HOUR;
    expect((await say(pull, "stranger-0", GO)).reply).toContain("In reply to `stranger-0`");
  });

  it("get a new reply after the shared one is deleted", async () => {
    const { open, say } = await scene();
    const pull = await open({ author: "eli", fork: true, draft: true });
    await say(pull, "eli", `${GO} help`);
    pull.appComments[0].delete("ana");
    expect(rowsOf((await say(pull, "eli", `${GO} 1`)).reply)).toEqual(["bob"]);
    await say(pull, "eli", `${GO} 2`);
    expect(pull.appComments.map(({ body }) => rowsOf(body))).toEqual([["bob", "cy"]]);
  });

  it("gain nothing by spreading a flood over many pull requests", async () => {
    const { open, settle } = await scene();
    const flood = [];
    for (let round = 0; round < 4; round++) {
      const pull = await open({ draft: true });
      for (let index = 0; index < 9; index++) flood.push(pull.comment("eli", `${GO} help`));
      await settle();
    }
    expect(flood.filter(({ reactions }) => reactions.length > 0)).toHaveLength(30);
  });

  it("cannot lock maintainers out of their own pull request", async () => {
    const { open, say } = await scene();
    const pull = await open({ author: "eli", fork: true, draft: true });
    const flood = Array.from({ length: 41 }, () => pull.comment("eli", `${GO} help`));
    expect((await say(pull, "bob", GO)).reactions).toEqual(["+1"]);
    expect(flood.filter(({ reactions }) => reactions.length > 0).length).toBeLessThanOrEqual(20);
    expect(pull.appComments).toHaveLength(2);
  });
});

describe("replies on a public repository", () => {
  const anonymous = ({ reply }) =>
    reply
      .replace(/<!--.*|^- .*/gm, "")
      .replace(/`.*?`/g, "X")
      .trim();

  it("do not tell absence, a busy status and a full queue apart, nor a reader from an outsider", async () => {
    const { open, say, github, repository } = await scene({
      people: [...WRITERS, "bea"],
      config: "absences: [{ who: dee, until: 2026-09-01 }]\nlimits: { people: { fay: 0 } }",
    });
    github.user("bea").setBusy();
    repository.addCollaborator("rita", "read");
    const pull = await open();
    const why = async (login) => anonymous(await say(pull, "ana", `${GO} why ${login}`));
    for (const login of ["dee", "bea", "fay"]) expect(await why(login)).toBe("X is not available here now.");
    expect(await why("rita")).toBe(await why("eli"));
  });

  it("do not tell a reader from an outsider by their reviews elsewhere", async () => {
    const { open, say, repository } = await scene({
      others: { web: { history: changes(["ui/b.ts"], { rita: 12, eli: 12 }) } },
    });
    repository.addCollaborator("rita", "read");
    const pull = await open();
    const why = async (login) => (await say(pull, "ana", `${GO} why ${login}`)).reply.split(`\`${login}\``)[1];
    expect(await why("rita")).toBe(await why("eli"));
  });

  it("treat a secret team like one that does not exist, and show strangers no team at all", async () => {
    const { open, say, owner, pinged } = await scene({ teams });
    const pull = await open({ draft: true });
    for (const verb of ["", "request"]) {
      const about = async (slug) => anonymous(await say(pull, "ana", `${GO} ${verb} ${owner}/${slug}`));
      expect(await about("security")).toBe(await about("no-such-team"));
    }
    expect((await say(pull, "eli", `${GO} ${owner}/backend`)).reply).toContain("Naming a team takes write access");
    expect(pinged(pull)).toEqual([]);
  });

  it("do not list a secret team through a config team that holds it", async () => {
    const { open, say } = await scene({ teams, config: "teams: { guards: [ORG/security] }" });
    expect(rowsOf((await say(await open({ draft: true }), "ana", `${GO} @guards`)).reply)).toEqual([]);
  });

  it.each(["pool: [ORG/security]", "fallback: [ORG/security]\nrules: [{ reviewers: [ORG/security] }]"])(
    "are the same whoever is in the secret team of %j",
    async (config) => {
      const answersWith = async (members) => {
        const { open, say } = await scene({
          config,
          people: [...WRITERS, "gus"],
          teams: { security: { members, secret: true } },
        });
        const pull = await open({ draft: true });
        return [rowsOf((await say(pull, "eli", GO)).reply), anonymous(await say(pull, "eli", `${GO} why gus`))];
      };
      expect(await answersWith(["gus"])).toEqual(await answersWith(["dee"]));
    },
  );

  it("do not give away a secret team that is requested or excluded", async () => {
    const { open, say, owner, repository } = await scene({ teams, config: "absences: [{ who: dee }]" });
    const requested = await open({ reviewers: [`${owner}/security`] });
    expect(requested.requested).toContain("fay");
    expect(requested.appComments[0].body).not.toContain("security");

    repository.push({ by: "ana", files: { [CONFIG]: `absences: [{ who: dee }]\nexclude: [${owner}/security]` } });
    const pull = await open();
    const why = async (login) => anonymous(await say(pull, "ana", `${GO} why ${login}`));
    expect(await why("fay")).toBe(await why("dee"));
  });

  it("quote no rule from private defaults, and name nobody's role", async () => {
    const { open, say } = await scene({
      defaults: { [CONFIG]: "rules: [{ paths: ['*.ts'], reviewers: [fay] }]" },
      privateDefaults: true,
      people: { ana: "write", bob: "write", fay: "write", max: "admin" },
    });
    const pull = await open();
    expect(pull.appComments[0].body).toContain("(picked by a rule)");
    expect((await say(pull, "eli", `${GO} why fay`)).reply).not.toContain("*.ts");
    expect((await say(pull, "eli", `${GO} why max`)).reply).not.toContain("maintains");
  });

  it("name no team or exclusion from the organisation's private defaults", async () => {
    const { open, say } = await scene({
      defaults: { [CONFIG]: "exclude: [ORG/project-falcon, cy]" },
      privateDefaults: true,
      history: changes(["api/a.ts"], { bob: 12 }),
    });
    const pull = await open();
    await say(pull, "eli", GO);
    expect(pull.appComments).toHaveLength(2);
    for (const { body } of pull.appComments) {
      expect(body).toContain("A team in the config was not found");
      expect(body).not.toContain("falcon");
    }
    expect((await say(pull, "eli", `${GO} why cy`)).reply).toContain("`cy` is not available here now.");
  });
});
