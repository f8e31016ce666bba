import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";

/** Returns the ids of the repositories that have had a pull request since `since`, busiest first. */
export async function listBusiest(sql: Sql, repositoryIds: readonly number[], since: Time): Promise<number[]> {
  // Counting stops at a thousand, since the order among larger repositories does not matter.
  const rows = await sql<{ id: number }>(
    `select id from unnest($1::bigint[]) id, lateral (
       select count(*) as pulls from (select from pull_requests where repository_id = id and created_at >= $2 limit 1000) some_pulls
     ) counted where pulls > 0 order by pulls desc, id`,
    [repositoryIds, new Date(since)],
  );
  return rows.map(({ id }) => id);
}

/**
 * Returns the ids of the repositories where `login` (in lower case) wrote or reviewed since `since`, most work first.
 */
export async function listWorkedIn(
  sql: Sql,
  repositoryIds: readonly number[],
  since: Time,
  login: string,
): Promise<number[]> {
  const rows = await sql<{ id: number }>(
    `select repository_id as id from people, lateral (
       select repository_id from events where person_id = people.id and kind = 'reviews' and at >= $2
       union all select repository_id from pull_requests where author_id = people.id and created_at >= $2
     ) work where lower(login) = $3 and repository_id = any($1) group by repository_id order by count(*) desc, repository_id`,
    [repositoryIds, new Date(since), login],
  );
  return rows.map(({ id }) => id);
}
