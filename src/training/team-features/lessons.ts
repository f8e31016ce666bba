import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { type CandidateRows, candidateRows } from "../../ranking/team/candidates.js";
import { openings } from "../openings.js";
import { Timeline } from "../timeline.js";

/** A pull request's candidates as they stood when it opened. What came of it is looked up when it is studied. */
export interface Lesson extends CandidateRows {
  number: number;
  createdAt: Time;
}

/** Replays `history` and observes each of `chosen`. */
export function replayLessons(
  history: readonly PullRequest[],
  chosen: readonly PullRequest[],
  context: RepositoryContext,
  config?: Config,
): Lesson[] {
  const timeline = new Timeline(history);
  return Array.from(openings(timeline, chosen, context, config), (query) => ({
    number: query.pull.number,
    createdAt: query.at,
    ...candidateRows(timeline.index, query),
  }));
}
