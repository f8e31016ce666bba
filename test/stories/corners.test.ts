// Situations that random stories meet too seldom to guard. ana is the author, and the bot picks in the order of `WRITERS`.

import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { type StandIn, startStandIn } from "../../stand-in/index.js";
import { START } from "../support/rig.js";
import { EngineDriver } from "./engine-driver.js";
import { WRITERS } from "./generate.js";
import { Stage } from "./stage.js";

const clock = { now: START };
let github: StandIn;
let organisations = 0;
beforeAll(async () => {
  github = await startStandIn({ clock: () => clock.now });
});
afterAll(() => github.close());

async function open({ settings = {}, branch = {}, files = ["api/a.ts"] } = {}) {
  clock.now = START;
  const story = {
    isPrivate: true,
    settings: { mode: "request", count: 1, ranker: "most-active", pool: WRITERS, ...settings },
    branch: { approvals: 0, codeOwners: false, lastPush: false, dismissStale: false, dataApprovals: 0, ...branch },
  };
  const stage = new Stage(story, github, clock, `acme${++organisations}`);
  const driver = new EngineDriver(stage);
  clock.now += MINUTE;
  const pull = stage.repository.openPull({ author: "ana", files });
  stage.pulls.push(pull);
  /** Lets the bot see what has happened, and again after some time. Returns whom it notified. */
  const after = async (time = MINUTE) => {
    github.notifications.length = 0;
    await driver.sweep();
    clock.now += time;
    await driver.sweep();
    clock.now += MINUTE;
    return github.notifications.map(({ kind, to }) => (kind === "mention" ? `@${to}` : to));
  };
  await after();
  return { pull, after, comment: () => pull.appComments.map(({ body }) => body).join("\n") };
}

describe("the rule that the last push needs an approval", () => {
  const branch = { approvals: 1, lastPush: true };

  it("asks the latest approver again, however many have approved, and once only", async () => {
    const { pull, after } = await open({ branch });
    pull.review("bob");
    await after();
    pull.review("cy");
    pull.push();
    expect(await after(5 * HOUR)).toEqual(["cy"]);
    pull.inlineComment("cy", "A typo.");
    expect(await after(5 * HOUR)).toEqual([]);
  });

  it("asks someone else if that approver steps down", async () => {
    const { pull, after } = await open({ branch });
    pull.review("bob");
    pull.push({ by: "formatter[bot]" });
    expect(await after(5 * HOUR)).toEqual(["bob"]);
    pull.removeOwnRequest("bob");
    expect(await after()).toEqual(["cy"]);
  });
});

describe("a team that must give two approvals", () => {
  const team = { branch: { approvals: 1, dataApprovals: 2 }, files: ["db/1.sql"] };

  it("gets its second reviewer when an approval makes room", async () => {
    const { pull, after } = await open({ ...team, settings: { maxReviewers: 1 } });
    pull.review("dee");
    expect(await after()).toEqual(["fay"]);
  });

  it("is said to lack one, if it has nobody more", async () => {
    const { pull, comment } = await open({ ...team, settings: { pool: WRITERS.filter((who) => who !== "fay") } });
    expect(pull.requested).toContain("dee");
    expect(comment()).toContain("Nobody can be asked for the team `data`");
  });
});

describe("the end of the author's turn", () => {
  const endings = {
    "the change request is dismissed": (pull) => pull.reviews[0].dismiss(),
    "its reviewer approves after all": (pull) => pull.review("bob"),
    "an old commit is pushed": (pull) => pull.push({ committedAt: START + HOUR }),
  };

  it.each(Object.keys(endings))("starts the other reviewer's wait afresh when %s", async (ending) => {
    const { pull, after } = await open({ settings: { count: 2, remindAfterWorkingDays: 1 } });
    pull.review("bob", "changes_requested");
    await after(2 * DAY);
    endings[ending](pull);
    expect(await after(HOUR)).toEqual([]);
    expect(await after(DAY)).toContain("@cy");
  });
});

it("requests a reviewer again though a bot keeps updating the branch", async () => {
  const { pull, after } = await open();
  pull.review("bob", "changes_requested");
  pull.push();
  await after(3 * HOUR);
  pull.updateBranch("updater[bot]");
  expect(await after(2 * HOUR)).toEqual(["bob"]);
});

it("tells the author when someone whom it never picked leaves a change request behind", async () => {
  const { pull, after } = await open();
  pull.review("cy", "changes_requested");
  pull.push();
  expect(await after(5 * HOUR)).toEqual(["cy"]);
  pull.removeOwnRequest("cy");
  expect(await after()).toEqual(["@ana"]);
});
