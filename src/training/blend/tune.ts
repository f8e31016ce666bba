import { byOpening } from "../../history/opening-order.js";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import { networkOrShipped } from "../../ranking/blend/blend-ranker.js";
import { measureField } from "../../ranking/blend/inputs.js";
import { toModel } from "../../ranking/blend/model.js";
import { MEMORY } from "../../ranking/history-index.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { openings } from "../openings.js";
import { Timeline } from "../timeline.js";
import { STUDIED_PULLS, Tuner } from "./tuner.js";

/**
 * Replays the weekly tuning over the latest of the cleaned `pulls`, starting from the shipped weights.
 * Returns a model for `createBlendRanker` only if it beat them on the latest pull requests.
 */
export function tuneBlend(
  pulls: PullRequest[],
  at: Time,
  context: RepositoryContext,
  config?: Config,
): unknown | undefined {
  const timeline = new Timeline(pulls);
  const tuner = new Tuner(timeline.index, networkOrShipped(undefined));
  const latest = pulls
    .filter((pull) => pull.createdAt >= at - MEMORY && pull.createdAt < at && pull.files.length > 0)
    .sort(byOpening)
    .slice(-STUDIED_PULLS);
  for (const query of openings(timeline, latest, context, config)) {
    tuner.advanceTo(query.at);
    tuner.note(query, measureField(timeline.index, query));
  }
  timeline.advanceTo(at);
  tuner.runRound(at);
  return tuner.winner && toModel(tuner.winner);
}
