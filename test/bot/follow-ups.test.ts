import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { CONFIG, changes, useScenes, WRITERS } from "./scene.js";

const scene = useScenes();
const GO = "/suggest-reviewers";
const BEST = "spreadLoad: 0\n";
const ONE = `${BEST}count: 1\n`;
const teams = { auth: { members: ["gus", "hal"] }, data: { members: ["ivy", "jo"] }, solo: { members: ["kim"] } };
const commentOn = (pull) => {
  const comments = pull.appComments.filter(({ body }) => body.startsWith("<!-- reviewgraph picks"));
  expect(comments).toHaveLength(1);
  return comments[0].body;
};
const askedIn = (pull) => commentOn(pull).match(/(?<=\*\*`)\w+/g) ?? [];
const people = (pull) => pull.requested.filter((name) => !name.includes("/"));

describe("a pick who steps down", () => {
  it.each([
    ["removes their own request", (pull) => pull.removeOwnRequest("bob")],
    ["says decline", (pull) => pull.comment("bob", `${GO} decline`)],
    ["says reroll me", (pull) => pull.comment("bob", `${GO} reroll me`)],
    ["says a bare reroll", (pull) => pull.comment("bob", `${GO} reroll`)],
  ])("is replaced, and nobody else is, when he %s", async (_, stepDown) => {
    const { open, settle, pinged } = await scene({ config: BEST });
    const pull = await open();
    stepDown(pull);
    await settle();
    pull.push();
    await settle();
    expect([pull.requested, pinged(pull), askedIn(pull)]).toEqual([
      ["cy", "dee"],
      ["bob", "cy", "dee"],
      ["cy", "dee"],
    ]);
    expect(pull.appComments).toHaveLength(1);
    expect(commentOn(pull)).toContain("`bob` declined, and was replaced by `dee`.");
  });

  it("is replaced with one reviewer too, and again if the next does the same, until nobody is left", async () => {
    const { open, settle, pinged, github } = await scene({ config: ONE });
    const pull = await open();
    for (const login of ["bob", "cy", "dee", "fay"]) {
      pull.removeOwnRequest(login);
      await settle();
    }
    expect(github.notifications.pop()).toMatchObject({ kind: "mention", to: "ana" });
    expect([pull.requested, pinged(pull), askedIn(pull)]).toEqual([[], ["bob", "cy", "dee", "fay"], []]);
    expect(commentOn(pull)).toContain("`fay` declined. Nobody else can be asked");
  });

  it("is not replaced if someone else removed him, or if he has asked someone himself", async () => {
    const { open, settle, pinged } = await scene({ config: ONE });
    const [removed, handedOver] = [await open(), await open()];
    removed.removeRequest("bob", "cy").push();
    handedOver.request("fay", "bob").removeOwnRequest("bob");
    await settle();
    expect([pinged(removed), pinged(handedOver), handedOver.requested]).toEqual([["bob"], ["bob"], ["fay"]]);
  });

  it("is replaced where a person chose him, if that leaves the pull request short", async () => {
    const { open, settle, pinged } = await scene({ config: ONE });
    const [alone, spare] = [await open({ reviewers: ["fay"] }), await open({ reviewers: ["fay", "dee"] })];
    for (const pull of [alone, spare]) pull.removeOwnRequest("fay");
    await settle();
    expect([pinged(alone), pinged(spare), spare.appComments]).toEqual([["bob"], [], []]);
  });

  it("is replaced after a catch-up if the delivery was lost", async () => {
    const { open, github, catchUp } = await scene({ config: ONE });
    const pull = await open();
    github.webhooks.drop({ event: "pull_request.review_request_removed" });
    pull.removeOwnRequest("bob");
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
  });

  it("cannot be someone who was never asked or has approved, and a reviewer's bare reroll never reaches the others", async () => {
    const { open, say } = await scene({ config: BEST });
    const pull = await open();
    pull.review("bob");
    for (const [by, words] of [
      ["fay", "decline"],
      ["bob", "reroll"],
    ]) {
      expect(await say(pull, by, `${GO} ${words}`)).toMatchObject({ reactions: ["confused"] });
    }
    expect(pull.requested).toEqual(["cy"]);
  });
});

describe("someone who leaves", () => {
  it("has their unanswered requests handed on in every repository, and no others", async () => {
    const { open, say, others, settle, pinged } = await scene({
      config: ONE,
      private: true,
      others: { web: { config: ONE } },
    });
    const pulls = [await open(), await open({}, others.web), await open(), await open({ reviewers: ["bob"] })];
    pulls[2].review("bob", "changes_requested");
    await settle();
    await say(pulls[0], "bob", `${GO} away`);
    expect(pulls.map(pinged)).toEqual([["bob", "cy"], ["bob", "cy"], ["bob"], ["cy"]]);
    expect(pulls.map(({ requested }) => requested)).toEqual([["cy"], ["cy"], [], ["bob", "cy"]]);
    expect(commentOn(pulls[0])).toContain("`bob` was away, and was replaced by `cy`.");
    expect(commentOn(pulls[1])).not.toContain("away");
  });

  it.each([
    ["by a maintainer's word", ONE, `${GO} away @Bob from 3 June until 9 June`],
    ["in the config", `${ONE}absences: [{ who: bob, from: 2026-06-03, until: 2026-06-09 }]`, "Hello"],
  ])("keeps them until an absence begins that was booked %s", async (_, config, words) => {
    const { open, say, clock, catchUp, repository } = await scene({ config });
    repository.addCollaborator("max", "maintain");
    await say(await open({ draft: true }), "max", words);
    const pull = await open();
    await catchUp();
    expect(pull.requested).toEqual(["bob"]);
    clock.now += 2 * DAY;
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
  });

  it.each(["kept", "dropped"])("has them handed on when access ends and GitHub has %s them", async (requests) => {
    const { open, github, repository, settle } = await scene({ config: ONE });
    github.onAccessLoss(requests);
    const pull = await open();
    repository.removeCollaborator("bob");
    await settle();
    github.onAccessLoss("kept");
    expect([pull.requested, askedIn(pull)]).toEqual([["cy"], ["cy"]]);
  });

  it("is replaced from the team that they were picked for, though they have left it", async () => {
    const { open, organisation, settle } = await scene({ config: ONE, teams, files: { CODEOWNERS: "* @ORG/auth" } });
    const pull = await open();
    organisation.removeMember("gus");
    await settle();
    expect(people(pull)).toEqual(["hal"]);
  });
});

describe("a place that nobody can fill", () => {
  it("is explained in the comment, and filled when someone comes back", async () => {
    const { open, say } = await scene({ config: `${ONE}pool: [ana, bob]`, private: true });
    const lobby = await open({ draft: true });
    await say(lobby, "bob", `${GO} away`);
    const pull = await open();
    expect(commentOn(pull)).toContain(
      "Nobody can be asked to review: every candidate is away or the author. This pull request needs one more reviewer.",
    );
    await say(lobby, "bob", `${GO} back`);
    expect([pull.requested, askedIn(pull)]).toEqual([["bob"], ["bob"]]);
    expect(commentOn(pull)).not.toContain("Nobody");
  });

  it("keeps the reason from the public, and costs no quota until an absence runs out", async () => {
    const config = `${ONE}rules: [{ reviewers: [fay] }]\nabsences: [{ who: fay, until: 2026-06-20 }]`;
    const { open, clock, catchUp, decisions, github } = await scene({ config });
    const pull = await open();
    expect(commentOn(pull)).toMatch(/Nobody can be asked for a rule.*not available here now/);
    const before = github.calls.length;
    await catchUp();
    expect(github.calls.slice(before).filter(({ body }) => body?.variables?.number === pull.number)).toEqual([]);
    clock.now += 20 * DAY;
    await catchUp();
    expect(pull.requested).toEqual(["bob", "fay"]);
    expect(await decisions(pull)).toHaveLength(2);
  });

  it("is filled when a queue shortens, a busy status ends, or a team gains a member", async () => {
    const config = `${BEST}count: 0\nlimits: { people: { cy: 1 } }\nrules: [{ reviewers: [cy] }, { reviewers: [lou] }, { reviewers: [ORG/new] }]`;
    const { open, github, catchUp, organisation, settle } = await scene({
      config,
      people: [...WRITERS, "lou"],
      teams: { new: { members: ["ana"] } },
    });
    github.user("lou").setBusy();
    const [first, second] = [await open(), await open()];
    expect(second.requested).toEqual([]);
    first.review("cy");
    github.user("lou").setBusy(false);
    await settle();
    await catchUp();
    expect(second.requested).toEqual(["cy", "lou"]);
    organisation.team("new").addMember("fay");
    await settle();
    expect(second.requested).toEqual(["cy", "lou", "fay"]);
  });
});

describe("a group that comes in later", () => {
  const settings = {
    teams,
    files: { CODEOWNERS: "/auth/ @ORG/auth" },
    config: `${BEST}rules: [{ paths: [db/], reviewers: [ORG/data] }, { labels: [security], reviewers: [kim] }]`,
    before: (repository) => repository.push({ branch: "release", files: ["notes.md"] }),
  };

  it.each([
    ["a push into a rule's paths", (pull) => pull.push({ files: ["db/a.sql"] }), "ivy"],
    ["a push into a team's paths", (pull) => pull.push({ files: ["auth/a.ts"] }), "gus"],
    ["a label", (pull) => pull.label("Security"), "kim"],
    ["a retarget", (pull) => pull.retarget("release", { files: ["api/a.ts", "auth/a.ts"] }), "gus"],
    ["a request by hand", (pull, { owner }) => pull.request(`${owner}/data`), "ivy"],
    ["a ruleset", (pull, { owner, repository }) => repository.requireTeam(`${owner}/data`) && pull.push(), "ivy"],
  ])("through %s gets one person, and nothing else changes", async (_, change, expected) => {
    const stage = await scene(settings);
    const pull = await stage.open();
    change(pull, stage);
    await stage.settle();
    pull.push();
    await stage.catchUp();
    for (const list of [people(pull), stage.pinged(pull), askedIn(pull)]) expect(list).toEqual(["bob", "cy", expected]);
  });

  it("gets nobody if a reviewer belongs to it, or once its person has been taken off", async () => {
    const { open, settle, pinged } = await scene(settings);
    const pull = await open({ reviewers: ["hal", "bob"] });
    pull.push({ files: ["auth/a.ts", "db/a.sql"] });
    await settle();
    pull.removeRequest("ivy").push();
    await settle();
    expect(pinged(pull)).toEqual(["ivy"]);
  });

  it("is only suggested in suggest mode, once", async () => {
    const { open, settle, pinged, decisions } = await scene({
      ...settings,
      config: `mode: suggest\n${settings.config}`,
    });
    const pull = await open();
    for (const _ of [1, 2]) {
      pull.push({ files: ["db/a.sql"] });
      await settle();
    }
    expect([pinged(pull), askedIn(pull), (await decisions(pull)).length]).toEqual([[], ["bob", "cy", "ivy"], 2]);
  });

  it("is left alone on a pull request whose first round was in shadow mode", async () => {
    const { open, settle, pinged, repository, owner } = await scene({ teams, config: "mode: shadow" });
    const pull = await open();
    repository.push({ by: "ana", files: { [CONFIG]: BEST } });
    pull.request(`${owner}/data`);
    await settle();
    expect(pinged(pull)).toEqual([]);
  });
});

describe("like for like", () => {
  const owners = { CODEOWNERS: "/auth/ @ORG/auth\n/solo/ @ORG/solo\n/both/ @ORG/auth @ORG/data\n/pair/ @dee @fay" };

  it("rerolls a team's pick within the team, and then keeps the last member and says so", async () => {
    const { open, say } = await scene({ config: ONE, teams, files: owners });
    const pull = await open({ files: ["api/a.ts", "auth/a.ts"] });
    await say(pull, "ana", `${GO} reroll`);
    expect(people(pull)).toEqual(["hal"]);
    expect(commentOn(pull)).toContain("`gus` was replaced by `hal` on a reroll.");
    const { reply } = await say(pull, "ana", `${GO} reroll`);
    expect(reply).toMatch(/`hal`.* stays requested\. Nobody else can be asked for the team `auth`/);
    expect(people(pull)).toEqual(["hal"]);
  });

  it("keeps the only code owner through silence, and says so once", async () => {
    const { open, clock, catchUp, decisions } = await scene({
      config: `${ONE}replaceAfterWorkingDays: 1`,
      teams,
      files: owners,
    });
    const pull = await open({ files: ["api/a.ts", "solo/a.ts"] });
    for (const _ of [1, 2]) {
      clock.now += DAY;
      pull.push();
      await catchUp();
    }
    expect([people(pull), (await decisions(pull)).length]).toEqual([["kim"], 2]);
    expect(commentOn(pull)).toContain("`kim` did not answer in time, and stays requested.");
  });

  it("keeps a place that a command gave to a team within that team", async () => {
    const { open, say, owner } = await scene({ config: ONE, teams });
    const pull = await open();
    await say(pull, "ana", `${GO} request ${owner}/data`);
    await say(pull, "ivy", `${GO} decline`);
    expect(pull.requested).toEqual(["bob", "jo"]);
  });

  it("hands on a decline that found nobody once a member returns", async () => {
    const { open, say } = await scene({ config: ONE, teams, files: owners });
    const pull = await open({ files: ["auth/a.ts"] });
    await say(pull, "hal", `${GO} away`);
    await say(pull, "gus", `${GO} decline`);
    expect(people(pull)).toEqual(["gus"]);
    await say(pull, "hal", `${GO} back`);
    expect(people(pull)).toEqual(["hal"]);
  });

  it("gives the teams of one CODEOWNERS line one person and one place, and replaces from any of them", async () => {
    const { open, say } = await scene({ config: BEST, teams, files: owners });
    const pull = await open({ files: ["api/a.ts", "both/a.ts"] });
    expect(people(pull)).toEqual(["gus", "bob"]);
    for (const login of ["gus", "hal"]) await say(pull, login, `${GO} decline`);
    expect(people(pull)).toEqual(["bob", "ivy"]);
    expect(commentOn(pull)).toContain("picked for the team `data`");
    expect(people(await open({ files: ["api/a.ts", "both/a.ts", "auth/a.ts"] }))).toEqual([
      expect.stringMatching(/gus|hal/),
      "bob",
    ]);
  });

  it("does not swap the last code owner of a line for an outsider", async () => {
    const { open, say } = await scene({ config: ONE, teams, files: owners });
    const pull = await open({ author: "fay", files: ["api/a.ts", "pair/a.ts"] });
    await say(pull, "fay", `${GO} reroll dee`);
    expect(pull.requested).toEqual(["dee"]);
  });

  it("adds nobody to a pull request that has its approvals, unless a group still lacks its own", async () => {
    const { open, say, clock, catchUp, pinged } = await scene({
      config: `${ONE}replaceAfterWorkingDays: 1`,
      teams,
      files: owners,
    });
    const [silent, declined, owned] = [await open(), await open(), await open({ files: ["auth/a.ts"] })];
    for (const pull of [silent, declined, owned]) pull.review("dee");
    await say(declined, "bob", `${GO} decline`);
    clock.now += DAY;
    await catchUp();
    expect([silent, declined, owned].map(pinged)).toEqual([["bob"], ["bob"], ["gus", "hal"]]);
    expect(declined.requested).toEqual([]);
  });
});

it("treats whoever prompted a coding agent as the author", async () => {
  const { repository, settle, pinged } = await scene({ config: BEST });
  const pull = repository.openAgentPull({ promptedBy: "bob", files: ["api/a.ts"] });
  await settle();
  expect(pinged(pull).filter((login) => login !== "bob")).toHaveLength(2);
  const listed = repository.openPull({ author: "dependabot[bot]", files: ["api/a.ts"], reviewers: ["bob", "cy"] });
  await settle();
  expect(listed.requested).toEqual(["bob", "cy"]);
});

describe("a stack", () => {
  const history = [...changes(["api/a.ts"], { bob: 12, cy: 7 }), ...changes(["ui/b.ts"], { dee: 12, fay: 7 })];

  it("keeps its reviewers, even when its layers open at once, and adds those whom a rule needs", async () => {
    const { repository, settle } = await scene({ history, config: "rules: [{ paths: [db/], reviewers: [fay] }]" });
    const bottom = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    const middle = repository.openPull({ author: "ana", files: ["ui/b.ts"], stackedOn: bottom.number });
    const top = repository.openPull({ author: "ana", files: ["db/a.sql"], stackedOn: middle.number });
    await settle();
    expect(middle.requested.toSorted()).toEqual(bottom.requested.toSorted());
    expect(top.requested).toEqual(["fay", expect.stringMatching(/bob|cy/)]);
    expect(commentOn(middle)).toContain("which this is based on");
  });

  it("is not a long-lived branch with an open release", async () => {
    const { open, repository, clock } = await scene({ history, config: BEST });
    repository.push({ branch: "develop", files: ["notes.md"] });
    (await open({ base: "develop" })).merge();
    clock.now += HOUR;
    await open({ head: "develop" });
    expect((await open({ base: "develop", files: ["ui/b.ts"] })).requested).toEqual(["dee", "fay"]);
  });
});

describe("stalls", () => {
  const mentions = (github) =>
    github.notifications.splice(0).flatMap(({ kind, to }) => (kind === "mention" ? [to] : []));
  const wait = async ({ clock, catchUp, github }, time) => {
    clock.now += time;
    await catchUp();
    return mentions(github);
  };

  it("are left alone by default, and noticed once the option is switched on", async () => {
    const stage = await scene({ config: ONE });
    await stage.open();
    expect(await wait(stage, 2 * DAY)).toEqual([]);
    stage.repository.push({ by: "ana", files: { [CONFIG]: `${ONE}remindAfterWorkingDays: 1` } });
    await stage.settle();
    expect(await wait(stage, HOUR)).toEqual(["bob"]);
  });

  it("get one reminder for each request, a repeated one included", async () => {
    const stage = await scene({ config: `${BEST}remindAfterWorkingDays: 1` });
    const pull = await stage.open();
    pull.review("cy");
    expect(await wait(stage, 23 * HOUR)).toEqual([]);
    expect(await wait(stage, 2 * HOUR)).toEqual(["bob"]);
    pull.request("cy");
    await stage.settle();
    expect(await wait(stage, DAY)).toEqual(["cy"]);
    expect(await wait(stage, 2 * DAY)).toEqual([]);
  });

  it("count the person's own working days, across a clock change", async () => {
    const schedule = 'people: { bob: { timezone: Europe/Berlin, days: [mon, fri], hours: "09:00-17:00" } }';
    const stage = await scene({ config: `${ONE}remindAfterWorkingDays: 1\n${schedule}\npool: [bob]` });
    // Friday at 13:00 in Berlin. The clocks go back on Sunday, so the other half of a day ends on Monday at 12:00 UTC.
    stage.clock.now = Date.parse("2026-10-23T11:00:00Z");
    await stage.open();
    expect(await wait(stage, Date.parse("2026-10-26T11:30:00Z") - stage.clock.now)).toEqual([]);
    expect(await wait(stage, HOUR)).toEqual(["bob"]);
  });

  it("are brought to the author once when a replacement stalls too", async () => {
    const stage = await scene({ config: `${ONE}replaceAfterWorkingDays: 1` });
    const pull = await stage.open();
    expect([await wait(stage, DAY), await wait(stage, DAY), await wait(stage, DAY)]).toEqual([[], ["ana"], []]);
    expect(pull.requested).toEqual(["cy"]);
    expect(pull.appComments.at(-1).body).toContain("`cy` took over this review");
  });

  it("of two replacements are brought to the author in one sentence", async () => {
    const stage = await scene({ config: `${BEST}replaceAfterWorkingDays: 1` });
    const pull = await stage.open();
    expect([await wait(stage, DAY), await wait(stage, DAY)]).toEqual([[], ["ana"]]);
    expect(pull.appComments.at(-1).body).toContain("`dee` and `fay` took over this review, and have not answered");
  });

  it("are mentioned once even if the job is cut off after the comment", async () => {
    const stage = await scene({ config: `${ONE}remindAfterWorkingDays: 1` });
    await stage.open();
    stage.github.faults.fail({ route: "issues/{issue_number}/comments", method: "POST", when: "after" });
    expect(await wait(stage, DAY)).toEqual(["bob"]);
  });
});

describe("GitHub's answer to a request", () => {
  it.each(["dropped", "replace"])("is trusted on the Free plan, where a second reviewer is %s", async (variant) => {
    const { open, say, github, pinged } = await scene({
      config: BEST,
      private: true,
      before: (repository) => repository.useFreePlan(variant),
    });
    const before = github.calls.length;
    const pull = await open();
    pull.push();
    await say(pull, "ana", "Any news?");
    expect(github.calls.slice(before).filter(({ route }) => route.endsWith("requested_reviewers"))).toHaveLength(1);
    expect([pull.requested.length, askedIn(pull)]).toEqual([1, pull.requested]);
    expect(commentOn(pull)).toContain("keeps only one reviewer");
    const [first] = pull.requested;
    await say(pull, first, `${GO} decline`);
    expect([pull.requested.length, askedIn(pull), pinged(pull)]).toEqual([
      1,
      pull.requested,
      [first, ...pull.requested],
    ]);
    expect((await open({ reviewers: ["fay"] })).requested).toEqual(["fay"]);
  });

  it.each(["before", "after"])("counts a team that is swapped for a member %s it comes", async (when) => {
    const config = `${ONE}rules: [{ reviewers: [ORG/auth], requestTeams: true }]`;
    const { open, organisation, settle } = await scene({ config, teams });
    organisation.team("auth").autoAssign({ when });
    const pull = await open();
    pull.push();
    await settle();
    expect(pull.requested).toEqual(["gus"]);
    expect(commentOn(pull)).toContain("The team **`auth`**");
  });
});

it("posts no second comment after the database is restored from an earlier backup", async () => {
  const { open, services, repository, catchUp, settle } = await scene({ config: "mode: suggest" });
  const pull = await open();
  await services.database.sql("delete from pull_requests where repository_id = $1 and number = $2", [
    repository.id,
    pull.number,
  ]);
  await catchUp();
  pull.push();
  await settle();
  expect(pull.appComments).toHaveLength(1);
});

it("records in shadow mode whom it would have picked with every place open", async () => {
  const { open, decisions } = await scene({ config: `${BEST}mode: shadow` });
  const [{ decision }] = await decisions(await open({ reviewers: ["bob", "cy"] }));
  expect(decision).toMatchObject({ picks: [], unconstrainedPicks: [{ login: "bob" }, { login: "cy" }] });
});
