import type { Sql } from "../database/database.js";

export async function recordHeartbeat(sql: Sql, workerIds: readonly string[]): Promise<void> {
  await sql("insert into workers select unnest($1::text[]), now() on conflict (id) do update set seen_at = now()", [
    workerIds,
  ]);
}

/**
 * Unlocks the jobs of workers that have been silent for `silentFor` ms. graphile-worker alone would wait four hours.
 */
export async function releaseDeadWorkers(sql: Sql, silentFor: number): Promise<void> {
  await sql(
    `with silence as (select now() - $1 * interval '1 millisecond' as since),
       forgotten as (delete from workers using silence where seen_at < since)
     select graphile_worker.force_unlock_workers(array_agg(distinct locked_by))
     from graphile_worker.jobs, silence
     where locked_at < since and locked_by not in (select id from workers where seen_at >= since)
     having count(*) > 0`,
    [silentFor],
  );
}
