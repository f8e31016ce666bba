// Everything that answers "should we install it, and how?" for one repository.
import { mean } from "simple-statistics";
import { measure } from "./metrics.js";
import type { BacktestResult, Contestant, ObeyedResult, TeamFigures } from "./result.js";
import { type BacktestPlan, runBacktest } from "./run-backtest.js";
import { canObey, runObeyed } from "./run-obeyed.js";

/** The values of `spreadLoad` that a report compares, besides the config's. Each costs a run of the obeyed protocol. */
export const USUAL_SPREAD_LOADS: readonly number[] = [0, 0.5, 1, 2];

export interface SpreadLoadPoint {
  spreadLoad: number;
  /** From the replay. */
  pickHit: number;
  /** From the obeyed protocol. */
  figures: TeamFigures;
}

/** Plain JSON, about the plan's first contestant. */
export interface Assessment {
  replay: BacktestResult;
  /** Missing where too few pull requests were reviewed for there to be a team. */
  obeyed?: ObeyedResult;
  /** The config's `spreadLoad` first. Empty without `obeyed`. */
  points: SpreadLoadPoint[];
  /** The config's `count`, and the mean number of people who really reviewed a reviewed pull request. */
  count: { configured: number; habit: number };
}

/** Replays every contestant, then simulates a team that obeys each of `obeying`, which starts with the first. */
export function assess(plan: BacktestPlan, obeying: readonly Contestant[] = plan.contestants.slice(0, 1)): Assessment {
  const { config, onProgress } = plan;
  const hasTeam = canObey(plan);
  const spreadLoads = hasTeam ? (plan.spreadLoads ?? []).filter((value) => value !== config.spreadLoad) : [];
  const contestants = [...obeying, ...spreadLoads.map((spreadLoad) => ({ ...obeying[0]!, spreadLoad }))];
  const replayShare = hasTeam ? 1 / (1 + contestants.length) : 1;
  const progress = (from: number, share: number) => (done: number, total: number) =>
    onProgress?.(from + (share * done) / total, 1);

  const replay = runBacktest({ ...plan, spreadLoads, onProgress: progress(0, replayShare) });
  const { predictions, overall } = replay.rankers[0]!;
  const habit = mean(predictions.filter(({ scored }) => scored).map(({ reviewers }) => reviewers.length));
  const count = { configured: config.count, habit };
  if (!hasTeam) return { replay, points: [], count };

  const { rankers, ...obeyed } = runObeyed({
    ...plan,
    contestants,
    onProgress: progress(replayShare, 1 - replayShare),
  });
  const others = spreadLoads.map((spreadLoad, position) => ({
    spreadLoad,
    pickHit: measure(predictions.map((each) => ({ ...each, picked: each.pickedAt![position]! }))).overall.pickHit,
    figures: rankers[obeying.length + position]!.figures,
  }));
  const own = { spreadLoad: config.spreadLoad, pickHit: overall.pickHit, figures: rankers[0]!.figures };
  return { replay, obeyed: { ...obeyed, rankers: rankers.slice(0, obeying.length) }, points: [own, ...others], count };
}
