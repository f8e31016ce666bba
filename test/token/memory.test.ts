// What the Action knows of its past, with only GitHub and a cache that may be lost to go by.
import { inflateRawSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readmeWorkflows } from "../../scripts/smoke/workflows.js";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { RELEASED_COMMENT } from "./released-comment.js";
import { botComments, CONFIG, changes, commentEvent, pullEvent, WRITERS } from "./scene.js";
import { startTimeline } from "./timeline.js";

const ONE = "count: 1\nspreadLoad: 0\n";
const REMINDS = `${ONE}remindAfterWorkingDays: 1\n`;
const WORKFLOW = ".github/workflows/reviewgraph.yml";
const ANY_WORKFLOW = "github-actions[bot]";
const times = (count, make) => Array.from({ length: count }, make);
const logIn = ({ body }) => inflateRawSync(Buffer.from(/<!-- log (\S+) -->/.exec(body)[1], "base64")).toString();

describe("requests that it did not record", () => {
  it.each(["", "comment: false"])(
    "leave old pull requests alone after a move from another Action: %j",
    async (more) => {
      const files = { [WORKFLOW]: "on: pull_request\njobs: { assign: { steps: [{ uses: other/auto-assign@v2 }] } }" };
      const config = `remindAfterWorkingDays: 1\nreplaceAfterWorkingDays: 2\nrules: [{ reviewers: [dee] }]\n${more}`;
      const { repository, open, pass, days, writes } = await startTimeline({ isInstalled: false, files, config });
      times(3, () => open().request("fay", ANY_WORKFLOW));
      pass(DAY);
      repository.push({ files: readmeWorkflows() });
      await days(3);
      expect(writes()).toBe(0);
    },
  );

  it("are somebody's choice, which is reminded but never replaced", async () => {
    const { open, run, days, pinged, mentioned } = await startTimeline({
      config: `${REMINDS}replaceAfterWorkingDays: 2`,
    });
    const pull = open().request("fay", ANY_WORKFLOW);
    await run(pullEvent(pull));
    await days(4);
    expect([pinged(pull), mentioned(pull), pull.requested]).toEqual([["fay"], ["fay"], ["fay"]]);
  });
});

describe("a pull request whose reviewers people chose", () => {
  it("gets no comment, and later a rule's reviewer and a request after changes", async () => {
    const config = `${ONE}rules: [{ labels: [db], reviewers: [dee] }]`;
    const { opened, run, pass, schedule, pinged } = await startTimeline({ config });
    const pull = await opened({ reviewers: ["fay"] });
    pull.review("fay", "changes_requested");
    pass(HOUR);
    pull.push();
    pass(5 * HOUR);
    await schedule();
    expect([pinged(pull), pull.comments]).toEqual([["fay", "fay"], []]);
    await run(pullEvent(pull.label("db"), "labeled"));
    expect(pull.requested).toEqual(["fay", "dee"]);
  });

  it("does not get back, or a substitute for, a reviewer whom the author removed", async () => {
    const config = `${ONE}rules: [{ labels: [db], reviewers: [dee] }]`;
    const { opened, run, pass, days, pinged } = await startTimeline({ config });
    const pull = await opened({ reviewers: ["bob"] });
    pass(MINUTE);
    await run(pullEvent(pull.removeRequest("bob", "ana"), "review_request_removed"));
    await run(pullEvent(pull.convertToDraft().ready(), "ready_for_review"));
    expect(pull.requested).toEqual([]);
    await run(pullEvent(pull.label("db"), "labeled"));
    await days(2);
    expect(pinged(pull)).toEqual(["bob", "dee"]);
  });
});

