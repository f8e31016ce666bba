import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { measure } from "../../src/backtest/metrics.js";
import type { Prediction } from "../../src/backtest/result.js";
import { type BacktestPlan, replay } from "../../src/backtest/run-backtest.js";
import { chooseSpan } from "../../src/backtest/span.js";
import type { PullRequest } from "../../src/history/types.js";
import { papers } from "../../src/papers/papers.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { RANKER_NAMES, type RankerName } from "../../src/ranking/ranker.js";
import { acts, day, histories, pull, twoAreaHistory } from "../history/builders.js";

const plan = (
  pulls: PullRequest[],
  rankers: readonly RankerName[],
  fields: Partial<BacktestPlan> = {},
): BacktestPlan => ({
  pulls,
  span: { from: day(0), to: day(1000) },
  protocol: "replay",
  contestants: rankers.map((ranker) => ({ label: ranker, ranker })),
  config: DEFAULT_CONFIG,
  papers,
  ...fields,
});

/** Written apart from `pullAsOf`, so that a leak there cannot hide in both. */
function deleteFrom(pulls: PullRequest[], moment: number, last: PullRequest): PullRequest[] {
  const earlier = <Event extends { at: number }>(events: Event[] = []) => events.filter(({ at }) => at < moment);
  return pulls.slice(0, pulls.indexOf(last) + 1).map(({ closedAt, merged, laterFiles, ...one }) => ({
    ...one,
    ...(closedAt !== undefined && closedAt < moment ? { closedAt, merged, laterFiles } : { laterFiles: [] }),
    commits: earlier(one.commits),
    reviews: earlier(one.reviews),
    comments: earlier(one.comments),
    reviewComments: earlier(one.reviewComments),
    requests: earlier(one.requests),
  }));
}

describe("replay", () => {
  it("changes no ranker's prediction when everything after it is deleted", () => {
    const said = (pulls: PullRequest[], count: number) =>
      replay(plan(pulls, RANKER_NAMES)).map((all) =>
        all.slice(0, count).map(({ ranked, picked, chances }) => ({ ranked, picked, chances })),
      );
    const property = fc.property(histories, fc.nat(), (pulls, choice) => {
      const last = pulls[choice % pulls.length]!;
      expect(said(deleteFrom(pulls, last.createdAt, last), last.number)).toEqual(said(pulls, last.number));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("ranks a skipped pull request but picks nobody, and leaves out the excluded", () => {
    const pulls = [...twoAreaHistory(10), pull(11, 10, { title: "WIP: later" }), pull(12, 11)];
    const [predictions] = replay(plan(pulls, ["most-active"], { config: { ...DEFAULT_CONFIG, exclude: ["uma"] } }));
    expect(predictions!.slice(-2)).toMatchObject([
      { ranked: ["dana"], picked: [], scored: false },
      { ranked: ["dana"], picked: ["dana"] },
    ]);
  });

  it("passes over a co-author only for commits from before the opening, and follows a revert", () => {
    const commitOn = (onDay) => acts(onDay, "bob").map((act) => ({ ...act, lines: 5 }));
    const reviewedBy = (number, ...people) => pull(number, number, { reviews: acts(number + 0.1, ...people) });
    const pulls = [
      ...[1, 2, 3, 4].map((number) => reviewedBy(number, "bob")),
      ...[5, 6].map((number) => reviewedBy(number, "bob", "cy")),
      reviewedBy(7, "dee"),
      pull(8, 8, { commits: commitOn(8.5) }),
      pull(9, 9, { commits: commitOn(8.9) }),
      pull(10, 10, { reverts: 7 }),
    ];
    const [predictions] = replay(
      plan(pulls, ["most-active"], { config: { ...DEFAULT_CONFIG, count: 1, spreadLoad: 0 } }),
    );
    expect(predictions!.slice(-3).map(({ picked }) => picked)).toEqual([["bob"], ["cy"], ["dee"]]);
  });

  it("under the paper's protocol, learns only at the turn of a month", () => {
    const late = [35, 36, 37, 61].map((onDay) =>
      pull(100 + onDay, onDay, { files: ["db/x.ts"], reviews: acts(onDay + 0.1, "newcomer") }),
    );
    const span = { from: day(31), to: day(91) };
    const knows = (protocol: "paper" | "replay") =>
      replay(plan([...twoAreaHistory(30), ...late], ["hypergraph"], { span, protocol }))[0]!.map(({ ranked }) =>
        ranked.includes("newcomer"),
      );
    expect(knows("paper")).toEqual([false, false, false, true]);
    expect(knows("replay")).toEqual([false, true, true, true]);
  });
});

describe("metrics", () => {
  const prediction = (onDay: number, ranked: string[], fields: Partial<Prediction> = {}): Prediction => ({
    number: 1,
    author: "author",
    createdAt: day(onDay),
    ranked,
    picked: ranked.slice(0, 2),
    reviewers: ["real"],
    scored: true,
    ...fields,
  });

  it("are means over months", () => {
    const { overall, months } = measure([
      prediction(0, ["real", "a"]),
      prediction(1, ["b", "c", "d", "real"]),
      prediction(2, [], { scored: false }),
      prediction(40, ["a", "real"]),
    ]);
    expect(months.map(({ month, pulls }) => [month, pulls])).toEqual([
      ["2024-01", 2],
      ["2024-02", 1],
    ]);
    expect(overall).toMatchObject({ pulls: 3, top1: 25, top3: 75, top5: 100, mrr3: 50, mrr5: 56.25, pickHit: 75 });
    expect(overall).toMatchObject({
      busiestPicked: 37.5,
      busiestActual: 100,
      spreadPicked: expect.closeTo(3),
      calibrationError: undefined,
    });
  });

  it("give Wilson's interval, and the gap between chances and outcomes", () => {
    const { overall } = measure(
      Array.from({ length: 100 }, (_, nth) => prediction(0, [nth % 2 ? "real" : "a"], { chances: [0.8] })),
    );
    expect(overall.intervals.top1).toEqual([expect.closeTo(40.38, 1), expect.closeTo(59.62, 1)]);
    expect(overall.calibrationError).toBeCloseTo(0.3);
  });
});

describe("the span", () => {
  it("is the last twelve months of a long history, and the last two thirds of a short one", () => {
    expect(chooseSpan(twoAreaHistory(731), {})).toEqual({ from: Date.UTC(2025, 0), to: Date.UTC(2026, 0) });
    expect(chooseSpan(twoAreaHistory(30), {})).toEqual({ from: day(10), to: day(30) });
  });

  it("is refused with what to do", () => {
    expect(() => chooseSpan(twoAreaHistory(5), {})).toThrow(/Too little history.*shadow/);
    expect(() => chooseSpan(twoAreaHistory(30), { from: day(99) })).toThrow(/within 2024-01-01/);
    expect(() => chooseSpan(twoAreaHistory(30), { from: day(9), to: day(9) })).toThrow(/earlier than --to/);
  });
});
