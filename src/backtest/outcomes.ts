import { chunk } from "simple-statistics";

/** What became of one pull request. */
export interface PullOutcome {
  /** Milliseconds from opening to the first review. Without one, for as long as it is known to have waited. */
  waited: number;
  reviewed: boolean;
  /** Open, and without a review. */
  stillWaiting: boolean;
  /** Whether one of the people named for it reviewed. Null where nobody was named. */
  followed: boolean | null;
}

/** With its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface OutcomeSummary {
  pulls: number;
  reviewed: number;
  stillWaiting: number;
  /** The share that has its first review within each wait, rising from a wait of 0 to the longest one seen. */
  curve: (Estimate & { waited: number })[];
  /** Infinity stands for "longer than anything seen so far". */
  medianWait: Estimate;
  /** The lowest and highest median among stretches of the period: how much it moves with nothing changed. */
  drift: { low: number; high: number };
  /** Reviewed pull requests for which someone was named, and those of them that such a person reviewed. */
  named: number;
  followed: number;
}

const Z = 1.96;
const ROUNDING = 1e-9;
const STRETCHES = 12;
const SHORTEST_STRETCH = 10;

/**
 * Takes pull requests in the order of their opening. One that nobody has reviewed yet counts in the wait, but neither
 * for nor against the people named.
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
  // The interval rests only on those whose state at this wait is known.
  let known = inOrder.length;
  const points = inOrder.map(({ waited, reviewed }, position) => {
    if (reviewed) unreviewedShare *= 1 - 1 / (inOrder.length - position);
    const point = { waited: Math.max(0, waited), ...estimateShare(1 - unreviewedShare, known) };
    if (!reviewed) known--;
    return point;
  });
  return [{ waited: 0, ...estimateShare(0, inOrder.length || 1) }, ...points];
}

/** Wilson's interval, which holds for small counts and for shares near 0 or 1. */
export function estimateShare(value: number, count: number): Estimate {
  const prior = Z ** 2 / count;
  const middle = value + prior / 2;
  const margin = Math.sqrt(prior * value * (1 - value) + prior ** 2 / 4);
  return { value, low: (middle - margin) / (1 + prior), high: (middle + margin) / (1 + prior) };
}

/** A team's pace wanders by itself, so a change must be beyond both chance and the drift seen before. */
export function compareWaits(before: OutcomeSummary, after: OutcomeSummary): "shorter" | "longer" | "unclear" {
  const [then, now] = [before.medianWait, after.medianWait];
  if (now.high < then.low && now.value < before.drift.low && then.low < Infinity) return "shorter";
  return now.low > then.high && now.value > before.drift.high && now.low < Infinity ? "longer" : "unclear";
}