describe("the schedule", () => {
  it("finds a fork that has waited for weeks behind many drafts, but none that is abandoned or too old", async () => {
    const { github, repository, open, pass, schedule } = await startTimeline({ isInstalled: false });
    const before = open();
    pass(HOUR);
    const installation = open({ files: readmeWorkflows() });
    pass(HOUR);
    const beforeMerge = open();
    pass(HOUR);
    installation.merge();
    pass(HOUR);
    const abandoned = open({ author: "stranger", fork: true });
    pass(10 * DAY);
    for (const pull of [before, beforeMerge]) pull.comment("ana", "Still wanted.");
    const waiting = open({ author: "stranger", fork: true });
    pass(55 * DAY);
    repository.push({ files: { [WORKFLOW]: `${readmeWorkflows()[WORKFLOW]}\n# Edited.` } });
    times(120, () => open({ draft: true }));
    expect(await schedule()).toContain("Looked at 1 of");
    expect([before, beforeMerge, abandoned, waiting].map(({ requested }) => requested.length)).toEqual([0, 0, 0, 2]);
    expect(github.calls.length).toBeLessThan(40);
  });

  it("makes no call for pull requests with nothing due, and still finds the reminder", async () => {
    const { github, open, pass, schedule, mentioned } = await startTimeline({ config: REMINDS });
    const pulls = times(6, () => open());
    await schedule();
    github.calls.length = 0;
    expect(await schedule()).toContain("Looked at 0 of 6");
    expect(github.calls.length).toBeLessThan(10);
    for (const pull of pulls.slice(1)) pull.review(pull.requested[0]);
    await schedule();
    pass(2 * DAY);
    expect(await schedule()).toContain("Looked at 1 of 6");
    expect(mentioned(pulls[0])).toEqual(pulls[0].requested);
  });

  it("gives scarce reviewers to an urgent pull request, then to people's, newest first", async () => {
    const config = `${ONE}pool: [bob]\nlimits: { default: 1 }\nurgent: { labels: [hotfix] }`;
    const { github, open, pass, schedule } = await startTimeline({ config });
    const next = (fields) => {
      pass(MINUTE);
      return open(fields);
    };
    const [urgent, older, newer, byBot] = [{ labels: ["hotfix"] }, {}, {}, { author: "dependabot[bot]" }].map(next);
    for (const pull of [urgent, newer, older, byBot]) {
      await schedule();
      expect(github.notifications.at(-1).number).toBe(pull.number);
      pull.review("bob");
    }
  });

  it("hands one person five extra requests a day, also across runs and with no cache", async () => {
    const scene = await startTimeline({ config: `${ONE}pool: [bob, cy]\npeople: { cy: { share: 0.1 } }` });
    const { repository, opened, run, pass, schedule, loseCache } = scene;
    const pulls = [];
    for (let count = 0; count < 7; count++) pulls.push(await opened());
    const cys = () => pulls.map(({ requested }) => requested.includes("cy"));
    pass(HOUR);
    repository.push({ files: { [CONFIG]: `${ONE}pool: [bob, cy]\nabsences: [{ who: bob }]` } });
    for (const pull of pulls.slice(0, 2)) await run(pullEvent(pull, "edited"));
    for (const _ of [1, 2]) {
      await schedule();
      expect(cys()).toEqual([true, true, false, false, true, true, true]);
      loseCache();
    }
    pass(DAY);
    await schedule();
    expect(cys()).not.toContain(false);
  });

  it("alone hands over the review of someone who lost a team's access", async () => {
    const teams = { developers: { members: WRITERS } };
    const { github, repository, opened, run, schedule } = await startTimeline({ config: ONE, people: [], teams });
    const pull = await opened();
    repository.state.owner.teams[0].members.delete(github.user("bob").state);
    await run(pullEvent(pull.push(), "synchronize"));
    expect(pull.requested).toEqual(["bob"]);
    await schedule();
    expect(pull.requested).toEqual(["cy"]);
  });
});

it("counts a review towards a limit only while it is awaited", async () => {
  const { opened } = await startTimeline({ config: `${ONE}limits: { default: 1 }` });
  (await opened({ reviewers: ["bob", "fay"] })).review("fay");
  expect((await opened()).requested).toEqual(["bob"]);
  expect((await opened()).requested).toEqual([expect.not.stringMatching("bob")]);
});

