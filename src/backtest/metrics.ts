import { mean, sum } from "simple-statistics";
import { monthName } from "../history/months.js";
import type { Login } from "../history/types.js";
import { calibrationError } from "./calibration.js";
import { estimateShare } from "./confidence.js";
import { frequencies } from "./frequencies.js";
import {
  type MonthMetrics,
  type OverallMetrics,
  type Prediction,
  RATES,
  type Rate,
  type ReplayMetrics,
} from "./result.js";

/** Returns the metrics for each month, and their means. At least one prediction must be scored. */
export function measure(predictions: readonly Prediction[]): { overall: OverallMetrics; months: MonthMetrics[] } {
  const scored = predictions.filter((prediction) => prediction.scored);
  const byMonth = new Map<string, Prediction[]>();
  for (const prediction of scored) {
    const month = monthName(prediction.createdAt);
    if (!byMonth.has(month)) byMonth.set(month, []);
    byMonth.get(month)!.push(prediction);
  }
  const months = Array.from(byMonth, ([month, inMonth]) => ({ month, ...measureMonth(inMonth) }));
  const overMonths = (metric: Exclude<keyof ReplayMetrics, "busiestPicked">): number =>
    mean(months.map((month) => month[metric]));
  const withPicks = months.filter(({ busiestPicked }) => busiestPicked !== null);
  // Months count equally, however few pull requests they have. This is the size of one sample that would be as certain.
  const effectivePulls = months.length ** 2 / sum(months.map(({ pulls }) => 1 / pulls));
  const overall = {
    pulls: scored.length,
    ...eachRate(overMonths),
    busiestPicked: withPicks.length > 0 ? mean(withPicks.map(({ busiestPicked }) => busiestPicked!)) : null,
    busiestActual: overMonths("busiestActual"),
    spreadPicked: withPicks.length > 0 ? mean(withPicks.map(({ spreadPicked }) => spreadPicked)) : 0,
    spreadActual: overMonths("spreadActual"),
    intervals: eachRate((rate) => wilsonInterval(overMonths(rate) / 100, effectivePulls)),
    calibrationError: calibrationError(scored),
  };
  return { overall, months };
}

function measureMonth(predictions: readonly Prediction[]): ReplayMetrics {
  const rates = predictions.map(ratesOf);
  const picks = sharesOf(predictions.flatMap(({ picked }) => picked));
  const reviews = sharesOf(predictions.flatMap(({ reviewers }) => reviewers));
  return {
    pulls: predictions.length,
    ...eachRate((rate) => 100 * mean(rates.map((one) => one[rate]))),
    busiestPicked: picks.length > 0 ? 100 * picks[0]! : null,
    busiestActual: 100 * reviews[0]!,
    spreadPicked: perplexity(picks),
    spreadActual: perplexity(reviews),
  };
}

function ratesOf({ ranked, picked, reviewers }: Prediction): Record<Rate, number> {
  const rank = ranked.findIndex((login) => reviewers.includes(login)) + 1 || Infinity;
  const [top1, top3, top5] = [Number(rank <= 1), Number(rank <= 3), Number(rank <= 5)];
  const pickHit = Number(picked.some((login) => reviewers.includes(login)));
  return { top1, top3, top5, mrr1: top1, mrr3: top3 / rank, mrr5: top5 / rank, pickHit };
}

function eachRate<Value>(valueOfRate: (rate: Rate) => Value): Record<Rate, Value> {
  return Object.fromEntries(RATES.map((rate) => [rate, valueOfRate(rate)])) as Record<Rate, Value>;
}

/** Returns each person's share of the list, largest first. */
function sharesOf(mentions: readonly Login[]): number[] {
  return Array.from(frequencies(mentions).values(), (count) => count / mentions.length);
}

function perplexity(shares: readonly number[]): number {
  return shares.length === 0 ? 0 : Math.exp(-sum(shares.map((share) => share * Math.log(share))));
}

/**
 * Returns a rate's 95% interval, in percent. It holds for MRR too, which varies less than a coin with the same mean.
 */
function wilsonInterval(share: number, trials: number): [number, number] {
  const { low, high } = estimateShare(share, trials);
  return [100 * Math.max(0, low), 100 * Math.min(1, high)];
}

/** Returns the wider side of a rate's confidence interval, in percentage points. */
export function marginOf(overall: OverallMetrics, rate: Rate): number {
  const [low, high] = overall.intervals[rate];
  return Math.max(high - overall[rate], overall[rate] - low);
}
