import type { Time } from "../../history/time.js";
import type { Login, ReviewState } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import type { PullKey } from "../decisions.js";
import { OF_PULL } from "../of-pull.js";
import { milliseconds, REVIEWS_OF_PULL } from "./fragments.js";

/** What people did on a pull request. Lists are oldest first. */
export interface PullStory {
  title: string;
  author: Login | null;
  createdAt: Time;
  closedAt: Time | null;
  merged: boolean;
  draft: boolean;
  requests: { reviewer: Login; by: Login | null; automatic: boolean; at: Time; removedAt: Time | null }[];
  reviews: { by: Login; at: Time; state: ReviewState | null }[];
}

const loginOf = (id: string): string => `(select login from people where id = ${id})`;

export async function findPullStory(sql: Sql, { repositoryId, number }: PullKey): Promise<PullStory | undefined> {
  const [story] = await sql<PullStory>(
    `select title, ${loginOf("author_id")} as author, created_at as "createdAt", closed_at as "closedAt", merged, draft,
       (select coalesce(json_agg(request order by at, reviewer), '[]') from (
         select ${loginOf("reviewer_id")} as reviewer, ${loginOf("by_id")} as by, automatic,
           ${milliseconds("at")} as at, ${milliseconds("removed_at")} as "removedAt"
         from review_requests where ${OF_PULL}
       ) request) as requests,
       (select coalesce(json_agg(review order by at, by), '[]') from (
         select ${loginOf("person_id")} as by, ${milliseconds("at")} as at, state from ${REVIEWS_OF_PULL}
       ) review) as reviews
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
