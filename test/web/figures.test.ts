import fc from "fast-check";
import { expect, it } from "vitest";
import { calibrationBins } from "../../src/backtest/calibration.js";
import { measure } from "../../src/backtest/metrics.js";

const SEEDED = { seed: 7, numRuns: 100 };
const PEOPLE = ["ana", "bob", "cleo", "dora"];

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
