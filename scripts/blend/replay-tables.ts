import { mean } from "simple-statistics";
import { measure } from "../../src/backtest/metrics.js";
import type { OverallMetrics, RankerResult } from "../../src/backtest/result.js";
import { runBacktest } from "../../src/backtest/run-backtest.js";
import { isScored } from "../../src/backtest/truth.js";
import { readRawHistory } from "../../src/history/history-file.js";
import type { Span } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";
import { historyPath, TEST_SPAN, TRAINING_NAMES, weightsPath } from "./histories.js";
import { printTable } from "./markdown.js";

const RANKERS = ["blend", "hypergraph", "most-active"] as const;
const FIRST_PULLS = 50;

type Measured = Map<string, OverallMetrics[]>;

export async function printAccuracy(folder: string, others: string[]): Promise<void> {
  const measured: Measured = new Map();
  for (const name of [...TRAINING_NAMES, ...others]) {
    const results = await replay(name, await readRawHistory(historyPath(folder, name)), TEST_SPAN);
    measured.set(
      name,
      results.map(({ overall }) => overall),
    );
  }
  printComparison(measured);
}

/** Too few to average by month, so each pull request counts alike. */
export async function printFirstPulls(folder: string, others: string[]): Promise<void> {
  const measured: Measured = new Map();
  for (const name of [...TRAINING_NAMES, ...others]) {
    const pulls = await readRawHistory(historyPath(folder, name));
    const last = pulls.filter(isScored)[FIRST_PULLS - 1]!;
    const results = await replay(name, pulls, { from: pulls[0]!.createdAt, to: last.createdAt + 1 });
    measured.set(
      name,
      results.map(({ predictions }) => measure(predictions.map((each) => ({ ...each, createdAt: 0 }))).overall),
    );
  }
  printComparison(measured);
}

async function replay(name: string, pulls: PullRequest[], span: Span): Promise<RankerResult[]> {
  console.error(`Replaying ${name}`);
  const contestants = RANKERS.map((ranker) => ({ label: ranker, ranker }));
  const weights = await readWeightsFile(weightsPath(name));
  return runBacktest({ pulls, span, protocol: "replay", contestants, config: DEFAULT_CONFIG, weights }).rankers;
}

function printComparison(measured: Measured): void {
  const row = (label: string, names: string[]): string[] => {
    const average = (ranker: number, metric: "top1" | "top3" | "top5" | "calibrationError"): number =>
      mean(names.map((name) => measured.get(name)![ranker]![metric]!));
    const accuracy = (ranker: number): string =>
      (["top1", "top3", "top5"] as const).map((metric) => average(ranker, metric).toFixed(1)).join(" / ");
    return [label, ...RANKERS.map((_, ranker) => accuracy(ranker)), average(0, "calibrationError").toFixed(3)];
  };
  const rows = [...measured.keys()].map((name) => row(name, [name]));
  printTable(
    ["Repository", ...RANKERS.map((ranker) => `\`${ranker}\``), "Calibration error"],
    rows.toSpliced(TRAINING_NAMES.length, 0, row("**Mean**", TRAINING_NAMES)),
  );
}
