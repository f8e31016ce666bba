import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { DAY, MINUTE } from "../../src/history/time.js";
import { createBlendRanker } from "../../src/ranking/blend/blend-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { openings } from "../../src/training/openings.js";
import { selfTuningRanker } from "../../src/training/schedule.js";
import { Timeline } from "../../src/training/timeline.js";
import { teamHistory } from "./team.js";

/** With requests, later files and close times, as live. */
const liveHistory = (count, seed) =>
  teamHistory(count, seed).map((pull) => ({
    ...pull,
    laterFiles: pull.number % 5 === 0 ? ["api/later.ts"] : [],
    closedAt: pull.createdAt + 4 * DAY,
    requests: [{ by: pull.number % 2 ? "app[bot]" : "zed", reviewer: "bob", at: pull.createdAt + MINUTE }],
  }));

function expectSameRanking(actual, expected) {
  expect(actual.length).toBeGreaterThan(0);
  const scores = new Map(expected.map(({ login, score }) => [login, score]));
  expect(actual).toHaveLength(scores.size);
  for (const { login, score } of actual) expect(score).toBeCloseTo(scores.get(login), 9);
}

describe("the blend's ranking", () => {
  it("is the same whether or not the index holds the pull request, however late it is asked", () => {
    const choices = [fc.nat(1000), fc.integer({ min: 20, max: 59 }), fc.nat(9)] as const;
    fc.assert(
      fc.property(...choices, (seed, position, days) => {
        const history = liveHistory(60, seed);
        const at = history[position].createdAt + days * DAY + 1;
        const known = history.filter(({ createdAt }) => createdAt < at).map((pull) => pullAsOf(pull, at));
        const query = { pull: known[position], at, context: {} };
        const rankWith = (pulls) => createBlendRanker(new HistoryIndex(pulls)).rank(query);
        expectSameRanking(rankWith(known), rankWith(known.toSpliced(position, 1)));
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it("does not depend on the order of arrival, or on versions since replaced", () => {
    const [asked, ...history] = liveHistory(41, 1).toReversed();
    const query = { pull: pullAsOf(asked, asked.createdAt), at: asked.createdAt + 5 * DAY, context: {} };
    const expected = createBlendRanker(new HistoryIndex(history)).rank(query);
    const shuffled = fc.shuffledSubarray(history, { minLength: history.length });
    fc.assert(
      fc.property(shuffled, shuffled, (drafts, finals) => {
        const index = new HistoryIndex();
        const ranker = createBlendRanker(index);
        for (const pull of drafts) {
          index.upsert({ ...pull, files: ["other/x.md"], reviews: [{ by: "gone", at: pull.createdAt + 1 }] });
          if (pull.number % 10 === 0) ranker.rank(query);
        }
        for (const pull of finals) index.upsert(pull);
        expectSameRanking(ranker.rank(query), expected);
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it("owes nothing to the future, tuning included", () => {
    const replay = (pulls, create) => {
      const timeline = new Timeline(pulls);
      const ranker = create(timeline.index);
      return Array.from(openings(timeline, pulls, {}), (query) => ranker.rank(query));
    };
    const selfTuningBlend = (index) => selfTuningRanker("blend", index);
    const history = liveHistory(160, 1);
    const whole = replay(history, selfTuningBlend);
    expect(whole[99], "the tuned model is in use").not.toEqual(replay(history, createBlendRanker)[99]);
    fc.assert(
      fc.property(fc.integer({ min: 100, max: 159 }), (count) => {
        const moment = history[count - 1].createdAt + 1;
        const past = history.slice(0, count).map((pull) => pullAsOf(pull, moment));
        expect(replay(past, selfTuningBlend)).toEqual(whole.slice(0, count));
      }),
      { seed: 1, numRuns: 5 },
    );
  });
});
