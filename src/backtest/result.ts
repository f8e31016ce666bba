import type { Span, Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { HypergraphOptions } from "../ranking/hypergraph/options.js";
import type { RankerName } from "../ranking/ranker.js";

export const PROTOCOLS = ["replay", "obeyed", "paper"] as const;

export type Protocol = (typeof PROTOCOLS)[number];

/** The protocols that compare picks with who really reviewed. */
export type ReplayProtocol = Exclude<Protocol, "obeyed">;

/** One row of a backtest: a ranker, or one setting of it in a study. */
export interface Contestant {
  label: string;
  ranker: RankerName;
  hypergraph?: Partial<HypergraphOptions>;
  /** Replaces the config's value, under the obeyed protocol. */
  spreadLoad?: number;
}

export interface Prediction {
  number: number;
  author: Login;
  createdAt: Time;
  /** The ten best people who could be requested, best first. */
  ranked: Login[];
  /** The chance that each of `ranked` reviews, from 0 to 1. Missing if the ranker gives no chances. */
  chances?: number[];
  /** Whom the policy would have requested. */
  picked: Login[];
  /**
   * Why nobody was picked, if so: a skip rule held, code owners made up the count, or the config left nobody to ask.
   */
  unpicked?: "skipped" | "code-owners" | "nobody";
  /** Who really reviewed. */
  reviewers: Login[];
  /** Whether it counts in the metrics: it had files at opening, and a reviewer. */
  scored: boolean;
}

/** Percentages. Each is a mean over pull requests of a value from 0 to 1. */
export const RATES = ["top1", "top3", "top5", "mrr1", "mrr3", "mrr5", "pickHit"] as const;

export type Rate = (typeof RATES)[number];

export interface ReplayMetrics extends Record<Rate, number> {
  /** How many pull requests were scored. */
  pulls: number;
  /**
   * The busiest person's percentage of a month's picks, or null without picks. `busiestActual` is the same for real
   * reviews.
   */
  busiestPicked: number | null;
  busiestActual: number;
  /**
   * How widely a month's picks are spread: 4 means as widely as four equal shares. `spreadActual` is for real reviews.
   */
  spreadPicked: number;
  spreadActual: number;
}

export interface MonthMetrics extends ReplayMetrics {
  /** Such as "2024-03", in UTC. */
  month: string;
}

/** Means over the months, each counting equally. */
export interface OverallMetrics extends ReplayMetrics {
  /** Each rate's 95% confidence interval. */
  intervals: Record<Rate, [low: number, high: number]>;
  /** From 0 to 1: the mean gap between the top five's stated chances and how often they came true. */
  calibrationError?: number;
}

export interface RankerResult extends Contestant {
  overall: OverallMetrics;
  /** Oldest first. A month with nothing to score is left out. */
  months: MonthMetrics[];
  /** Every pull request opened in the span, in order. */
  predictions: Prediction[];
}

/** The figures that judge a simulation, in percent. `obeyed-world.ts` defines them. */
export const OBEYED_FIGURES = ["expertise", "depth", "strangers", "silent", "gini", "busiest", "atRisk"] as const;

export type ObeyedFigure = (typeof OBEYED_FIGURES)[number];

export interface ObeyedFigures extends Record<ObeyedFigure, number> {
  /** The 95% confidence margin of `expertise`, in percentage points. */
  expertiseMargin: number;
}

/** The people whom a chooser picked for one pull request. */
export interface Picks {
  number: number;
  picked: Login[];
}

export interface ObeyedRun extends Contestant {
  figures: ObeyedFigures;
  /** The picks for each simulated pull request, in order of opening. */
  picks: Picks[];
}

/** The result of a simulation, as plain JSON. */
export interface ObeyedResult {
  protocol: "obeyed";
  span: Span;
  /** How many pull requests needed picks. */
  pulls: number;
  /** How many picks they needed in all. */
  wantedPicks: number;
  /** Who really reviewed, judged by the same figures. */
  real: Pick<ObeyedRun, "figures" | "picks">;
  rotation: Pick<ObeyedRun, "figures" | "picks">;
  /** Present where CODEOWNERS names some of the regular reviewers. */
  ownersRotation?: Pick<ObeyedRun, "figures" | "picks">;
  rankers: ObeyedRun[];
}

/** The result of a replay, as plain JSON. */
export interface BacktestResult {
  protocol: ReplayProtocol;
  span: Span;
  rankers: RankerResult[];
}
