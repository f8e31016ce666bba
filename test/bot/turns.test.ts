// Whose turn it is after the first review, as GitHub and the waiting page show it. Unless a test says otherwise, one
// reviewer is wanted, ana is the author, and the bot picks bob. Each test starts on a Monday at 09:00 UTC.

import { parseHTML } from "linkedom";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { countJobs } from "../../src/store/queue/jobs.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { until } from "../operations/support/waiting.js";
import { signedInAt } from "../web/visitor.js";
import { CONFIG, changes, useScenes, WRITERS } from "./scene.js";

const buildScene = useScenes({ app: { pages: createDashboard } });
const GO = "/suggest-reviewers";
const BEST = "spreadLoad: 0\n";
const ONE = `${BEST}count: 1\n`;
const FRIDAY = Date.parse("2026-06-05T15:00:00Z");
const times = (count, make) => Array.from({ length: count }, (_, position) => make(position));
const saidOn = (pull) => pull.appComments.map(({ body }) => body).join("\n");
const people = (pull) => pull.requested.filter((name) => !name.includes("/"));

async function scene(options = {}) {
  const stage = await buildScene({ config: ONE, private: true, ...options });
  const { github, clock, repository, settle, catchUp } = stage;
  /** The people whom the bot has mentioned since the last call. */
  const mentions = () => {
    const found = github.notifications.filter(({ kind }) => kind === "mention");
    for (const mention of found) github.notifications.splice(github.notifications.indexOf(mention), 1);
    return found.map(({ to }) => to);
  };
  return {
    ...stage,
    mentions,
    /** Everyone whom this bot, and no other, has requested, once for each time. */
    asked: (pull) =>
      github.notifications
        .filter((ping) => ping.repository === repository.fullName && ping.number === pull.number)
        .filter(({ kind, by }) => kind === "review_request" && by === `${github.app.slug}[bot]`)
        .map(({ to }) => to),
    /** Lets the bot see what has just happened, lets time pass, and then runs the sweep. Returns the mentions. */
    async wait(time) {
      await settle();
      clock.now += time;
      await catchUp();
      return mentions();
    },
    async openMany(count, fieldsOf = () => ({})) {
      const pulls = times(count, (position) =>
        repository.openPull({ author: "ana", files: ["api/a.ts"], ...fieldsOf(position) }),
      );
      await settle();
      return pulls;
    },
    /** The text of each row of the organisation's waiting page. */
    async waiting() {
      const page = await (await signedInAt(stage)).html(`/orgs/${stage.owner}/waiting`);
      return [...parseHTML(page).document.querySelectorAll("tbody tr")].map((row) => row.textContent);
    },
  };
}

