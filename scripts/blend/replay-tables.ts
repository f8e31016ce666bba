import { mean } from "simple-statistics";
import { measure } from "../../src/backtest/metrics.js";
import type { OverallMetrics, RankerResult } from "../../src/backtest/result.js";
import { runBacktest } from "../../src/backtest/run-backtest.js";
import { isScored } from "../../src/backtest/truth.js";
import { readRawHistory } from "../../src/history/history-file.js";
import type { Span } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { TRAINING_HISTORIES } from "../../src/training/blend/training-histories.js";
import { heldOutWeights, historyPath, MIRREC_NAMES, PROJECTS, scoredSpan } from "./histories.js";
import { printTable } from "./markdown.js";

const RANKERS = ["blend", "hypergraph", "most-active"] as const;
const FIRST_PULLS = 50;

/** By history, for each of `RANKERS`. */
type Measured = Map<string, OverallMetrics[]>;

export async function printAccuracy(folder: string): Promise<void> {
  await printComparison(folder, async (name, pulls) => {
    const results = await replay(name, pulls, scoredSpan(name));
    return results.map(({ overall }) => overall);
  });
}

/** Too few to average by month, so each pull request counts alike. */
export async function printFirstPulls(folder: string): Promise<void> {
  await printComparison(folder, async (name, pulls) => {
    const last = pulls.filter(isScored)[FIRST_PULLS - 1]!;
    const results = await replay(name, pulls, { from: pulls[0]!.createdAt, to: last.createdAt + 1 });
    return results.map(({ predictions }) => measure(predictions.map((each) => ({ ...each, createdAt: 0 }))).overall);
  });
}

async function replay(name: string, pulls: PullRequest[], span: Span): Promise<RankerResult[]> {
  console.error(`Replaying ${name}`);
  const contestants = RANKERS.map((ranker) => ({ label: ranker, ranker }));
  const weights = await heldOutWeights(name);
  return runBacktest({ pulls, span, protocol: "replay", contestants, config: DEFAULT_CONFIG, weights }).rankers;
}

async function printComparison(
  folder: string,
  measureOne: (name: string, pulls: PullRequest[]) => Promise<OverallMetrics[]>,
): Promise<void> {
  const measured: Measured = new Map();
  for (const { name } of TRAINING_HISTORIES) {
    measured.set(name, await measureOne(name, await readRawHistory(historyPath(folder, name))));
  }
  const row = (label: string, names: string[] = [label]): string[] => {
    const average = (ranker: number, metric: "top1" | "top3" | "calibrationError"): number =>
      mean(names.map((name) => measured.get(name)![ranker]![metric]!));
    const accuracy = (ranker: number): string =>
      `${average(ranker, "top1").toFixed(1)} / ${average(ranker, "top3").toFixed(1)}`;
    return [label, ...RANKERS.map((_, ranker) => accuracy(ranker)), average(0, "calibrationError").toFixed(3)];
  };
  const teams = [...measured.keys()].filter((name) => !PROJECTS.includes(name)).sort();
  printTable(
    ["Repository", ...RANKERS.map((ranker) => `\`${ranker}\``), "Calibration error"],
    [
      ...teams.map((name) => row(name)),
      row("**Twelve teams**", teams),
      ...MIRREC_NAMES.map((name) => row(name)),
      row("**Five projects**", MIRREC_NAMES),
      row("secp256k1"),
    ],
  );
}
