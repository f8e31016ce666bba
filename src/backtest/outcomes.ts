// Statistics on how long pull requests wait for a first review, which the dashboard compares before and after the bot.

import { chunk } from "simple-statistics";
import { type Estimate, estimateShare } from "./confidence.js";

/** What became of one pull request. */
export interface PullOutcome {
  /**
   * Milliseconds from opening to the first review. If there is none, it is how long the pull request is known to have
   * waited.
   */
  waited: number;
  reviewed: boolean;
  /** Open, and without a review. */
  stillWaiting: boolean;
  /** Whether one of the people who were requested or picked went on to review. Null if there were none. */
  followed: boolean | null;
}

export interface OutcomeSummary {
  pulls: number;
  reviewed: number;
  stillWaiting: number;
  /**
   * The share of pull requests that had their first review within each wait, from a wait of 0 to the longest one seen.
   */
  curve: (Estimate & { waited: number })[];
  /** The median wait in milliseconds. Infinity stands for "longer than anything seen so far". */
  medianWait: Estimate;
  /**
   * The lowest and highest median among about twelve stretches of the period. It shows how much the wait varies by
   * itself.
   */
  drift: { low: number; high: number };
  /**
   * How many reviewed pull requests had someone requested or picked. `followed` counts those that such a person
   * reviewed.
   */
  named: number;
  followed: number;
}

const ROUNDING = 1e-9;
const STRETCHES = 12;
const SHORTEST_STRETCH = 10;

/**
 * Summarises `outcomes`, which must be in order of opening. A pull request that has no review yet counts towards the
 * wait, but not towards `named` or `followed`.
 */
export function summariseOutcomes(outcomes: readonly PullOutcome[]): OutcomeSummary {
  const reviewed = outcomes.filter((outcome) => outcome.reviewed);
  const curve = reviewedWithin(outcomes);
  const medianWait = medianOf(curve);
  const length = Math.max(SHORTEST_STRETCH, Math.floor(outcomes.length / STRETCHES));
  const stretches = chunk([...outcomes], length).filter((stretch) => stretch.length === length);
  const medians = stretches.map((stretch) => medianOf(reviewedWithin(stretch)).value).filter(Number.isFinite);
  return {
    pulls: outcomes.length,
    reviewed: reviewed.length,
    stillWaiting: outcomes.filter(({ stillWaiting }) => stillWaiting).length,
    curve,
    medianWait,
    drift: { low: Math.min(medianWait.value, ...medians), high: Math.max(medianWait.value, ...medians) },
    named: reviewed.filter(({ followed }) => followed !== null).length,
    followed: reviewed.filter(({ followed }) => followed).length,
  };
}

function medianOf(curve: OutcomeSummary["curve"]): Estimate {
  const reaches = (key: keyof Estimate, share: number): number =>
    curve.find((point) => point[key] >= share)?.waited ?? Infinity;
  const [atHalf, pastHalf] = [reaches("value", 0.5 - ROUNDING), reaches("value", 0.5 + ROUNDING)];
  const value = pastHalf === Infinity ? atHalf : (atHalf + pastHalf) / 2;
  return { value, low: reaches("high", 0.5), high: reaches("low", 0.5) };
}

/**
 * The Kaplan-Meier estimate: a pull request without a review counts for as long as it has waited. Leaving those out
 * would make any recent period look fast, since its slow reviews have not come yet.
 */
function reviewedWithin(outcomes: readonly PullOutcome[]): OutcomeSummary["curve"] {
  const inOrder = outcomes.toSorted((one, other) => one.waited - other.waited || +other.reviewed - +one.reviewed);
  let unreviewedShare = 1;
  // The interval counts only the pull requests for which we know whether they had a review by this wait.
  let known = inOrder.length;
  const points = inOrder.map(({ waited, reviewed }, position) => {
    if (reviewed) unreviewedShare *= 1 - 1 / (inOrder.length - position);
    const point = { waited: Math.max(0, waited), ...estimateShare(1 - unreviewedShare, known) };
    if (!reviewed) known--;
    return point;
  });
  return [{ waited: 0, ...estimateShare(0, inOrder.length || 1) }, ...points];
}

/**
 * Says whether the median wait changed. It varies by itself, so a change must exceed both chance and the earlier drift.
 */
export function compareWaits(before: OutcomeSummary, after: OutcomeSummary): "shorter" | "longer" | "unclear" {
  const [then, now] = [before.medianWait, after.medianWait];
  if (now.high < then.low && now.value < before.drift.low && then.low < Infinity) return "shorter";
  return now.low > then.high && now.value > before.drift.high && now.low < Infinity ? "longer" : "unclear";
}
