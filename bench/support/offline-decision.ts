import type { Time } from "#built/history/time.js";
import type { PullRequest } from "#built/history/types.js";
import { DEFAULT_CONFIG } from "#built/policy/config/schema.js";
import { decide } from "#built/policy/decide.js";
import { OfflineWorld } from "#built/policy/offline-world.js";
import { createRanker } from "#built/ranking/create-ranker.js";
import type { HistoryIndex } from "#built/ranking/history-index.js";
import type { RankerName } from "#built/ranking/ranker.js";

/** Makes whole decisions: workloads, ranking, policy and evidence. */
export function decider(
  index: HistoryIndex,
  name: RankerName = DEFAULT_CONFIG.ranker,
): (pull: PullRequest, at: Time) => void {
  const world = new OfflineWorld(index);
  const ranker = createRanker(name, index);
  return (pull, at) => {
    const { picks } = decide({ index, ranker, config: DEFAULT_CONFIG, situation: world.situation(pull, at) });
    world.record(
      pull,
      picks.map(({ login }) => login),
    );
  };
}