describe("a later round of review", () => {
  it("needs no sweep when `requestAgainAfterHours` is shorter than the time between two", async () => {
    const { open, services, clock, settle, asked } = await scene({ config: `${ONE}requestAgainAfterHours: 0.0001` });
    services.pacing.longestTimer = MINUTE;
    onTestFinished(() => {
      services.pacing.longestTimer = 0;
    });
    const pull = await open();
    pull.review("bob", "changes_requested");
    await settle();
    pull.push();
    await until(async () => (await countJobs(services.database.sql)).scheduled > 0);
    expect(asked(pull)).toEqual(["bob"]);
    clock.now += 1_000;
    await settle();
    expect(asked(pull)).toEqual(["bob", "bob"]);
  });

  it("is bob's turn once his approval is dismissed, and he is asked when ana has stopped pushing", async () => {
    const { open, wait, asked, waiting, repository } = await scene();
    repository.protect({ approvals: 1, dismissStale: true });
    const pull = await open({ title: "Dismissed" });
    pull.review("bob");
    await wait(HOUR);
    pull.push({ files: ["api/a.ts"] });
    await wait(3 * HOUR);
    pull.push({ files: ["api/a.ts"] });
    await wait(3 * HOUR);
    expect(asked(pull)).toEqual(["bob"]);
    await wait(2 * HOUR);
    expect([pull.requested, asked(pull)]).toEqual([["bob"], ["bob", "bob"]]);
    await wait(3 * DAY);
    expect(asked(pull)).toEqual(["bob", "bob"]);
    expect(await waiting()).toEqual([expect.stringMatching(/Dismissed.*bob/)]);
  });

  it("brings one new request when ana has pushed three times after a change request", async () => {
    const { open, wait, asked } = await scene();
    const pull = await open();
    pull.review("bob", "changes_requested");
    for (const _ of [1, 2, 3]) {
      await wait(HOUR);
      pull.push({ files: ["api/a.ts"] });
    }
    expect(asked(pull)).toEqual(["bob"]);
    await wait(5 * HOUR);
    expect([pull.requested, asked(pull)]).toEqual([["bob"], ["bob", "bob"]]);
    pull.push({ files: ["api/a.ts"] });
    await wait(5 * HOUR);
    expect(asked(pull)).toEqual(["bob", "bob"]);
  });

  it("brings no request without a push, or after only Update branch", async () => {
    const { openMany, wait, asked } = await scene();
    const pulls = await openMany(2);
    for (const pull of pulls) pull.review("bob", "changes_requested");
    await wait(HOUR);
    pulls[1].updateBranch();
    await wait(2 * DAY);
    expect(pulls.map(asked)).toEqual([["bob"], ["bob"]]);
  });

  it.each([
    ["was requested", () => {}],
    ["had commented", (pull) => pull.review("bob", "commented", "Hm.")],
  ])("follows a change request in the second in which bob, who %s, was replaced", async (_, before) => {
    const { open, say, settle, wait, asked, clock } = await scene();
    const pull = await open();
    before(pull);
    await settle();
    const replacedAt = clock.now;
    await say(pull, "ana", `${GO} reroll bob`);
    clock.now = replacedAt;
    pull.review("bob", "changes_requested");
    expect(await wait(HOUR)).toEqual([]);
    pull.push({ files: ["api/a.ts"] });
    expect([await wait(5 * HOUR), asked(pull)]).toEqual([[], ["bob", "cy", "bob"]]);
  });

  it("stops following a pull request that GitHub has deleted", async () => {
    const { open, wait, repository, github } = await scene({ config: `${ONE}remindAfterWorkingDays: 1` });
    const spam = await open();
    repository.state.pulls.delete(spam.number);
    await wait(2 * DAY);
    const before = github.calls.length;
    await wait(HOUR);
    expect(github.calls.slice(before).filter(({ body }) => body.variables?.number === spam.number)).toEqual([]);
  });

  it("chases nobody while it is the author's turn", async () => {
    const { open, wait, asked } = await scene({ config: `${BEST}remindAfterWorkingDays: 1` });
    const pull = await open();
    pull.review("bob", "changes_requested");
    expect(await wait(2 * DAY)).toEqual([]);
    expect(asked(pull)).toEqual(["bob", "cy"]);
    pull.push({ files: ["api/a.ts"] });
    expect(await wait(HOUR)).toEqual([]);
    expect(await wait(DAY)).toContain("cy");
  });

  it("is handed on if bob goes away for a month, and ana is told that his change request still blocks", async () => {
    const { open, say, wait, asked, mentions, repository } = await scene();
    repository.protect({ approvals: 1 });
    const pull = await open();
    pull.review("bob", "changes_requested");
    await wait(HOUR);
    pull.push({ files: ["api/a.ts"] });
    await wait(5 * HOUR);
    expect(pull.requested).toEqual(["bob"]);
    await say(pull, "bob", `${GO} away until 1 July`);
    const mentioned = [...mentions(), ...(await wait(HOUR))];
    expect([pull.requested, asked(pull)]).toEqual([["cy"], ["bob", "bob", "cy"]]);
    expect(saidOn(pull)).toMatch(/bob.*(block|dismiss)/i);
    expect([[], ["ana"]]).toContainEqual(mentioned);
  });
});

