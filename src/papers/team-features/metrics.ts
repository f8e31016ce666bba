import { mean, sampleCorrelation, sum, variance } from "simple-statistics";
import type { Examples, Target } from "./examples.js";

/** NaN where a figure is undefined, as precision is when nobody is predicted to review. */
export type Scores = Record<string, number>;

type Truth = Pick<Examples, "targets" | "missed">;

export function participationScores(predictions: number[], { targets, missed }: Truth): Scores {
  const positives = sum(targets) + missed;
  const chosen = targets.filter((_, position) => predictions[position]! >= 0.5);
  const hits = sum(chosen);
  return {
    precision: hits / chosen.length,
    recall: hits / positives,
    f1: (2 * hits) / (chosen.length + positives),
    auprc: summedPrecision(predictions, targets) / positives,
  };
}

/** The precision at each reviewer, going down the scores. Equal scores are passed together. */
function summedPrecision(predictions: number[], targets: number[]): number {
  const order = [...predictions.keys()].sort((first, second) => predictions[second]! - predictions[first]!);
  let total = 0;
  let hits = 0;
  let hitsCounted = 0;
  order.forEach((position, rank) => {
    hits += targets[position]!;
    if (predictions[position] === predictions[order[rank + 1]!]) return;
    total += ((hits - hitsCounted) * hits) / (rank + 1);
    hitsCounted = hits;
  });
  return total;
}

export function feedbackScores(predictions: number[], { targets }: Truth): Scores {
  const error = meanSquaredError(predictions, targets);
  const varies = (values: number[]): boolean => values.some((value) => value !== values[0]);
  return {
    rmse: Math.sqrt(error),
    r: varies(targets) && varies(predictions) ? sampleCorrelation(predictions, targets) : NaN,
    r2: varies(targets) ? 1 - error / variance(targets) : NaN,
  };
}

export function meanSquaredError(predictions: number[], targets: number[]): number {
  return mean(targets.map((target, position) => (predictions[position]! - target) ** 2));
}

export function scoresFor(target: Target, predictions: number[], truth: Truth): Scores {
  return (target === "participation" ? participationScores : feedbackScores)(predictions, truth);
}

/** The figure that the paper's searches maximise. */
export function objective(scores: Scores): number {
  const value = scores.f1 ?? scores.r2!;
  return Number.isNaN(value) ? -Infinity : value;
}
