import type { Time } from "../../history/time.js";
import type { Login, ReviewVerdict } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import type { PullKey } from "../decisions.js";
import type { StoredKind } from "../history/timeline.js";
import { milliseconds, OF_PULL } from "../sql-fragments.js";
import { REVIEWS_OF_PULL } from "./fragments.js";

/** What people did on a pull request. Lists are oldest first, and a null login is a deleted or erased person. */
export interface PullStory {
  title: string;
  author: Login | null;
  createdAt: Time;
  closedAt: Time | null;
  merged: boolean;
  mergedBy: Login | null;
  draft: boolean;
  requests: {
    reviewer: Login;
    by: Login | null;
    automatic: boolean;
    at: Time;
    removedAt: Time | null;
    removedBy: Login | null;
  }[];
  /** A dismissed review has its original state, such as "approved", if the timeline has its dismissal. */
  reviews: { id: string; by: Login; at: Time; state: ReviewVerdict | null }[];
  timeline: { kind: StoredKind; by: Login | null; at: Time; reviewId: string | null }[];
  /** Who wrote the command behind each decision, by the decision's id. Missing if the comment was deleted. */
  commandAuthors: Record<number, Login>;
}

const loginOf = (id: string): string => `(select login from people where id = ${id})`;

export async function findPullStory(sql: Sql, { repositoryId, number }: PullKey): Promise<PullStory | undefined> {
  const [story] = await sql<PullStory>(
    `select title, ${loginOf("author_id")} as author, created_at as "createdAt", closed_at as "closedAt", merged,
       ${loginOf("merged_by_id")} as "mergedBy", draft,
       (select coalesce(json_agg(request order by at, reviewer), '[]') from (
         select ${loginOf("reviewer_id")} as reviewer, ${loginOf("by_id")} as by, automatic, ${milliseconds("at")} as at,
           ${milliseconds("removed_at")} as "removedAt", ${loginOf("removed_by_id")} as "removedBy"
         from review_requests where ${OF_PULL}
       ) request) as requests,
       (select coalesce(json_agg(review order by at, by), '[]') from (
         select source_id as id, ${loginOf("person_id")} as by, ${milliseconds("at")} as at,
           coalesce((select min(previous_state) from timeline_events where ${OF_PULL} and review_id = source_id), state) as state
         from ${REVIEWS_OF_PULL}
       ) review) as reviews,
       (select coalesce(json_agg(event), '[]') from (
         select kind, ${loginOf("by_id")} as by, ${milliseconds("at")} as at, review_id as "reviewId"
         from timeline_events where ${OF_PULL} order by position
       ) event) as timeline,
       (select coalesce(json_object_agg(decision_id, ${loginOf("person_id")}), '{}') from (
         select decisions.id as decision_id, person_id from decisions join events using (repository_id, number)
         where ${OF_PULL} and kind = 'comments' and occasion like 'command:' || source_id || ':%'
       ) command) as "commandAuthors"
     from pull_requests pull where repository_id = $1 and number = $2::bigint`,
    [repositoryId, number],
  );
  return story;
}

export async function findPullOfDecision(sql: Sql, id: number): Promise<PullKey | undefined> {
  const [pull] = await sql<PullKey>(`select repository_id as "repositoryId", number from decisions where id = $1`, [
    id,
  ]);
  return pull;
}
