// Training fits the learned rankers to one repository. This file is the one schedule by which that happens: a tuner
// ranks each pull request as it opened, and learns in a round at the start of each week. A backtest keeps it going
// through its span; the live app runs the warm-up alone, and stores the model that a backtest would begin with.
import { DAY, type Time, YEAR } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Candidate, Query, Ranker, RankerName, RepositoryContext } from "../ranking/ranker.js";
import { BlendTuner, type Premeasured } from "./blend/tuner.js";
import { openings } from "./openings.js";
import { TeamFeaturesTuner } from "./team-features/tuner.js";
import { Timeline } from "./timeline.js";

export const TUNE_EVERY: number = 7 * DAY;
const MOST_WARM_UP_PULLS = 1500;

interface Tuner {
  /** Ranks with the model in use, and keeps what it saw to learn from. */
  rank(query: Query): Candidate[];
  runRound(at: Time): void;
  /** The model in use, as JSON. Undefined until there has been enough to learn from. */
  model(): unknown;
}

const TUNERS = { blend: BlendTuner, "team-features": TeamFeaturesTuner } satisfies Partial<
  Record<RankerName, new (index: HistoryIndex, weights?: unknown, premeasured?: Premeasured) => Tuner>
>;

export type LearnedRankerName = keyof typeof TUNERS;

export function isLearned(name: RankerName): name is LearnedRankerName {
  return name in TUNERS;
}

/** A learned ranker that is to start at `at` first sees the pull requests opened from this moment on. */
export function warmUpStart(pulls: readonly PullRequest[], at: Time): Time {
  const earlier = Float64Array.from(pulls, ({ createdAt }) => createdAt).filter((createdAt) => createdAt < at);
  return Math.max(at - YEAR, earlier.sort().at(-MOST_WARM_UP_PULLS) ?? -Infinity);
}

export interface SelfTuningRanker extends Required<Ranker> {
  modelAt(at: Time): unknown;
}

/** Queries must come in time order. `weights` are the blend's starting weights, in place of the shipped ones. */
export function selfTuningRanker(
  name: LearnedRankerName,
  index: HistoryIndex,
  weights?: unknown,
  premeasured?: Premeasured,
): SelfTuningRanker {
  const tuner: Tuner = new TUNERS[name](index, weights, premeasured);
  let lastWeek = -Infinity;
  const tunerAt = (at: Time): Tuner => {
    const week = Math.floor(at / TUNE_EVERY);
    if (week > lastWeek) tuner.runRound(at);
    lastWeek = week;
    return tuner;
  };
  const rank = (query: Query): Candidate[] => tunerAt(query.at).rank(query);
  return { rank, warmUp: rank, modelAt: (at) => tunerAt(at).model() };
}

/** A model for `createRanker` from cleaned pull requests as they stood before `at`. Undefined with too little history. */
export function tuneModel(
  name: LearnedRankerName,
  pulls: readonly PullRequest[],
  at: Time,
  context: RepositoryContext,
  config?: Config,
): unknown {
  const timeline = new Timeline(pulls);
  const ranker = selfTuningRanker(name, timeline.index);
  const start = warmUpStart(pulls, at);
  const warmUp = pulls.filter(({ createdAt }) => start <= createdAt && createdAt < at);
  for (const query of openings(timeline, warmUp, context, config)) ranker.warmUp(query);
  timeline.advanceTo(at);
  return ranker.modelAt(at);
}
