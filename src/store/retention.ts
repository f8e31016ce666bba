import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";

/**
 * Deletes the installations and repositories that were removed before `before`, and the people who appear nowhere else.
 */
export async function deleteRemoved(sql: Sql, before: Time): Promise<void> {
  const expired = await sql<{ id: number }>(
    `select repositories.id from repositories join installations on installations.id = installation_id
     where least(repositories.removed_at, installations.removed_at) < $1`,
    [new Date(before)],
  );
  // One at a time, so that a large organisation makes no statement that outlasts its time limit.
  for (const { id } of expired) await sql("delete from repositories where id = $1", [id]);
  const uninstalled = await sql<{ id: number }>("delete from installations where removed_at < $1 returning id", [
    new Date(before),
  ]);
  if (expired.length + uninstalled.length === 0) return;
  await sql(
    `delete from failing_jobs where repository_id = any($1) or installation_id = any($2)`,
    [expired, uninstalled].map((rows) => rows.map(({ id }) => id)),
  );
  await sql(
    `with involved (id) as (
       select author_id from pull_requests union select merged_by_id from pull_requests
       union select person_id from events union select person_id from commit_paths
       union select reviewer_id from review_requests union select by_id from review_requests
       union select removed_by_id from review_requests union select by_id from timeline_events
       union select person_id from open_reviews union select person_id from picks union select person_id from absences
     ), forgotten as (delete from people where not exists (select from involved where involved.id = people.id))
     update installations set directory_version = directory_version + 1`,
  );
}

export async function pruneRecords(sql: Sql, before: Time): Promise<void> {
  await sql("with old_failures as (delete from failures where at < $1) delete from commands where at < $1", [
    new Date(before),
  ]);
}
