import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calibrationBins } from "../../src/backtest/calibration.js";
import { mapKnowledge } from "../../src/backtest/knowledge.js";
import { measure } from "../../src/backtest/metrics.js";
import { times } from "./scene.js";

const SEEDED = { seed: 7, numRuns: 100 };
const PEOPLE = ["ana", "bob", "cleo", "dora"];
const change = (file: string, ...reviewers: string[]) => ({ author: "ana", files: [file], reviewers });

describe("the knowledge map", () => {
  it("skips directories that only lead to another, and gathers top-level files", () => {
    const { directories } = mapKnowledge([
      change("src/main/java/a/A.java", "bob"),
      change("src/main/java/b/B.java", "bob"),
      change("pom.xml", "bob"),
    ]);
    expect(directories.map(({ path }) => path)).toEqual([
      "/",
      "src/main/java/",
      "src/main/java/a/",
      "src/main/java/b/",
    ]);
  });

  it("leaves out bots, unreviewed changes and bulk changes", () => {
    const bulk = {
      author: "ana",
      files: Array.from({ length: 100 }, (_, position) => `db/${position}`),
      reviewers: ["dora"],
    };
    const byBot = { ...change("db/a", "bob", "lint[bot]"), author: "renovate[bot]" };
    expect(mapKnowledge([byBot, change("db/a"), change("db/a", "lint[bot]"), bulk])).toMatchObject({
      changes: 1,
      people: ["bob"],
    });
  });

  it("finds a lone reviewer once, and not one who has company or few changes", () => {
    const { dependences } = mapKnowledge([
      ...times(5, change("db/read/a", "bob"), change("db/write/a", "bob"), change("ui/a", "bob", "cleo")),
      ...times(4, change("docs/a", "dora")),
    ]);
    expect(dependences).toEqual([{ path: "db/", reviewer: "bob", alone: 10, changes: 10 }]);
  });

  it("does not depend on the order of the pull requests", () => {
    const file = fc
      .array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join("/"));
    const changes = fc.array(
      fc.record({ author: fc.constant("eve"), files: fc.uniqueArray(file), reviewers: fc.subarray(PEOPLE) }),
      { maxLength: 40 },
    );
    fc.assert(
      fc.property(changes, (pulls) => void expect(mapKnowledge(pulls.toReversed())).toEqual(mapKnowledge(pulls))),
      SEEDED,
    );
  });
});

it("draws the calibration that the backtest measures, and loads that add up", () => {
  const somePeople = fc.subarray(PEOPLE, { minLength: 1 });
  const chances = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 });
  const prediction = fc
    .record({ chances, picked: somePeople, reviewers: somePeople })
    .map((some) => ({ ...some, number: 1, author: "eve", createdAt: 0, ranked: PEOPLE, scored: true }));
  const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
  fc.assert(
    fc.property(fc.array(prediction, { minLength: 1 }), (scored) => {
      const predictions = [...scored, { ...scored[0], reviewers: [], scored: false }];
      const gap = total(
        calibrationBins(predictions).map(({ count, stated, observed }) => count * Math.abs(stated - observed)),
      );
      expect(gap / (4 * scored.length)).toBeCloseTo(measure(predictions).overall.calibrationError!, 9);
    }),
    SEEDED,
  );
});
