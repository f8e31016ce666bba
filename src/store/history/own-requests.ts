import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { REVIEW_LAPSES_AFTER } from "../../policy/load.js";
import type { Database, Sql } from "../database/database.js";
import { raiseVersion } from "./rows.js";

/** Stores the requests that the bot has just made, so that they count as load before GitHub is read again. */
export async function saveOwnRequests(
  database: Database,
  pull: { repositoryId: number; number: number },
  reviewers: readonly Login[],
  at: Time,
): Promise<void> {
  if (reviewers.length === 0) return;
  await database.transaction(async (sql) => {
    const version = await raiseVersion(sql, pull.repositoryId);
    await sql(
      `with asked as (select id from people where lower(login) = any($3)),
       requested as (
         insert into review_requests select $1, $2, id, null, true, $4 from asked where id not in (
           select reviewer_id from review_requests where repository_id = $1 and number = $2 and at >= $4
         )
       ),
       awaited as (insert into open_reviews select $1, $2, id, $7 from asked on conflict do nothing)
       update pull_requests set version = $5, fetched_at = $6 where repository_id = $1 and number = $2`,
      [
        pull.repositoryId,
        pull.number,
        reviewers.map((login) => login.toLowerCase()),
        new Date(at),
        version,
        new Date(),
        new Date(at + REVIEW_LAPSES_AFTER),
      ],
    );
  });
}

/** Whether the bot picked this person and already knows that they are requested, so that a delivery says nothing new. */
export async function isOwnRequest(
  sql: Sql,
  pull: { repositoryId: number; number: number },
  reviewerId: number,
): Promise<boolean> {
  const rows = await sql(
    `select from decisions join picks on decision_id = decisions.id
       join review_states using (repository_id, number) join people on people.id = person_id
     where repository_id = $1 and number = $2 and person_id = $3 and (pull -> 'requested')::jsonb ? login`,
    [pull.repositoryId, pull.number, reviewerId],
  );
  return rows.length > 0;
}
