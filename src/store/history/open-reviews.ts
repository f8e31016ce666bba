import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { openReviewers, openUntil } from "../../policy/load.js";
import type { Sql } from "../database/database.js";
import { OF_PULL } from "../of-pull.js";

/** People's ids stand for their logins. */
interface OpenPull extends Pick<PullRequest, "number" | "draft" | "reviews" | "requests"> {
  lastActivity: Time;
}

const milliseconds = (time: string): string => `(date_part('epoch', ${time}) * 1000)::bigint`;

const OPEN_PULLS = `
  select number, draft, coalesce(activity.reviews, '[]') as reviews, coalesce(asked.requests, '[]') as requests,
    ${milliseconds("greatest(created_at, activity.latest, asked.latest)")} as "lastActivity"
  from pull_requests pull,
    lateral (
      select max(at) as latest,
        json_agg(
          json_build_object('by', person_id::text, 'at', ${milliseconds("at")}, 'state', state)
          order by at, length(source_id), source_id
        ) filter (where kind = 'reviews') as reviews
      from events where ${OF_PULL} and not deleted
    ) activity,
    lateral (
      select max(greatest(at, removed_at)) as latest,
        json_agg(json_build_object('reviewer', reviewer_id::text, 'at', ${milliseconds("at")}))
          filter (where removed_at is null) as requests
      from review_requests where ${OF_PULL}
    ) asked
  where repository_id = $1 and number = any($2) and closed_at is null`;

/**
 * Brings `open_reviews` in step with what is stored of these pull requests, so that an organisation's load can be read
 * without its history. Call it after every write to their events or requests.
 */
export async function refreshOpenReviews(sql: Sql, repositoryId: number, numbers: readonly number[]): Promise<void> {
  const pulls = await sql<OpenPull>(
    `with cleared as (delete from open_reviews where repository_id = $1 and number = any($2)) ${OPEN_PULLS}`,
    [repositoryId, numbers],
  );
  const rows = pulls.flatMap((pull) => {
    const open_until = new Date(openUntil(pull, pull.lastActivity));
    return Array.from(openReviewers(pull), (person_id) => ({ number: pull.number, person_id, open_until }));
  });
  if (rows.length === 0) return;
  await sql(
    `insert into open_reviews select $1, number, person_id, open_until
     from json_populate_recordset(null::open_reviews, $2)`,
    [repositoryId, JSON.stringify(rows)],
  );
}