describe("a comment", () => {
  it("from a passer-by on the draft is no review", async () => {
    const { open, settle } = await scene();
    const pull = await open({ draft: true });
    pull.inlineComment("fay", "A typo.");
    await settle();
    pull.ready();
    await settle();
    expect(people(pull)).toHaveLength(1);
  });

  it.each([0, 1])("that clears a whole team's request leaves a member to review, with count: %i", async (count) => {
    const { open, wait, asked, owner } = await scene({
      config: `${BEST}count: ${count}\nrules: [{ paths: [api/], reviewers: [ORG/data], requestTeams: true }]`,
      teams: { data: { members: ["dee", "fay"] } },
    });
    const pulls = [await open(), await open()];
    pulls[0].inlineComment("fay", "A typo.");
    pulls[1].review("fay");
    await wait(HOUR);
    expect(pulls.map(asked)).toEqual([[`${owner}/data`, "fay"], [`${owner}/data`]]);
  });

  it.each([
    ["in the conversation", (pull) => pull.comment("bob", "I will look later.")],
    ["as a review", (pull) => pull.review("bob", "commented", "I will look later.")],
  ])("%s restarts the wait, and does not end it", async (_, comment) => {
    const { open, wait } = await scene({ config: `${ONE}remindAfterWorkingDays: 1` });
    const pull = await open();
    expect(await wait(20 * HOUR)).toEqual([]);
    comment(pull);
    expect(await wait(20 * HOUR)).toEqual([]);
    expect(await wait(6 * HOUR)).toEqual(["bob"]);
  });

  it.each([
    ["", () => {}],
    [", even if he was requested again", (pull) => pull.request("bob")],
  ])("does not keep bob from declining, which also frees his load%s", async (_, afterwards) => {
    const { open, say, settle } = await scene({ config: `${ONE}limits: { people: { bob: 1 } }` });
    const pull = await open();
    pull.inlineComment("bob", "Why is this here?");
    await settle();
    afterwards(pull);
    await settle();
    const { reactions } = await say(pull, "bob", `${GO} decline`);
    expect([reactions, pull.requested]).toEqual([["+1"], ["cy"]]);
    expect((await open()).requested).toEqual(["bob"]);
  });
});

describe("a person's choice who cannot answer", () => {
  const choices = [
    ["ana's choice", {}, { reviewers: ["dee"] }],
    ["the only code owner", { CODEOWNERS: "* @dee" }, {}],
  ];

  it.each(choices)("stays requested if %s is away for two weeks, and the comment says so", async (_, files, fields) => {
    const config = `${ONE}absences: [{ who: dee, until: 2026-06-15 }]`;
    const { open, wait, asked } = await scene({ config, files });
    const pull = await open(fields);
    await wait(HOUR);
    expect(pull.requested).toContain("dee");
    expect(asked(pull).length).toBeLessThanOrEqual(1);
    expect(saidOn(pull)).toMatch(/dee.*(away|not available)/);
  });

  it.each(choices)("is replaced if %s has left, and the comment says so", async (_, files, fields) => {
    const { open, wait, asked, organisation } = await scene({ files });
    const pull = await open(fields);
    expect(pull.requested).toEqual(["dee"]);
    organisation.removeMember("dee");
    await wait(HOUR);
    await wait(HOUR);
    expect(asked(pull)).toEqual(["bob"]);
    expect(saidOn(pull)).toMatch(/dee.*(left|access|no longer)/);
  });
});

it("asks no substitute for its pick if someone who reviewed unasked makes up the count", async () => {
  const { open, say, wait, asked } = await scene({ config: BEST });
  const pull = await open();
  pull.review("fay");
  await say(pull, "bob", `${GO} away for 2 weeks`);
  await wait(HOUR);
  expect([pull.requested, asked(pull)]).toEqual([["cy"], ["bob", "cy"]]);
});

describe("a short absence", () => {
  it("over the weekend stops new requests, and moves none of bob's nine", async () => {
    const { open, openMany, say, wait, clock } = await scene();
    clock.now = FRIDAY;
    const pulls = await openMany(9);
    expect((await say(pulls[0], "bob", `${GO} away from saturday until sunday`)).reactions).toEqual(["+1"]);
    await wait(DAY);
    expect((await open()).requested).toEqual(["cy"]);
    await wait(2 * DAY);
    expect(pulls.map(({ requested }) => requested)).toEqual(times(9, () => ["bob"]));
  });

  it("of all but one person, for a day, gives that person nothing", async () => {
    const offsite = ["bob", "cy", "dee"].map((who) => `{ who: ${who}, from: 2026-06-02, until: 2026-06-02 }`);
    const { openMany, wait, asked } = await scene({ config: `${BEST}absences: [${offsite}]` });
    const pulls = await openMany(3);
    await wait(DAY);
    await wait(DAY);
    expect(pulls.map(asked)).toEqual(times(3, () => ["bob", "cy"]));
  });
});

