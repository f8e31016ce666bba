import fc from "fast-check";
import { expect, it } from "vitest";
import type { PullRequest } from "../../src/history/types.js";
import { PATH_COMPARISONS } from "../../src/papers/mirrec/baselines/path-comparisons.js";
import { papers } from "../../src/papers/papers.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import type { RankerName } from "../../src/ranking/ranker.js";
import { acts, pull, queryFor, twoAreaHistory } from "../history/builders.js";

const NAMES = ["hypergraph", "hgrec", "cn", "revfinder", "chrev", "most-active"] as const;

const rank = (name: RankerName, pulls: PullRequest[], opened: PullRequest) =>
  createRanker(name, new HistoryIndex(pulls), { papers }).rank(queryFor(opened));
const order = (...input: Parameters<typeof rank>) => rank(...input).map(({ login }) => login);

it.each(["hypergraph", "hgrec", "revfinder", "chrev"] as const)("%s finds each area's reviewer", (name) => {
  expect(order(name, twoAreaHistory(60), pull(99, 61, { files: ["db/file-1.ts"] }))[0]).toBe("dana");
  expect(order(name, twoAreaHistory(60), pull(99, 61, { files: ["ui/file-1.ts"] }))[0]).toBe("uma");
});

it.each(NAMES)("%s leaves out the author and its own pull request, and copes with nothing", (name) => {
  const opened = pull(99, 61, { author: "dana", files: ["db/file-1.ts", "ui/file-1.ts"] });
  const ranking = rank(name, twoAreaHistory(60), opened);
  expect(ranking.map(({ login }) => login)).toEqual(["uma"]);
  expect(rank(name, [...twoAreaHistory(60), opened], opened)).toEqual(ranking);
  expect(rank(name, [], pull(1, 0, { files: [] }))).toEqual([]);
});

it("most-active counts pull requests of any age reviewed in the last 30 days", () => {
  const pulls = [
    pull(1, 0, { reviews: [...acts(469, "stale"), ...acts(480, "bob", "cy"), ...acts(481, "bob")] }),
    pull(2, 490, { reviews: acts(491, "cy") }),
  ];
  expect(rank("most-active", pulls, pull(3, 500))).toEqual([
    { login: "cy", score: 2 },
    { login: "bob", score: 1 },
  ]);
});

it("cn searches outward from the author, and gives a newcomer the best connected", () => {
  const reviews = [
    ["ann", "bob"],
    ["ann", "cy"],
    ["ann", "cy"],
    ["bob", "dee"],
    ["x", "hub"],
    ["y", "hub"],
  ];
  const pulls = reviews.map(([author, reviewer], nth) => pull(nth + 1, nth, { author, reviews: acts(nth, reviewer!) }));
  expect(order("cn", pulls, pull(9, 9, { author: "ann" }))).toEqual(["cy", "bob", "dee", "hub"]);
  expect(order("cn", pulls, pull(9, 9, { author: "newcomer" }))[0]).toBe("hub");
});

it("chrev adds shares of comments and of days to recency", () => {
  const reviewComments = [...acts(1, "bob", "bob", "author"), ...acts(2, "bob"), ...acts(6, "cy")];
  expect(rank("chrev", [pull(1, 0, { reviewComments })], pull(2, 9))).toEqual([
    { login: "bob", score: expect.closeTo(3 / 4 + 2 / 3 + 1 / 4) },
    { login: "cy", score: expect.closeTo(1 / 4 + 1 / 3 + 1) },
  ]);
});

it("revfinder measures the common prefix, suffix, substring and subsequence", () => {
  expect(PATH_COMPARISONS.map((compare) => compare([1, 9, 2, 3, 4, 8, 5, 6], [1, 2, 3, 4, 7, 5, 6]))).toEqual([
    1, 2, 3, 6,
  ]);
  const longest = (first: number[], second: number[]): number => {
    if (first.length === 0 || second.length === 0) return 0;
    if (first[0] === second[0]) return 1 + longest(first.slice(1), second.slice(1));
    return Math.max(longest(first.slice(1), second), longest(first, second.slice(1)));
  };
  const components = fc.array(fc.nat(2), { maxLength: 7 });
  fc.assert(
    fc.property(
      components,
      components,
      (first, second) => PATH_COMPARISONS[3]!(first, second) === longest(first, second),
    ),
    { seed: 1 },
  );
});
