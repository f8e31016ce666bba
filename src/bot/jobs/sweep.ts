// The sweep finds pull requests that need something though nothing happened to them: time has passed, someone has left
// or come back, or the config has changed. It works from stored states, so only those pull requests cost quota.
// They are then caught up one at a time, in order of priority, because reviewers' limits may not stretch to all.

import { RateLimited } from "../../github/client/rate-limits.js";
import { listBusy } from "../../github/people.js";
import type { Login } from "../../history/types.js";
import { nextActions, priorityOf } from "../../policy/review-state/next-actions.js";
import { PROMPT_WITHIN } from "../../policy/review-state/review-state.js";
import { findRepository, listRepositories, type Repository } from "../../store/repositories.js";
import {
  beginPeriodicSweep,
  findNextToCatchUp,
  listRepositoriesToSweep,
  saveCatchUpOrder,
} from "../../store/review-states.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { handlePull, queueTimers } from "./pull.js";
import { type EvaluatedRow, StoredStates } from "./stored-states.js";

const PAGE = 250;

export async function sweep(services: Services, { installationId, scope }: Payloads["follow-up"]): Promise<void> {
  const { database, github, clock } = services;
  const { sql } = database;
  if (scope === "periodic") await beginPeriodicSweep(sql, installationId, clock());
  const withActions = scope === "with-actions";
  const ids = await listRepositoriesToSweep(sql, installationId, withActions);
  if (ids.length === 0) return;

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
  const free = [...new Set(due.flatMap((pull) => pull.free ?? []))];
  const busy =
    free.length > 0 ? await listBusy((await github.asInstallation(installationId)).client, free, clock()) : [];
  await saveCatchUpOrder(
    sql,
    due.filter((pull) => pull.free?.some((login) => !busy.includes(login)) ?? true),
  );
  await queueNextCatchUp(services, installationId);
}

/** After an outage, redeliveries bring the oldest pull requests first. They wait until the newer ones have been read. */
function awaitsSync({ clock }: Services, { syncedAt }: Repository, { state }: EvaluatedRow): boolean {
  const isBehind = syncedAt !== null && syncedAt < clock() - PROMPT_WITHIN;
  return isBehind && nextActions(state, clock()).some(({ goal }) => goal.kind === "fill" && goal.isExtra);
}

/** Handles the pull request whose turn it is, and queues the next. */
export async function catchUp(services: Services, where: Payloads["catch-up"]): Promise<void> {
  const { database, github, queue } = services;
  const { installationId, repositoryId, number } = where;
  const repository = await findRepository(database.sql, repositoryId);
  try {
    // Those before it may have taken up whoever it was waiting for.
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

async function queueNextCatchUp({ database, queue }: Services, installationId: number): Promise<void> {
  const next = await findNextToCatchUp(database.sql, installationId);
  if (next) await queue.add(job("catch-up", { installationId, ...next }));
}

/** Brings some states up to date after a write, and starts a sweep if any of those pull requests now needs a job. */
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
