// The sweep finds pull requests that need something though nothing happened to them: time has passed, someone has left
// or come back, or the config has changed. It works from stored states, so it reads no pull request from GitHub. It
// lines up those that it finds for catch-up.ts.

import { listBusy } from "../../github/people.js";
import type { Login } from "../../history/types.js";
import { nextActions, priorityOf } from "../../policy/review-state/next-actions.js";
import { PROMPT_WITHIN } from "../../policy/review-state/review-state.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { beginPeriodicSweep, listRepositoriesToSweep, saveCatchUpOrder } from "../../store/sweeps.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { queueNextCatchUp } from "./catch-up.js";
import { type EvaluatedRow, StoredStates } from "./stored-states.js";
import { queueTimers } from "./timers.js";

const PAGE = 250;

export async function sweep(services: Services, { installationId, scope }: Payloads["follow-up"]): Promise<void> {
  const { database, github, clock } = services;
  const { sql } = database;
  if (scope === "periodic") await beginPeriodicSweep(sql, installationId, clock());
  const withActions = scope === "with-actions";
  const ids = await listRepositoriesToSweep(sql, installationId, withActions);
  if (ids.length === 0) return;

  // `free` lists the people whose being available again is the only reason for a job.
  const due: { repositoryId: number; number: number; order: number; free?: Login[] }[] = [];
  for (const repository of await listRepositories(sql, installationId)) {
    if (repository.archived || !ids.includes(repository.id)) continue;
    const states = new StoredStates(services, repository);
    for (let after = 0, isFull = true; isFull; ) {
      const rows = await states.refresh({ after, limit: PAGE, withActions });
      for (const row of rows) {
        const need = !awaitsSync(services, repository, row) && (await states.needsJob(row));
        const key = { repositoryId: repository.id, number: row.number };
        if (need) due.push({ ...key, order: priorityOf(row.state), free: need === true ? undefined : need });
      }
      await queueTimers(services, repository, rows);
      [after, isFull] = [rows.at(-1)?.number ?? 0, rows.length === PAGE];
    }
  }
  // A "Busy" status is not stored, so GitHub is asked about all those people at once.
  const free = [...new Set(due.flatMap((pull) => pull.free ?? []))];
  const busy =
    free.length > 0 ? await listBusy((await github.asInstallation(installationId)).client, free, clock()) : [];
  await saveCatchUpOrder(
    sql,
    due.filter((pull) => pull.free?.some((login) => !busy.includes(login)) ?? true),
  );
  await queueNextCatchUp(services, installationId);
}

/**
 * Whether a late first request should wait for the sync. After an outage, redeliveries bring the oldest pull requests
 * first, and those must not take the reviewers before the newer ones have been read.
 */
function awaitsSync({ clock }: Services, { syncedAt }: Repository, { state }: EvaluatedRow): boolean {
  const isBehind = syncedAt !== null && syncedAt < clock() - PROMPT_WITHIN;
  return isBehind && nextActions(state, clock()).some(({ goal }) => goal.kind === "fill" && goal.isExtra);
}

/** Updates these pull requests' states after a write, and queues a sweep if any of them now needs a job. */
export async function refreshStates(
  services: Services,
  repository: Repository,
  numbers: readonly number[],
): Promise<void> {
  const states = new StoredStates(services, repository);
  for (const row of numbers.length > 0 ? await states.refresh({ numbers }) : []) {
    if ((await states.needsJob(row)) !== true) continue;
    const { installationId } = repository;
    return services.queue.add(job("follow-up", { installationId, scope: row.hasActions ? "with-actions" : undefined }));
  }
}