describe("days away", () => {
  it("are not working days, so nobody is reminded on the first morning back", async () => {
    const holidays = WRITERS.map((who) => `{ who: ${who}, from: 2026-06-02, until: 2026-06-05 }`);
    const { open, wait } = await scene({ config: `${ONE}remindAfterWorkingDays: 2\nabsences: [${holidays}]` });
    const pull = await open();
    expect(await wait(7 * DAY)).toEqual([]);
    expect(pull.requested).toEqual(["bob"]);
    expect(await wait(DAY + HOUR)).toEqual(["bob"]);
  });

  it("are days in that person's own time zone", async () => {
    const { open, wait, clock } = await scene({
      config: `${ONE}pool: [bob]
people: { bob: { timezone: Pacific/Auckland } }
absences: [{ who: bob, from: 2026-06-02, until: 2026-06-02 }]`,
    });
    // In Auckland, this is 10:00 on the day of the absence.
    clock.now = Date.parse("2026-06-01T22:00:00Z");
    const pull = await open();
    expect(pull.requested).toEqual([]);
    await wait(DAY);
    expect(pull.requested).toEqual(["bob"]);
  });
});

describe("a team that loses access", () => {
  const settings = { people: ["ana", "dee"], teams: { api: { members: ["bob", "cy"] } } };

  it("for a minute has none of its requests moved", async () => {
    const { openMany, settle, wait, asked, organisation, repository } = await scene(settings);
    const pulls = await openMany(3);
    organisation.team("api").revoke(repository.fullName);
    await settle();
    organisation.team("api").grant(repository.fullName, "write");
    await wait(HOUR);
    expect(pulls.map((pull) => [pull.requested, asked(pull)])).toEqual(times(3, () => [["bob"], ["bob"]]));
  });

  it("for good has them moved, five a day to one person and newest first", async () => {
    const { openMany, open, wait, asked, organisation, repository } = await scene(settings);
    const pulls = [await open(), await open(), ...(await openMany(5))];
    const moved = () => pulls.map((pull) => asked(pull).includes("dee"));
    organisation.team("api").revoke(repository.fullName);
    await wait(HOUR);
    await wait(HOUR);
    expect(moved()).toEqual([false, false, true, true, true, true, true]);
    await wait(DAY + HOUR);
    expect(moved()).toEqual(times(7, () => true));
  });
});

describe("another bot", () => {
  it("does not wake idle pull requests by labelling them, though a person does by pushing", async () => {
    const { openMany, wait, asked, clock, repository } = await scene();
    const pulls = await openMany(3);
    clock.now += 200 * DAY;
    repository.push({ by: "ana", files: { [CONFIG]: `${ONE}rules: [{ paths: [api/], reviewers: [fay] }]` } });
    for (const pull of pulls) pull.label("stale", "stale[bot]").comment("stale[bot]", "This is stale.");
    expect(await wait(HOUR)).toEqual([]);
    expect(pulls.map(asked)).toEqual(times(3, () => ["bob"]));
    pulls[0].push({ files: ["api/a.ts"] });
    await wait(HOUR);
    expect(pulls.map(asked)).toEqual([["bob", "fay"], ["bob"], ["bob"]]);
  });

  it.each(["decline", "away"])("causes one replacement by requesting bob on each push after his %s", async (word) => {
    const { open, say, settle, wait, asked } = await scene();
    const pull = await open();
    await say(pull, "bob", `${GO} ${word}`);
    for (const _ of [1, 2, 3]) {
      pull.push({ files: ["api/a.ts"] }).request("bob", "assign[bot]");
      await settle();
    }
    await wait(HOUR);
    expect(asked(pull)).toEqual(["bob", "cy"]);
  });
});

describe("after a weekend", () => {
  it("in which the app was down, Friday's pull requests get their reviewer", async () => {
    const { open, openMany, wait, github, clock } = await scene();
    const draft = await open({ draft: true });
    clock.now = FRIDAY;
    github.webhooks.drop({ rate: 1 });
    const pulls = [...(await openMany(2)), draft.ready()];
    github.webhooks.clear();
    expect(pulls.flatMap(people)).toEqual([]);
    await wait(3 * DAY);
    expect(pulls.map(people)).toEqual(times(3, () => ["bob"]));
  });

  it("in which the app was down, a decline does not replace someone who has reviewed since", async () => {
    const { open, wait, asked, github, clock } = await scene();
    const pull = await open();
    github.webhooks.hold();
    const comment = pull.comment("bob", `${GO} decline`);
    clock.now += HOUR;
    pull.review("bob", "changes_requested");
    github.webhooks.release();
    expect([await wait(HOUR), comment.reactions, asked(pull)]).toEqual([[], ["+1"], ["bob"]]);
  });

  it("in which the config was broken, Friday's pull requests get their reviewer", async () => {
    const { openMany, wait, repository, clock } = await scene({ config: "count: [" });
    clock.now = FRIDAY;
    const pulls = await openMany(2);
    await wait(3 * DAY);
    expect(pulls.flatMap(people)).toEqual([]);
    repository.push({ by: "ana", files: { [CONFIG]: ONE } });
    await wait(30 * MINUTE);
    expect(pulls.map(people)).toEqual(times(2, () => ["bob"]));
  });
});

