import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { openings } from "../../training/openings.js";
import { Timeline } from "../../training/timeline.js";
import { type CandidateRows, candidateRows } from "./candidates.js";

/** A pull request's candidates as they stood when it opened. Who reviewed is looked up when training. */
export interface CandidatesAtOpening extends CandidateRows {
  number: number;
  createdAt: Time;
}

/** Replays `history` and observes each of `chosen`. */
export function replayObservations(
  history: readonly PullRequest[],
  chosen: readonly PullRequest[],
  context: RepositoryContext,
  config?: Config,
): CandidatesAtOpening[] {
  const timeline = new Timeline(history);
  return Array.from(openings(timeline, chosen, context, config), (query) => ({
    number: query.pull.number,
    createdAt: query.at,
    ...candidateRows(timeline.index, query),
  }));
}
