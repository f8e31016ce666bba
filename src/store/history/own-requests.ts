import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Database, Sql } from "../database/database.js";
import { refreshOpenReviews } from "./open-reviews.js";
import { raiseVersion } from "./rows.js";

/** Stores requests that the bot has just made, which spares reading the pull request again for each. */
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
      `with asked as (
         select id from people where lower(login) = any($3) and id not in (
           select reviewer_id from review_requests where repository_id = $1 and number = $2 and removed_at is null
         )
       ),
       requested as (insert into review_requests select $1, $2, id, null, true, $4 from asked)
       update pull_requests set version = $5, fetched_at = $6 where repository_id = $1 and number = $2`,
      [
        pull.repositoryId,
        pull.number,
        reviewers.map((login) => login.toLowerCase()),
        new Date(at),
        version,
        new Date(),
      ],
    );
    await refreshOpenReviews(sql, pull.repositoryId, [pull.number]);
  });
}

export async function isOwnRequest(
  sql: Sql,
  pull: { repositoryId: number; number: number },
  reviewerId: number,
): Promise<boolean> {
  const rows = await sql(
    `select from decisions join picks on decision_id = decisions.id
       join open_reviews using (repository_id, number, person_id)
     where repository_id = $1 and number = $2 and person_id = $3`,
    [pull.repositoryId, pull.number, reviewerId],
  );
  return rows.length > 0;
}
