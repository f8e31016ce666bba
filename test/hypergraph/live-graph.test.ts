import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { DAY, YEAR } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";
import { PathIndex } from "../../src/papers/mirrec/path-index.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { roleScores } from "../../src/ranking/hypergraph/role-scores.js";
import { similarPulls } from "../../src/ranking/hypergraph/similar-pulls.js";
import { acts, day, histories, paths, pull, queryFor } from "../history/builders.js";

const RUNS = { seed: 1, numRuns: 60 };

describe("role scores", () => {
  it("depend on what the index holds, not on the order or on earlier queries", () => {
    const shuffled = histories.chain((pulls) => fc.shuffledSubarray(pulls, { minLength: pulls.length }));
    const property = fc.property(shuffled, paths, (pulls, firstFiles) => {
      const query = queryFor(pull(999, 200, { author: "ann", files: ["src/db/a.ts"], title: "db: fix" }));
      const index = new HistoryIndex();
      const drafts = pulls.map((one) => ({
        ...pullAsOf(one, one.createdAt),
        files: firstFiles,
        title: "db: draft",
        author: "ghost",
      }));
      for (const version of [...drafts, ...pulls.toReversed()]) {
        index.upsert(version);
        roleScores(index, query);
      }
      expect(roleScores(index, query)).toEqual(roleScores(new HistoryIndex(pulls), query));
    });
    fc.assert(property, { ...RUNS, numRuns: 25 });
  });

  it("are the same whether or not the index holds the query's pull request, or later events", () => {
    const property = fc.property(histories, fc.nat(), fc.nat(20), (history, choice, daysLater) => {
      // Later files have no time: they count from when the index is given them.
      const pulls = history.map((one) => ({ ...one, laterFiles: [] }));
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

describe("the paper's similarity", () => {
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

  it("finds the best earlier pull requests by the all-pairs mean of equation 5", () => {
    const property = fc.property(histories, (pulls) => {
      const last = pulls.at(-1)!;
      const merit = (other: PullRequest) =>
        allPairs(last.files, other.files) * Math.exp((other.createdAt - last.createdAt) / YEAR);
      const best = pulls
        .slice(0, -1)
        .map(merit)
        .filter(Boolean)
        .sort((first, second) => second - first)
        .slice(0, 10);
      const index = new PathIndex();
      for (const one of pulls) index.add(one);
      const matches = index.nearest({
        files: last.files,
        except: last.number,
        count: 10,
        near: last.createdAt,
        fade: YEAR,
      });
      expect(matches.map(({ number }) => merit(pulls[number - 1]!))).toEqual(
        best.map((value) => expect.closeTo(value, 12)),
      );
      for (const { number, similarity } of matches)
        expect(similarity).toBeCloseTo(allPairs(last.files, pulls[number - 1]!.files), 12);
    });
    fc.assert(property, RUNS);
  });
});

describe("live similarity", () => {
  const own = pull(9, 10, { author: "ann", files: ["src/db/pool.ts"], title: "db: close idle connections" });
  const linksAmong = (...others: Partial<PullRequest>[]) =>
    similarPulls(new HistoryIndex(others.map((fields, nth) => pull(nth + 1, 1, fields))), own, own.createdAt, 10);

  it("is 1 for a twin, and 0 with nothing in common", () => {
    const links = linksAmong({ files: ["x"] }, { author: own.author, files: own.files, title: own.title });
    expect(links.map(({ similarity }) => similarity)).toEqual([expect.closeTo(1, 9), 0]);
  });

  it.each<[string, Partial<PullRequest>, Partial<PullRequest>]>([
    ["the same file to the same directory", { files: own.files }, { files: ["src/db/other.ts"] }],
    ["a near directory to a far one", { files: ["src/db/other.ts"] }, { files: ["src/ui/other.ts"] }],
    ["a narrow change to a sweeping one", { files: own.files }, { files: [...own.files, "a/1", "b/2", "c/3"] }],
    ["shared title words, in any case", { title: "Idle Connections" }, { title: "new button" }],
    ["the title's area to the same word elsewhere", { title: "db: tidy" }, { title: "tidy db" }],
    ["the same author", { author: "ann" }, {}],
    ["the newer of equals", { createdAt: day(5) }, {}],
  ])("prefers %s", (_, nearer, further) => {
    expect(linksAmong(nearer, further).map(({ neighbour }) => neighbour.number)).toEqual([1, 2]);
  });
});
