import type { Account } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import type { PullKey } from "../decisions.js";
import { OF_PULL } from "../of-pull.js";
import { openReviewsAt } from "../workloads.js";
import { milliseconds, REVIEWS_OF_PULL } from "./fragments.js";

export interface PullReviewer extends Account {
  /** Their latest request that was not removed. */
  askedAt: Time | null;
  reviewedAt: Time | null;
  /** `lapsed` is open but for the pull request having gone quiet, and is no longer load. */
  state: "open" | "lapsed" | "approved";
}

export interface OpenPull extends PullKey {
  title: string;
  author: Login | null;
  createdAt: Time;
  /** Passed over by the config's skip rules, or for want of a valid config. */
  skipped: boolean;
  latestDecisionId: number | null;
  /** Who is asked, or has reviewed. */
  reviewers: PullReviewer[];
}

/** Without drafts. With `reviewer`, only those that this person has not finished reviewing. */
export function listOpenPulls(
  sql: Sql,
  repositoryIds: readonly number[],
  now: Time,
  reviewer?: Login,
): Promise<OpenPull[]> {
  return sql<OpenPull>(
    `select repository_id as "repositoryId", number, title, created_at as "createdAt",
       (select login from people where id = author_id) as author,
       held and latest.id is null as skipped, latest.id as "latestDecisionId",
       (select coalesce(json_agg(reviewer order by login), '[]') from (
         select person_id as id, (select login from people where id = person_id),
           ${milliseconds(`(
             select max(at) from review_requests where ${OF_PULL} and reviewer_id = person_id and removed_at is null
           )`)} as "askedAt",
           ${milliseconds("max(at)")} as "reviewedAt", (array['approved', 'lapsed', 'open'])[max(state)] as state
         from (
           select person_id, at, 1 as state from ${REVIEWS_OF_PULL}
           union all select person_id, null, 2 from open_reviews where ${OF_PULL}
           union all select person_id, null, 3 from ${openReviewsAt("$2")} where ${OF_PULL}
         ) parts group by person_id
       ) reviewer) as reviewers
     from pull_requests pull, lateral (
       select max(id + 0) as id from decisions where ${OF_PULL} and mode <> 'answer' and completed
     ) latest
     where repository_id = any($1) and closed_at is null and not draft ${reviewer === undefined ? "" : ONE_REVIEWERS}
     order by created_at, number`,
    [repositoryIds, new Date(now), ...(reviewer === undefined ? [] : [reviewer])],
  );
}

const ONE_REVIEWERS = `and (repository_id, number) in (
  select repository_id, number from open_reviews join people on people.id = person_id where lower(login) = lower($3)
)`;