it("waits from the push, and not from the commit, before it requests someone again", async () => {
  const { opened, run, pass, schedule, pinged } = await startTimeline({ config: ONE });
  const pull = await opened();
  pull.review("bob", "changes_requested");
  pass(10 * HOUR);
  await run(pullEvent(pull.push({ committedAt: Date.now() - 9 * HOUR }), "synchronize"));
  pass(3 * HOUR);
  await run(pullEvent(pull.updateBranch(), "synchronize"));
  await schedule();
  expect(pinged(pull)).toEqual(["bob"]);
  pass(HOUR);
  await schedule();
  expect([pinged(pull), logIn(botComments(pull)[0])]).toEqual([
    ["bob", "bob"],
    expect.stringContaining("request-again"),
  ]);
});

describe("runs that overlap or are cancelled", () => {
  const people = [...WRITERS, "gus", "hal"];
  const history = () => changes(["api/a.ts"], { bob: 12, cy: 11, dee: 10, fay: 9, gus: 8, hal: 7 });

  it("find two substitutes for two declines", async () => {
    const { github, opened, together, schedule, pinged } = await startTimeline({ people, history: history() });
    const pull = await opened();
    const first = pull.requested;
    const holds = first.map(() => github.faults.hold({ route: "requested_reviewers", method: "POST", when: "before" }));
    const runs = together(first.map((login) => commentEvent(pull.comment(login, "/reviewgraph decline"))));
    await Promise.all(holds.map(({ reached }) => reached));
    for (const { release } of holds) release();
    await runs;
    const second = pull.requested;
    expect(second.filter((login) => !first.includes(login))).toHaveLength(2);
    await schedule();
    expect([pull.requested, pinged(pull).length, botComments(pull).length]).toEqual([second, 4, 1]);
    for (const login of second) expect(botComments(pull)[0].body).toContain(`**\`${login}\`**`);
  });

  it("spread ten pull requests that open together as they would one after another", async () => {
    const { github, open, together } = await startTimeline({ people, history: history() });
    const pulls = times(10, () => open());
    const holds = pulls.map(() => github.faults.hold({ route: "requested_reviewers", method: "POST", when: "before" }));
    const runs = together(pulls.map((pull) => pullEvent(pull)));
    await Promise.all(holds.map(({ reached }) => reached));
    for (const { release } of holds) release();
    await runs;
    const asked = pulls.flatMap(({ requested }) => requested);
    expect(asked).toHaveLength(20);
    expect(Math.max(...people.map((login) => asked.filter((other) => other === login).length))).toBeLessThanOrEqual(6);
  });

  it("ask nobody more after a run that was cut off before its first comment", async () => {
    const { open, run, days, pinged, mentioned } = await startTimeline({ config: REMINDS });
    const pull = open().request("bob", ANY_WORKFLOW);
    await run(pullEvent(pull));
    await days(2);
    expect([pinged(pull), mentioned(pull)]).toEqual([["bob"], ["bob"]]);
  });

  it("keep one substitute when another run wrote over the record of it", async () => {
    const { opened, run, pass, pinged } = await startTimeline({ config: ONE });
    const pull = (await opened()).removeOwnRequest("bob");
    pass(MINUTE);
    await run(pullEvent(pull.request("fay", ANY_WORKFLOW), "review_request_removed"));
    expect(pinged(pull)).toEqual(["bob", "fay"]);
  });

  it("finish a replacement that was cut off after its request", async () => {
    const { github, opened, pass, schedule, loseCache, pinged } = await startTimeline({
      config: `${ONE}replaceAfterWorkingDays: 1`,
    });
    const pull = await opened();
    pass(2 * DAY);
    github.faults.fail({ route: "requested_reviewers", method: "DELETE", status: 403 });
    await schedule().catch(() => {});
    expect(pull.requested).toEqual(["bob", "cy"]);
    loseCache();
    await schedule();
    expect([pull.requested, pinged(pull)]).toEqual([["cy"], ["bob", "cy"]]);
    expect(botComments(pull)[0].body).toContain("**`cy`**");
  });
});

describe("deleted comments", () => {
  it.each([
    ["the bot's pick, with no cache", "", [], true],
    ["a person's choice", "", ["fay"], false],
    ["comment: false", "comment: false", [], false],
  ])("do not bring a reminder back: %s", async (_, more, reviewers, losesCache) => {
    const { opened, days, loseCache, mentioned } = await startTimeline({ config: REMINDS + more });
    const pull = await opened({ reviewers });
    await days(2);
    botComments(pull).at(-1).delete();
    if (losesCache) loseCache();
    await days(2);
    expect(mentioned(pull)).toEqual(pull.requested);
  });
});

