import type { Span, Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { HypergraphOptions } from "../ranking/hypergraph/options.js";
import type { RankerName } from "../ranking/ranker.js";

export const PROTOCOLS = ["replay", "obeyed", "paper"] as const;

export type Protocol = (typeof PROTOCOLS)[number];

/** Those that compare picks with who really reviewed. */
export type ReplayProtocol = Exclude<Protocol, "obeyed">;

/** One row of a backtest: a ranker, or one setting of it in a study. */
export interface Contestant {
  label: string;
  ranker: RankerName;
  hypergraph?: Partial<HypergraphOptions>;
  /** In place of the config's, under the obeyed protocol. */
  spreadLoad?: number;
}

export interface Prediction {
  number: number;
  author: Login;
  createdAt: Time;
  /** The best ten who could be asked. */
  ranked: Login[];
  /** For each of `ranked`, from 0 to 1, where the ranker gives chances. */
  chances?: number[];
  /** Whom the policy would have requested. */
  picked: Login[];
  /** Set where it picked nobody: a skip rule held, code owners filled the places, or the config left nobody to ask. */
  unpicked?: "skipped" | "code-owners" | "nobody";
  /** Who really reviewed. */
  reviewers: Login[];
  /** Whether it counts in the metrics: it had files at opening, and a reviewer. */
  scored: boolean;
}

/** Percentages. Each is a mean over pull requests of a value from 0 to 1. */
export const RATES = ["top1", "top3", "top5", "mrr1", "mrr3", "mrr5", "pickHit"] as const;

export type Rate = (typeof RATES)[number];

export interface Metrics extends Record<Rate, number> {
  /** Scored pull requests. */
  pulls: number;
  /** The busiest person's percentage of a month's picks, and of its real reviews. Null without any picks. */
  busiestPicked: number | null;
  busiestActual: number;
  /** How many people, sharing equally, would be as spread out as a month's picks, and as its real reviews. */
  spreadPicked: number;
  spreadActual: number;
}

export interface MonthMetrics extends Metrics {
  /** Such as "2024-03", in UTC. */
  month: string;
}

/** Means over the months, each counting equally. */
export interface OverallMetrics extends Metrics {
  /** 95% confidence. */
  intervals: Record<Rate, [low: number, high: number]>;
  /** From 0 to 1: the mean gap between the top five's stated chances and how often they came true. */
  calibrationError?: number;
}

export interface RankerResult extends Contestant {
  overall: OverallMetrics;
  /** In order; a month with nothing to score is left out. */
  months: MonthMetrics[];
  /** Every pull request opened in the span, in order. */
  predictions: Prediction[];
}

/** What a team that obeys is judged by, in percent. `obeyed-world.ts` defines them. */
export const TEAM_FIGURES = ["expertise", "depth", "strangers", "silent", "gini", "busiest", "atRisk"] as const;

export type TeamFigure = (typeof TEAM_FIGURES)[number];

export interface TeamFigures extends Record<TeamFigure, number> {
  /** Of `expertise`, in points, at 95% confidence. */
  expertiseMargin: number;
}

/** Whom a way of choosing asked for one pull request. */
export interface Picks {
  number: number;
  picked: Login[];
}

export interface ObeyedRun extends Contestant {
  figures: TeamFigures;
  /** For every pull request that has places, in order. */
  picks: Picks[];
}

/** Plain JSON. */
export interface ObeyedResult {
  protocol: "obeyed";
  span: Span;
  /** Those that have places. */
  pulls: number;
  places: number;
  /** The team's own record. */
  real: Pick<ObeyedRun, "figures" | "picks">;
  rotation: Pick<ObeyedRun, "figures" | "picks">;
  /** Present where CODEOWNERS names some of the regular reviewers. */
  ownersRotation?: Pick<ObeyedRun, "figures" | "picks">;
  rankers: ObeyedRun[];
}

/** Plain JSON. */
export interface BacktestResult {
  protocol: ReplayProtocol;
  span: Span;
  rankers: RankerResult[];
}
