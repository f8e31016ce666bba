import type { Span } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { WorldSettings } from "../policy/offline-world.js";
import { type FeatureMatrix, measureFeatures } from "../ranking/blend/features.js";
import { createRanker } from "../ranking/create-ranker.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Ranker } from "../ranking/ranker.js";
import type { Premeasured } from "../training/blend/tuner.js";
import { isLearned, selfTuningRanker } from "../training/schedule.js";
import type { Contestant } from "./result.js";

/** What every protocol starts from. */
export interface Trial extends WorldSettings {
  /** Uncleaned, oldest first. */
  pulls: readonly PullRequest[];
  span: Span;
  contestants: readonly Contestant[];
  /**
   * The blend's features for the pull requests before the span, by number. No pick can change them, so runs that are
   * given the same map measure them only once.
   */
  warmUpFeatures?: Map<number, FeatureMatrix>;
  onProgress?: (done: number, total: number) => void;
}

/**
 * Returns the settings without the access list. That list is today's, and would rule out reviewers who have since left.
 */
export function pastSettings({ config, codeowners, directory }: Trial): WorldSettings {
  return { config, codeowners, directory: { ...directory, access: undefined } };
}

/** A contestant's ranker as the live app would run it, learning as it goes. */
export function liveRanker(
  { ranker, hypergraph }: Contestant,
  index: HistoryIndex,
  { weights, papers, span, warmUpFeatures }: Trial,
): Ranker {
  const premeasured: Premeasured = (query) => {
    if (!warmUpFeatures || query.at >= span.from) return undefined;
    const { number } = query.pull;
    if (!warmUpFeatures.has(number)) warmUpFeatures.set(number, measureFeatures(index, query));
    return warmUpFeatures.get(number);
  };
  if (isLearned(ranker)) return selfTuningRanker(ranker, index, { weights, premeasured, papers });
  return createRanker(ranker, index, { hypergraph, papers });
}
