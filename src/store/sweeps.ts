// What the sweep stores: which repositories it must look at, and the line of pull requests that await a catch-up.

import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";
import type { PullKey } from "./decisions.js";
import { PULL_KEY } from "./sql-fragments.js";

/** Returns the ids of the repositories that have an open pull request or, if `withActions`, one with next actions. */
export async function listRepositoriesToSweep(
  sql: Sql,
  installationId: number,
  withActions: boolean,
): Promise<number[]> {
  const rows = await sql<{ id: number }>(
    `select id from repositories where installation_id = $1
       and exists (select from review_states where repository_id = id and (has_actions or not $2))`,
    [installationId, withActions],
  );
  return rows.map(({ id }) => id);
}

/** Puts pull requests in line for a catch-up, lowest `order` first. An `order` of null takes one out of the line. */
export async function saveCatchUpOrder(
  sql: Sql,
  pulls: readonly (PullKey & { order: number | null })[],
): Promise<void> {
  if (pulls.length === 0) return;
  await sql(
    `update review_states set catch_up_order = given."order"
     from json_to_recordset($1) as given ("repositoryId" bigint, number integer, "order" double precision)
     where (repository_id, review_states.number) = ("repositoryId", given.number)`,
    [JSON.stringify(pulls.map(({ repositoryId, number, order }) => ({ repositoryId, number, order })))],
  );
}

export async function findNextToCatchUp(sql: Sql, installationId: number): Promise<PullKey | undefined> {
  const [next] = await sql<PullKey>(
    `select ${PULL_KEY} from review_states where catch_up_order is not null
       and repository_id in (select id from repositories where installation_id = $1)
     order by catch_up_order, number desc limit 1`,
    [installationId],
  );
  return next;
}

/**
 * Marks the start of a periodic sweep. It clears `teams_changed`, and sets `upgraded_at` where that is still missing.
 */
export async function beginPeriodicSweep(sql: Sql, installationId: number, at: Time): Promise<void> {
  await sql("update installations set teams_changed = false where id = $1 and teams_changed", [installationId]);
  await sql("update repositories set upgraded_at = $2 where installation_id = $1 and upgraded_at is null", [
    installationId,
    new Date(at),
  ]);
}
