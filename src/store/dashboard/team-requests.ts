import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";
import { IS_NO_PROMPT, promptersIn } from "../prompts.js";
import { milliseconds } from "../sql-fragments.js";
import { REVIEWS_OF_PULL } from "./fragments.js";

/** What a team did about one pull request on which it, or one of its members, was requested. */
export interface TeamRequest {
  slug: string;
  /** The first request. */
  askedAt: Time;
  /** The first member who was requested. Null if only the team was. */
  askedId: number | null;
  /** When the pull request closed or the last request was removed. Null while a request stands. */
  endedAt: Time | null;
  /** The first review by any member since the request. Null if there is none. */
  reviewedAt: Time | null;
  reviewerId: number | null;
  approvedAt: Time | null;
  approverId: number | null;
}

/** `teams` have lower-case slugs and logins. A request to a person counts for each of their teams. */
export function listTeamRequests(
  sql: Sql,
  repositoryIds: readonly number[],
  teams: readonly { slug: string; members: string[] }[],
  since: Time,
): Promise<TeamRequest[]> {
  return sql<TeamRequest>(
    `with prompters as materialized (${promptersIn("id = any($1)", "$3")}),
     team as materialized (
       select slug, array(select id from people where lower(login) = any(members)) as ids
       from json_to_recordset($2) as given (slug text, members text[])
     ), asked as (
       select slug, repository_id, number, min(at) as asked_at,
         (array_agg(person_id order by at) filter (where person_id is not null))[1] as asked_id,
         -- GitHub's own assignment, like the bot, replaces a team's request by a member's.
         case when bool_and(removed_at is not null) then max(removed_at) end as removed_at
       from (
         select slug, repository_id, number, at, removed_at, person_id
         from review_requests request
           join (select slug, unnest(ids) as person_id from team) member on person_id = reviewer_id
         where repository_id = any($1) and at >= $3 and ${IS_NO_PROMPT}
         union all
         select slug, repository_id, number, at, removed_at, null from team_requests join team using (slug)
         where repository_id = any($1) and at >= $3
       ) requests group by repository_id, number, slug
     )
     select slug, ${milliseconds("asked_at")} as "askedAt", asked_id as "askedId",
       ${milliseconds("least(removed_at, closed_at)")} as "endedAt", answers.*
     from asked join team using (slug) join pull_requests pull using (repository_id, number), lateral (
       select ${milliseconds("min(at)")} as "reviewedAt", (array_agg(person_id order by at))[1] as "reviewerId",
         ${milliseconds("min(at) filter (where state = 'approved')")} as "approvedAt",
         (array_agg(person_id order by at) filter (where state = 'approved'))[1] as "approverId"
       from ${REVIEWS_OF_PULL} and at >= asked_at and person_id = any(ids)
     ) answers`,
    [repositoryIds, JSON.stringify(teams), new Date(since)],
  );
}
