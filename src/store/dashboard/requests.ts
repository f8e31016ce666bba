import type { Account } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";
import { IS_NO_PROMPT, promptersIn } from "../prompts.js";

export interface RequestCount extends Account {
  repositoryId: number;
  /** How many pull requests anyone asked them to review, in the latest span and in the one before. */
  latest: number;
  previous: number;
}

/**
 * Returns a row for each repository and each person who was requested, reviewed or wrote in the last two spans of
 * `length`.
 */
export function countRequests(
  sql: Sql,
  repositoryIds: readonly number[],
  now: Time,
  length: number,
): Promise<RequestCount[]> {
  return sql<RequestCount>(
    `with prompters as materialized (${promptersIn("id = any($1)", "$3")})
     select repository_id as "repositoryId", id, login, latest, previous from (
       select repository_id, id,
         count(*) filter (where asked_at > $2) as latest, count(*) filter (where asked_at <= $2) as previous
       from (
         select repository_id, reviewer_id as id, max(at) as asked_at from review_requests request
         where repository_id = any($1) and at > $3
           and ${IS_NO_PROMPT}
         group by repository_id, number, reviewer_id
         union all
         select repository_id, person_id, null from events
         where repository_id = any($1) and kind = 'reviews' and not deleted and at > $3
         union all
         select repository_id, author_id, null from pull_requests where repository_id = any($1) and created_at > $3
       ) parts group by repository_id, id
     ) counted join people using (id)`,
    [repositoryIds, new Date(now - length), new Date(now - 2 * length)],
  );
}