it("asks 30 teams five at a time as approvals arrive, and says in one line how many remain", async () => {
  const slugs = times(30, (position) => `team${position + 10}`);
  const { open, settle, asked } = await scene({
    config: `${ONE}maxReviewers: 5`,
    teams: Object.fromEntries(slugs.map((slug) => [slug, { members: [`${slug}-owner`] }])),
    files: { CODEOWNERS: slugs.map((slug) => `/${slug}/ @ORG/${slug}`).join("\n") },
  });
  const pull = await open({ files: slugs.map((slug) => `${slug}/a.ts`) });
  expect(people(pull)).toHaveLength(5);
  expect(saidOn(pull)).toMatch(/\b25\b/);
  expect(saidOn(pull).split("\n").filter(Boolean).length).toBeLessThan(15);
  for (const remaining of [5, 5, 5, 5, 5, 0]) {
    for (const login of people(pull)) pull.review(login);
    await settle();
    expect(people(pull)).toHaveLength(remaining);
  }
  expect(asked(pull).toSorted()).toEqual(slugs.map((slug) => `${slug}-owner`));
});

it("spreads the pull requests that target an integration branch, which are no stack", async () => {
  const eight = [...WRITERS, "gus", "hal", "ivy"];
  const history = eight.flatMap((login) => changes(["api/a.ts"], { [login]: 3 }, { author: "kim" }).slice(0, 3));
  const { open, openMany } = await scene({ config: "", people: eight, history });
  await open({ head: "next" });
  const pulls = await openMany(24, (position) => ({ author: eight[position % 8], base: "next" }));
  const requests = pulls.flatMap(people);
  expect(requests).toHaveLength(48);
  expect(Math.max(...eight.map((login) => requests.filter((one) => one === login).length))).toBeLessThanOrEqual(12);
});

it("withdraws its own unanswered request when a retarget takes the rule's file away, but not a person's", async () => {
  const { open, settle, repository } = await scene({ config: `${ONE}rules: [{ paths: [db/], reviewers: [fay] }]` });
  repository.push({ branch: "next", files: ["db/1.sql"] });
  const files = ["api/a.ts", "db/1.sql"];
  const pulls = [await open({ files }), await open({ files, reviewers: ["fay"] })];
  expect(pulls.map(people)).toEqual([["fay"], ["fay"]]);
  for (const pull of pulls) pull.retarget("next", { files: ["api/a.ts"] });
  await settle();
  expect(pulls.map(people)).toEqual([["bob"], ["fay"]]);
});

it("picks no member of a team that it requested itself, when the team's rule stops applying or is deleted", async () => {
  const { open, wait, repository } = await scene({
    config: `${ONE}rules: [{ labels: [db], reviewers: ["@ORG/Data"], requestTeams: true }]`,
    teams: { data: { members: ["fay"] } },
  });
  const pulls = [await open({ labels: ["db"] }), await open({ labels: ["db"] })];
  pulls[0].unlabel("db");
  await wait(MINUTE);
  expect(pulls.map(people)).toEqual([["bob"], []]);
  repository.push({ by: "ana", files: { [CONFIG]: ONE } });
  await wait(HOUR);
  expect(pulls.map(people)).toEqual([["bob"], []]);
});

describe("when everybody with history declines", () => {
  const declineAll = async ({ open, settle }) => {
    const pull = await open();
    for (const login of ["bob", "cy", "dee", "fay"]) {
      pull.removeOwnRequest(login);
      await settle();
    }
    return pull;
  };

  it("one of the 30 writers with no history is asked", async () => {
    const pull = await declineAll(await scene({ people: [...WRITERS, ...times(30, (number) => `writer${number}`)] }));
    expect(pull.requested).toEqual([expect.stringMatching(/^writer/)]);
  });

  it("a writer is asked though someone with history has a limit of 0", async () => {
    const config = `${ONE}limits: { people: { cy: 0, dee: 0, fay: 0 } }`;
    const { open, say } = await scene({ config, people: [...WRITERS, "gus"] });
    const pull = await open();
    await say(pull, "bob", `${GO} decline`);
    expect(pull.requested).toEqual(["gus"]);
  });

  it("and nobody else can be asked, ana is told once", async () => {
    const stage = await scene();
    const pull = await declineAll(stage);
    expect([pull.requested, await stage.wait(HOUR), await stage.wait(DAY)]).toEqual([[], ["ana"], []]);
    expect(saidOn(pull)).toMatch(/nobody/i);
  });
});

