// This folder fits the learned rankers to one repository, which is called tuning. `blend/` has the blend's learning,
// and `timeline.ts` replays a history in time order.
//
// This file is the one schedule by which tuning happens. A tuner ranks each pull request as it opened, and learns from
// the real reviewers at the start of each week. A backtest keeps that going through its span. The app replays only the
// time before now, and stores the model that a backtest would begin with.
import { DAY, type Time, YEAR } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import { type Papers, requirePapers } from "../ranking/papers.js";
import type { Candidate, Query, Ranker, RankerName, RepositoryContext, Tuner } from "../ranking/ranker.js";
import { BlendTuner, type Premeasured } from "./blend/tuner.js";
import { openings } from "./openings.js";
import { Timeline } from "./timeline.js";

export const TUNE_EVERY: number = 7 * DAY;
const MOST_WARM_UP_PULLS = 1500;

export type LearnedRankerName = "blend" | "team-features";

export function isLearned(name: RankerName): name is LearnedRankerName {
  return name === "blend" || name === "team-features";
}

/** Returns when the warm-up begins for a ranker that starts at `at`: a year or 1,500 pull requests before it. */
export function warmUpStart(pulls: readonly PullRequest[], at: Time): Time {
  const earlier = Float64Array.from(pulls, ({ createdAt }) => createdAt).filter((createdAt) => createdAt < at);
  return Math.max(at - YEAR, earlier.sort().at(-MOST_WARM_UP_PULLS) ?? -Infinity);
}

export interface SelfTuningRanker extends Ranker {
  warmUp(query: Query): void;
  modelAt(at: Time): unknown;
}

export interface TuningOptions {
  /** The blend's starting weights, in place of the shipped ones. */
  weights?: unknown;
  premeasured?: Premeasured;
  /** The result of `loadPapersFor(name)`. */
  papers?: Papers;
}

/** Returns a ranker that tunes itself each week. Its queries must come in time order. */
export function selfTuningRanker(
  name: LearnedRankerName,
  index: HistoryIndex,
  { weights, premeasured, papers }: TuningOptions = {},
): SelfTuningRanker {
  const tuner: Tuner =
    name === "blend"
      ? new BlendTuner(index, weights, premeasured)
      : requirePapers(papers).createTeamFeaturesTuner(index);
  let lastWeek = -Infinity;
  const tunerAt = (at: Time): Tuner => {
    const week = Math.floor(at / TUNE_EVERY);
    if (week > lastWeek) tuner.tune(at);
    lastWeek = week;
    return tuner;
  };
  const rank = (query: Query): Candidate[] => tunerAt(query.at).rank(query);
  return { rank, warmUp: rank, modelAt: (at) => tunerAt(at).model() };
}

/**
 * Returns a model for `createRanker`, tuned on cleaned pull requests as they stood before `at`. Returns undefined if
 * there is too little history.
 */
export function tuneModel(
  name: LearnedRankerName,
  pulls: readonly PullRequest[],
  at: Time,
  context: RepositoryContext,
  { config, papers }: { config?: Config; papers?: Papers } = {},
): unknown {
  const timeline = new Timeline(pulls);
  const ranker = selfTuningRanker(name, timeline.index, { papers });
  const start = warmUpStart(pulls, at);
  const warmUp = pulls.filter(({ createdAt }) => start <= createdAt && createdAt < at);
  for (const query of openings(timeline, warmUp, context, config)) ranker.warmUp(query);
  timeline.advanceTo(at);
  return ranker.modelAt(at);
}
