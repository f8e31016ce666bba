// A catch-up handles a pull request that the sweep found. Each installation's catch-ups run one at a time, in order of
// priority, because reviewers' limits may not stretch to all of them.

import { RateLimited } from "../../github/client/rate-limits.js";
import { findRepository } from "../../store/repositories.js";
import { findNextToCatchUp, saveCatchUpOrder } from "../../store/sweeps.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { handlePull } from "./pull.js";
import { StoredStates } from "./stored-states.js";

/** Handles the pull request that is first in line, and queues a job for the next. */
export async function catchUp(services: Services, where: Payloads["catch-up"]): Promise<void> {
  const { database, github, queue } = services;
  const { installationId, repositoryId, number } = where;
  const repository = await findRepository(database.sql, repositoryId);
  try {
    // We check again, since the pull requests before it may have taken the reviewer that it was waiting for.
    const states = repository && new StoredStates(services, repository);
    const [row] = (await states?.refresh({ numbers: [number] })) ?? [];
    if (row && (await states!.needsJob(row))) {
      (await github.asInstallation(installationId)).limits.requireSpareQuota();
      await handlePull(services, { installationId, repositoryId, number, isItsTurn: true });
    }
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    // It is tried again in a job of its own, so that it holds up none of the others.
    await queue.add(job("pull", { installationId, repositoryId, number, isItsTurn: true }));
  }
  await saveCatchUpOrder(database.sql, [{ repositoryId, number, order: null }]);
  await queueNextCatchUp(services, installationId);
}

export async function queueNextCatchUp({ database, queue }: Services, installationId: number): Promise<void> {
  const next = await findNextToCatchUp(database.sql, installationId);
  if (next) await queue.add(job("catch-up", { installationId, ...next }));
}