describe("pull requests that wait on limits", () => {
  it("do not all go to whoever comes free while it is their author's turn", async () => {
    const { open, openMany, settle } = await scene({ config: `${BEST}pool: [bob, cy]\nlimits: { people: { cy: 1 } }` });
    const [first, pulls] = [await open(), await openMany(3)];
    for (const pull of pulls) pull.review("bob", "changes_requested");
    await settle();
    first.review("cy");
    await settle();
    expect(pulls.map(people)).toEqual([[], [], []]);
    for (const pull of pulls) {
      pull.push({ files: ["api/a.ts"] });
      await settle();
    }
    expect(pulls.map(people)).toEqual([["cy"], [], []]);
  });

  it.each([
    [
      "has no limit",
      "pool: [bob, cy]\nlimits: { people: { cy: 0 } }\nabsences: [{ who: bob, until: 2026-06-01 }]",
      false,
    ],
    ["is below their limit", "pool: [bob, cy]\nlimits: { default: 9, people: { cy: 0 } }", true],
  ])("give someone who %s five a day, though another is at theirs", async (_, config, isDown) => {
    const { openMany, wait, github } = await scene({ config: ONE + config });
    if (isDown) github.webhooks.drop({ rate: 1 });
    const pulls = await openMany(7);
    github.webhooks.clear();
    await wait(DAY);
    await wait(HOUR);
    expect(pulls.flatMap(people)).toEqual(times(5, () => "bob"));
  });
});

describe("a learner", () => {
  // Only bob knows the file, so a learner joins.
  const history = [...changes(["api/a.ts"], { bob: 12 }), ...changes(["web/a.ts"], { cy: 12, dee: 8, fay: 6 })];
  const config = `${ONE}learner: true\n`;

  it("joins on top of the approvals that the branch's rules demand", async () => {
    const { open } = await scene({ config, history, before: (repository) => repository.protect({ approvals: 2 }) });
    expect((await open()).requested).toEqual(["bob", "cy", "dee"]);
  });

  it("does not fill the count when a rule raises it, or when a person's choice steps down", async () => {
    const { open, settle } = await scene({ config: `${config}rules: [{ labels: [risk], count: 2 }]`, history });
    const [raised, deserted] = [await open(), await open({ labels: ["risk"], reviewers: ["fay"] })];
    expect([raised.requested.length, deserted.requested.length]).toEqual([2, 3]);
    raised.label("risk");
    deserted.removeOwnRequest("fay");
    await settle();
    expect([raised.requested.length, deserted.requested.length]).toEqual([3, 3]);
  });

  it("is waited for once a rule needs them", async () => {
    const rule = "remindAfterWorkingDays: 1\nrules: [{ labels: [web], reviewers: [cy] }]";
    const { open, wait, asked } = await scene({ config: config + rule, history });
    const pull = await open();
    pull.label("web").review("bob");
    expect([await wait(2 * DAY), asked(pull)]).toEqual([["cy"], ["bob", "cy"]]);
  });
});

describe("the waiting page", () => {
  it("counts an old draft's wait from when it was marked ready", async () => {
    const { open, wait, waiting, clock } = await scene({ config: `${ONE}pool: [ana]` });
    const draft = await open({ title: "Old draft", draft: true });
    clock.now += 37 * DAY;
    await open({ title: "Three days" });
    await wait(3 * DAY);
    draft.ready();
    await wait(MINUTE);
    const rows = await waiting();
    expect(rows).toEqual([expect.stringMatching(/Three days.*3 days/), expect.stringMatching(/Old draft.*minute/)]);
  });

  it("lists a pull request that has one comment-only review and no request", async () => {
    const { open, wait, waiting } = await scene();
    const pull = await open({ title: "Only a comment" });
    pull.review("bob", "commented", "Hm.");
    await wait(3 * DAY);
    expect(await waiting()).toEqual([expect.stringContaining("Only a comment")]);
  });
});
