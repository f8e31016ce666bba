import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { LOAD_MEMORY, type Workload, workloadOf } from "../policy/load.js";
import type { Sql } from "./database/database.js";
import { IS_NO_PROMPT, promptersIn } from "./prompts.js";

const ACTIVE_REPOSITORIES =
  "select id from repositories where installation_id = $1 and removed_at is null and not archived";

export interface OrganisationLoad extends Workload {
  login: Login;
  openReviewsElsewhere: number;
  openAuthoredElsewhere: number;
}

/**
 * Returns each person's load in the installation, leaving out the pull request in `where`. A pick counts from the
 * moment it is recorded, before GitHub has been asked. "Elsewhere" means outside `repositoryId`.
 */
export async function listLoads(
  sql: Sql,
  where: { installationId: number; repositoryId: number; number: number },
  at: Time,
): Promise<OrganisationLoad[]> {
  const rows = await sql<Omit<OrganisationLoad, "recentRequests" | "fadedRequests"> & { askedAt: Time[] }>(
    `with active as (${ACTIVE_REPOSITORIES}),
       prompters as materialized (${promptersIn("id in (table active)", "$5")}),
       reviewing as (
         select repository_id, number, person_id from open_reviews
         where repository_id in (table active) and open_until > $4
         union
         select repository_id, number, person_id from decisions join picks on decision_id = id
         where not completed and mode = 'request' and made_at > $4::timestamptz - interval '1 day'
           and repository_id in (table active)
       ),
       asked as (
         select person_id, max(at) as at from (
           select repository_id, number, reviewer_id as person_id, at from review_requests request
           where repository_id in (table active) and at > $5
             and ${IS_NO_PROMPT}
           union all
           select repository_id, number, person_id, at from picks join decisions on decision_id = id
           where installation_id = $1 and at > $5 and (shadow_in is null or shadow_in = $2)
         ) requests
         where (repository_id, number) <> ($2, $3) group by repository_id, number, person_id
       ),
       work (person_id, reviews, reviews_elsewhere, authored_elsewhere, asked_at, extras) as (
         select person_id, count(*), count(*) filter (where repository_id <> $2), 0, null, 0 from reviewing
         where (repository_id, number) <> ($2, $3) group by person_id
         union all
         select author_id, 0, 0, count(*), null, 0 from pull_requests
         where closed_at is null and repository_id in (table active) and repository_id <> $2 group by author_id
         union all
         select person_id, 0, 0, 0, json_agg((date_part('epoch', at) * 1000)::bigint order by at desc)::text, 0
         from asked group by person_id
         union all
         select person_id, 0, 0, 0, null, count(*) from extra_requests join decisions on decision_id = id
         where installation_id = $1 and at > $4::timestamptz - interval '24 hours'
           and (completed or (repository_id, number) <> ($2, $3))
         group by person_id
       )
     select login, sum(reviews)::int as "openReviews", sum(reviews_elsewhere)::int as "openReviewsElsewhere",
       sum(authored_elsewhere)::int as "openAuthoredElsewhere", sum(extras)::int as "extraRequests",
       coalesce(max(asked_at), '[]')::json as "askedAt"
     from work join people on people.id = person_id group by login`,
    [where.installationId, where.repositoryId, where.number, new Date(at), new Date(at - LOAD_MEMORY)],
  );
  return rows.map(({ askedAt, ...row }) => ({ ...row, ...workloadOf(askedAt, row.openReviews, at) }));
}

export interface ReviewCount {
  repositoryId: number;
  login: Login;
  count: number;
}

/**
 * Counts the pull requests reviewed since `since`, by repository and reviewer. With `author`, only that author's count.
 */
export function countReviews(sql: Sql, installationId: number, since: Time, author?: Login): Promise<ReviewCount[]> {
  return sql<ReviewCount>(
    `select repository_id as "repositoryId", login, count(distinct number) as count
     from events join people on people.id = person_id
     where repository_id in (${ACTIVE_REPOSITORIES}) and kind = 'reviews' and not deleted and at >= $2
       ${author === undefined ? "" : ONE_AUTHORS}
     group by repository_id, login`,
    [installationId, new Date(since), ...(author === undefined ? [] : [author])],
  );
}

const ONE_AUTHORS = `and (repository_id, number) in (
  select repository_id, number from pull_requests
  where author_id in (select id from people where lower(login) = lower($3)) and created_at >= $2
  order by created_at desc limit 200
)`;

export async function listRepositoryIds(sql: Sql, installationId: number, withPrivate: boolean): Promise<number[]> {
  const rows = await sql<{ id: number }>(`${ACTIVE_REPOSITORIES} and ($2 or not private)`, [
    installationId,
    withPrivate,
  ]);
  return rows.map((row) => row.id);
}
