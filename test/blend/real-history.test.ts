import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { reviewgraph } from "../backtest/run-cli.js";

const HISTORY = "../shared/history/react.jsonl.gz";

describe.skipIf(!existsSync(HISTORY))("the blend on real history", () => {
  // Each floor is about a point under the measured figure. Raise it when the blend improves.
  it("keeps its accuracy on a year of react, from weights that never saw it", () => {
    const options = ["--from", "2019-06-01", "--to", "2020-06-01", "--weights", "weights/weights-without-fold-1.json"];
    const [blend] = JSON.parse(reviewgraph("backtest", HISTORY, "--json", ...options).stdout).rankers;
    expect(blend.ranker).toBe("blend");
    expect(blend.top1).toBeGreaterThan(54.1);
    expect(blend.top3).toBeGreaterThan(82.8);
    expect(blend.calibrationError).toBeLessThan(0.03);
  });
});
