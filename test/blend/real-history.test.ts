import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { heldOutWeights, historyPath } from "../../scripts/blend/histories.js";
import { runBacktest } from "../../src/backtest/run-backtest.js";
import { readRawHistory } from "../../src/history/history-file.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { trainingHistoryOf } from "../../src/training/blend/training-histories.js";

const FOLDER = "../shared/history";

async function replay(name, from, to, change = (pull) => pull) {
  const plan = {
    pulls: (await readRawHistory(historyPath(FOLDER, name))).map(change),
    span: { from: Date.parse(from), to: Date.parse(to) },
    contestants: [{ label: "blend", ranker: "blend" }],
    config: DEFAULT_CONFIG,
    weights: await heldOutWeights(name),
  };
  return runBacktest({ ...plan, protocol: "replay" }).rankers[0].overall;
}

// Each floor is about a point under the measured figure. Raise it when the blend improves.
describe.skipIf(!existsSync(FOLDER))("the blend on real history, from weights that never saw it", () => {
  it("keeps its accuracy and calibration where a bot requests the owners", async () => {
    const { top1, top3, calibrationError } = await replay("bmcweb", "2024-07-01", "2026-07-01");
    expect(top1).toBeGreaterThan(86);
    expect(top3).toBeGreaterThan(95.5);
    expect(calibrationError).toBeLessThan(0.03);
  });

  it("loses at most half a point when the bot had asked every real reviewer", async () => {
    const span = ["khan-perseus", "2024-07-01", "2026-07-01"] as const;
    const plain = await replay(...span);
    const asked = await replay(...span, (pull) => ({
      ...pull,
      requests: pull.reviews.map(({ by }) => ({ by: "reviewgraph[bot]", reviewer: by, at: pull.createdAt + 1000 })),
    }));
    expect(plain.top1).toBeGreaterThan(49.3);
    expect(asked.top1).toBeGreaterThan(plain.top1 - 0.5);
    expect(asked.top3).toBeGreaterThan(plain.top3 - 0.5);
  });

  it("knows a training history under another file name", async () => {
    const pulls = await readRawHistory(historyPath(FOLDER, "secp256k1"));
    expect(trainingHistoryOf(pulls, "export.jsonl").name).toBe("secp256k1");
  });
});
