import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareWaits, summariseOutcomes } from "../../src/backtest/outcomes.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { CONFIG, useScenes } from "../bot/scene.js";
import { readSection } from "./visitor.js";

const outcome = (waited: number, reviewed = true, followed = null) => ({
  waited,
  reviewed,
  stillWaiting: !reviewed,
  followed,
});

describe("the wait for a first review", () => {
  it("counts a pull request without a review in the wait, and not as a miss", () => {
    const summary = summariseOutcomes([
      ...[outcome(10, true, true), outcome(30, true, false), outcome(50)],
      ...[outcome(60, false, false), outcome(60, false)],
    ]);
    expect(summary).toMatchObject({ pulls: 5, stillWaiting: 2, medianWait: { value: 50 }, named: 2, followed: 1 });
    expect(summariseOutcomes([outcome(1), outcome(9, false), outcome(9, false)]).medianWait.value).toBe(Infinity);
    expect(summariseOutcomes([]).pulls).toBe(0);
  });

  const draws = fc.sample(fc.noBias(fc.integer({ min: 1, max: 99_999 })), { seed: 5, numRuns: 60_000 });
  const random = () => draws.pop()! / 100_000;
  /** Waits with a long tail, in days, of pull requests opened over the last `days`. */
  const period = (pulls: number, days: number, median = 1) =>
    summariseOutcomes(
      Array.from({ length: pulls }, () => {
        const [wait, age] = [median * (1 / random() - 1), days * random()];
        return outcome(Math.min(wait, age), wait <= age);
      }),
    );
  const shareOf = (trial: () => boolean) => Array.from({ length: 100 }, trial).filter(Boolean).length / 100;

  it("has the true median in its interval, even in a period of a few days", () => {
    const covered = shareOf(() => {
      const { low, high } = period(40, 4).medianWait;
      return low <= 1 && 1 <= high;
    });
    expect(covered).toBeGreaterThanOrEqual(0.9);
  });

  it("claims a change only where there is one", () => {
    const before = period(600, 365);
    expect(shareOf(() => compareWaits(before, period(50, 4)) !== "unclear")).toBeLessThanOrEqual(0.05);
    expect(shareOf(() => compareWaits(before, period(50, 30, 0.1)) === "shorter")).toBeGreaterThan(0.9);
    expect(shareOf(() => compareWaits(before, period(50, 90, 10)) === "longer")).toBeGreaterThan(0.9);
  });
});

describe("the repository's page", () => {
  const scene = useScenes({ app: { pages: createDashboard } });
  const read = async (world) =>
    (await readSection(world, `/repos/${world.repository.fullName}`, "Before and after installing")).text;

  it("counts what is still waiting, skipped pull requests included, as it did before installing", async () => {
    const world = await scene({ config: "skip: { labels: [wip] }" });
    const quick = await world.open();
    await world.open({ labels: ["wip"] });
    await world.open();
    quick.review("bob");
    await world.settle();
    world.clock.now += 2 * DAY;
    expect(await read(world)).toMatch(
      /any change in the wait is too small to tell.*Request mode.*1 of 32 still waiting.*over 2 days/,
    );
  });

  it("does not credit shadow mode with a review that the bot really requested", async () => {
    const world = await scene({ config: "mode: shadow\ncount: 1" });
    const pull = await world.open();
    world.repository.push({ by: "ana", files: { [CONFIG]: "count: 1" } });
    await world.settle();
    pull.comment("ana", "/reviewgraph request");
    await world.settle();
    expect(world.pinged(pull)).toEqual(["bob"]);
    pull.review("bob");
    await world.settle();
    expect(await read(world)).toMatch(/Shadow modewhom the bot would have asked0 of 1None to judge/);
  });

  it.each([
    ["one requested by hand", "count: 1", { reviewers: ["bob"] }, {}],
    ["two requested by hand", "count: 2", { reviewers: ["bob", "fay"] }, {}],
    ["a code owner", "count: 2", {}, { CODEOWNERS: "* @bob" }],
  ])("credits shadow mode with its first choice, beside %s", async (_case, count, fields, files) => {
    const world = await scene({ config: `mode: shadow\n${count}`, files });
    for (const reviewer of ["bob", "fay"]) {
      const pull = await world.open(fields);
      world.clock.now += HOUR;
      pull.review(reviewer);
      pull.merge();
      await world.settle();
    }
    expect(await read(world)).toMatch(/Shadow mode.*50% 1 of 2/);
    await world.services.database.sql("update decisions set decision = decision::jsonb - 'unconstrainedPicks'");
    expect(await read(world)).toMatch(/Shadow mode.*50% 1 of 2/);
  });
});