describe("with comment: false", () => {
  it("rerolls, replaces a pick who steps down, and a silent one once, with no cache", async () => {
    const scene = await startTimeline({ config: `${ONE}comment: false\nreplaceAfterWorkingDays: 1` });
    const { opened, run, pass, days, loseCache, pinged } = scene;
    const pull = await opened();
    await run(commentEvent(pull.comment("ana", "/reviewgraph reroll")));
    pass(HOUR);
    await run(pullEvent(pull.removeOwnRequest("cy"), "review_request_removed"));
    for (const _ of [1, 2]) {
      await days(1);
      loseCache();
    }
    expect([pinged(pull), pull.requested]).toEqual([["bob", "cy", "dee", "fay"], ["fay"]]);
    expect(botComments(pull).filter(({ body }) => body.includes("Asked to review"))).toEqual([]);
  });
});

it("says once that nobody can take over from someone who is away, and keeps the reason from the public", async () => {
  const { repository, opened, days, writes, loseCache } = await startTimeline({ config: `${ONE}pool: [bob]` });
  const pull = await opened();
  repository.push({ files: { [CONFIG]: `${ONE}pool: [bob]\nabsences: [{ who: bob }]` } });
  await days(1);
  const before = writes();
  loseCache();
  await days(3);
  expect([writes(), pull.requested]).toEqual([before, ["bob"]]);
  expect(logIn(botComments(pull)[0])).toMatch(/^(?!.*away).*"isExtra":true.*"unavailable"/);
});

describe("after an upgrade from 4a08b15", () => {
  const released = (open) => {
    const pull = open().request(["bob", "cy"], ANY_WORKFLOW);
    pull.comment(ANY_WORKFLOW, RELEASED_COMMENT);
    return pull;
  };

  it("reads the picks and their reasons from its header", async () => {
    const { open, run } = await startTimeline();
    const pull = released(open);
    await run(pullEvent(pull.removeOwnRequest("cy"), "review_request_removed"));
    expect(botComments(pull).map(({ body }) => body)).toEqual([
      expect.stringMatching(/`bob`\*\* reviewed 12 of.*`dee`/s),
    ]);
    await run(commentEvent(pull.comment("ana", "/reviewgraph reroll")));
    expect(pull.requested).not.toContain("bob");
  });

  it("wakes no pull request that has been idle for two weeks, until a person touches it", async () => {
    const { open, pass, schedule, pinged } = await startTimeline();
    const [idle, chosen] = [released(open), open({ reviewers: ["bob", "cy"] })];
    const stall = (pull) => {
      pull.review("bob", "changes_requested");
      pass(MINUTE);
      return pull.push();
    };
    [idle, chosen].forEach(stall);
    pass(10 * DAY);
    const recent = stall(open({ reviewers: ["bob", "cy"] }));
    pass(5 * DAY);
    await schedule();
    expect([idle, chosen, recent].map((pull) => pinged(pull).length)).toEqual([2, 2, 3]);
    idle.comment("ana", "Ready again.");
    await schedule();
    expect(pinged(idle)).toHaveLength(3);
  });
});

it("stands down where the app has commented, but not for a person's copy of its comment", async () => {
  const { open, run, days, writes } = await startTimeline({ config: REMINDS });
  const body = "<!-- reviewgraph picks -->\nAsked to review: fay";
  const pull = open().request("fay", "reviewgraph[bot]");
  pull.comment("reviewgraph[bot]", body);
  expect(await run(pullEvent(pull))).toMatch(/app has commented there and looks after it/);
  await run(commentEvent(pull.comment("ana", "/reviewgraph request 1")));
  await days(2);
  expect(writes()).toBe(0);

  const copied = open();
  copied.comment("stranger", body);
  await run(pullEvent(copied));
  expect(copied.requested).toEqual(["bob"]);
});
