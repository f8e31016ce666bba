// Jobs that are queued for an exact time, where the next sweep would come too late.

import type { InPull } from "../../github/webhook-events.js";
import type { Repository } from "../../store/repositories.js";
import { job, later } from "../job-catalogue.js";
import type { Services } from "../services.js";
import type { EvaluatedRow } from "./stored-states.js";

/**
 * Queues a timed job for each pull request whose reviewer is to be requested again before the next half-hourly sweep.
 */
export async function queueTimers(
  { queue, pacing, clock }: Services,
  { installationId, id: repositoryId }: Repository,
  rows: readonly EvaluatedRow[],
): Promise<void> {
  const timers = rows.flatMap(({ number, state }) => {
    const steps = state.reviewers.flatMap((reviewer) => reviewer.steps).filter(({ kind }) => kind === "request-again");
    const wait = Math.min(...steps.map(({ at }) => at - clock()).filter((time) => time > 0));
    const where: InPull = { installationId, repositoryId, number };
    return wait <= pacing.longestTimer ? [later(job("pull", { ...where, isTimer: true }), wait)] : [];
  });
  await queue.add(...timers);
}
