import { pullAsOf } from "../history/as-of.js";
import { byOpening } from "../history/opening-order.js";
import type { PullRequest } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { asRanked } from "../policy/query.js";
import type { Query, RepositoryContext } from "../ranking/ranker.js";
import type { Timeline } from "./timeline.js";

/**
 * Each pull request as it was on opening, oldest first, with the timeline moved to that moment. With a `config`, its
 * files are those that a decision would rank on.
 */
export function* openings(
  timeline: Timeline,
  pulls: readonly PullRequest[],
  today: RepositoryContext,
  config?: Config,
): Generator<Query> {
  // Today's workloads and commits say nothing of the moments being replayed.
  const context = { ...today, elsewhere: undefined, pathCommits: undefined };
  for (const pull of pulls.toSorted(byOpening)) {
    const at = pull.createdAt;
    timeline.advanceTo(at);
    const opened = pullAsOf(pull, at);
    yield { pull: config ? asRanked(timeline.index, config, opened, at) : opened, at, context };
  }
}
