import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { DAY } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { roleScores } from "../../src/ranking/hypergraph/role-scores.js";
import { LINK_WINDOW, SimilarityLinks } from "../../src/ranking/hypergraph/similarity-links.js";
import { acts, day, histories, paths, pull, queryFor } from "../history/builders.js";

const RUNS = { seed: 1, numRuns: 60 };

describe("role scores", () => {
  it("depend on what the index holds, not on the order or on earlier queries", () => {
    const shuffled = histories.chain((pulls) => fc.shuffledSubarray(pulls, { minLength: pulls.length }));
    const property = fc.property(shuffled, paths, (pulls, firstFiles) => {
      const query = queryFor(pull(999, 200, { author: "ann", files: ["src/db/a.ts"] }));
      const index = new HistoryIndex();
      const drafts = pulls.map((one) => ({ ...pullAsOf(one, one.createdAt), files: firstFiles }));
      for (const version of [...drafts, ...pulls.toReversed()]) {
        index.upsert(version);
        roleScores(index, query);
      }
      expect(roleScores(index, query)).toEqual(roleScores(new HistoryIndex(pulls), query));
    });
    fc.assert(property, { ...RUNS, numRuns: 25 });
  });

  it("are the same whether or not the index holds the query's pull request, or later events", () => {
    const property = fc.property(histories, fc.nat(), fc.nat(20), (pulls, choice, daysLater) => {
      const own = pulls[choice % pulls.length]!;
      const at = own.createdAt + daysLater * DAY;
      const known = pulls.filter((other) => other !== own && other.createdAt < at).map((other) => pullAsOf(other, at));
      const query = queryFor(pullAsOf(own, at), at);
      expect(roleScores(new HistoryIndex(pulls), query)).toEqual(roleScores(new HistoryIndex(known), query));
    });
    fc.assert(property, RUNS);
  });

  const reviewerScores = (pulls: PullRequest[], onDay: number, files = ["src/a.ts"]) => {
    const scores = roleScores(new HistoryIndex(pulls), queryFor(pull(9999, onDay, { author: "new", files })));
    return Object.fromEntries(Array.from(scores, ([login, roles]) => [login, roles.reviewer]));
  };

  it("count a review in full when a bot asked for it", () => {
    const requests = [{ by: "picker[bot]", reviewer: "asked", at: day(0.1) }];
    const scores = reviewerScores([pull(1, 0, { reviews: acts(1, "asked", "unasked"), requests })], 5);
    expect(scores.asked).toBeCloseTo(scores.unasked!, 9);
  });

  it("favour recent reviews, and forget those over a year old", () => {
    const scores = reviewerScores(
      [0, 200, 390].map((onDay) => pull(onDay + 1, onDay, { reviews: acts(onDay + 1, `day${onDay}`) })),
      400,
    );
    expect(scores.day390).toBeGreaterThan(scores.day200!);
    expect(scores.day0).toBeUndefined();
  });

  it("reach a quiet area's reviewer behind thousands of other pull requests", () => {
    const busy = Array.from({ length: 2000 }, (_, nth) => pull(nth + 2, 1 + nth / 100, { reviews: acts(22, "busy") }));
    const scores = reviewerScores(
      [pull(1, 0, { author: "old", files: ["quiet/x.c"], reviews: acts(1, "expert") }), ...busy],
      30,
      ["quiet/x.c"],
    );
    expect(scores.expert).toBeGreaterThan(scores.busy!);
  });
});

describe("similarity links", () => {
  function allPairs(first: string[], second: string[]) {
    const similarities = first.flatMap((one) =>
      second.map((other) => {
        const [left, right] = [one.split("/"), other.split("/")];
        const shared = [...left, undefined].findIndex((part, place) => part === undefined || part !== right[place]);
        return shared / Math.max(left.length, right.length);
      }),
    );
    return similarities.reduce((sum, value) => sum + value / similarities.length, 0);
  }

  it("are the best earlier pull requests by the all-pairs mean of equation 5", () => {
    const property = fc.property(histories, (pulls) => {
      const last = pulls.at(-1)!;
      const merit = (other: PullRequest) =>
        allPairs(last.files, other.files) * Math.exp((other.createdAt - last.createdAt) / LINK_WINDOW);
      const best = pulls
        .slice(0, -1)
        .map(merit)
        .filter(Boolean)
        .sort((first, second) => second - first)
        .slice(0, 10);
      const links = new HistoryIndex(pulls).view(SimilarityLinks).linksOf(last.number);
      expect(links.map(({ neighbour }) => merit(pulls[neighbour - 1]!))).toEqual(
        best.map((value) => expect.closeTo(value, 12)),
      );
      for (const { neighbour, similarity } of links)
        expect(similarity).toBeCloseTo(allPairs(last.files, pulls[neighbour - 1]!.files), 12);
    });
    fc.assert(property, RUNS);
  });

  it("are preloaded, outlast other events, and are found again when an earlier pull request arrives", () => {
    const index = new HistoryIndex([pull(1, 0), pull(3, 2)]);
    const links = index.view(SimilarityLinks);
    links.preload(new Map([[3, [{ neighbour: 1, similarity: 0.25 }]]]));
    index.upsert(pull(1, 0, { reviews: acts(3, "bob") }));
    index.upsert(pull(4, 3));
    expect(links.linksOf(3)).toEqual([{ neighbour: 1, similarity: 0.25 }]);
    index.upsert(pull(2, 1));
    expect(links.linksOf(3)).toEqual([
      { neighbour: 2, similarity: 1 },
      { neighbour: 1, similarity: 1 },
    ]);
  });
});
