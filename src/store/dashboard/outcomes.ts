import type { PullOutcome } from "../../backtest/outcomes.js";
import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";
import { OF_PULL } from "../sql-fragments.js";
import { judgedPicks, REVIEWS_OF_PULL } from "./fragments.js";

const FIRST_DECISIONS = "decisions where repository_id = $1 and occasion = 'automatic' and completed";

/** SQL for when the bot first visibly named a reviewer on the pull request that the query calls `opened`. */
const FIRST_SEEN = `(
  select min(made_at) from decisions
  where repository_id = $1 and number = opened.number and completed and mode in ('request', 'suggest')
)`;

/**
 * Returns SQL for the `PullOutcome` of each row that `pulls` selects, counting reviews up to its `watched_until`.
 * `named` selects, as `id`, the people who were asked; `followed` says whether one of them reviewed.
 */
const outcomesOf = (pulls: string, named: string): string => `
  select date_part('epoch', coalesce(reviews.first, least(closed_at, watched_until)) - created_at) * 1000 as waited,
    reviews.first is not null as reviewed,
    closed_at is null and not exists (select from ${REVIEWS_OF_PULL}) as "stillWaiting",
    case when reviews.first is not null then (select bool_or(id = any(reviews.people)) from (${named}) named) end as followed
  from (${pulls}) pull, lateral (
    select min(at) as first, array_agg(person_id) as people from ${REVIEWS_OF_PULL} and at <= watched_until
  ) reviews
  order by created_at`;

/**
 * Returns the time of the bot's first decision in a repository, if any. After a reinstall, it is before `installedAt`.
 */
export async function findFirstDecisionTime(sql: Sql, repositoryId: number): Promise<Time | undefined> {
  const [row] = await sql<{ at: Time }>(
    "select made_at as at from decisions where repository_id = $1 order by repository_id, id limit 1",
    [repositoryId],
  );
  return row?.at;
}

/**
 * Returns the outcomes of the latest pull requests opened in a span, oldest first, judged by who was requested. Reviews
 * count only until the bot first acted on each.
 */
export function listOutcomesBefore(
  sql: Sql,
  repositoryId: number,
  { from, to, now, limit }: { from: Time; to: Time; now: Time; limit: number },
): Promise<PullOutcome[]> {
  return sql<PullOutcome>(
    outcomesOf(
      `select repository_id, number, created_at, closed_at, least($4, ${FIRST_SEEN}) as watched_until
       from pull_requests opened
       where repository_id = $1 and created_at >= $2 and created_at < $3 order by created_at desc limit $5`,
      `select reviewer_id as id from review_requests where ${OF_PULL}`,
    ),
    [repositoryId, new Date(from), new Date(to), new Date(now), limit],
  );
}

/**
 * Returns the outcomes of the latest pull requests opened since `from` under one mode, oldest first, judged by the
 * picks.
 *
 * It includes drafts and skipped pull requests that lie between two first decisions in that mode, because the period
 * before the installation, which it is compared with, has those too. In shadow mode, reviews count only until the bot
 * acts on the pull request, since later ones may be its own doing.
 */
export function listOutcomesInMode(
  sql: Sql,
  repositoryId: number,
  { mode, count, from, now, limit }: { mode: string; count: number; from: Time; now: Time; limit: number },
): Promise<PullOutcome[]> {
  return sql<PullOutcome>(
    outcomesOf(
      `select opened.*, least($4::timestamptz, case when $2 = 'shadow' then ${FIRST_SEEN} end) as watched_until
       from (select number from ${FIRST_DECISIONS} and mode = $2 order by id desc limit $5) latest
         left join lateral (
           select number, mode from ${FIRST_DECISIONS} and number < latest.number order by number desc limit 1
         ) previous on true,
         lateral (
           select repository_id, number, created_at, closed_at from pull_requests
           where repository_id = $1 and created_at >= $3 and number <= latest.number
             and number > case when previous.mode = $2 then previous.number else latest.number - 1 end
           order by number desc limit $5
         ) opened
       order by opened.number desc limit $5`,
      `select judged.id from decisions made, lateral (${judgedPicks("$6")}) judged
       where ${OF_PULL} and mode = $2 and (mode <> 'shadow' or occasion = 'automatic')`,
    ),
    [repositoryId, mode, new Date(from), new Date(now), limit, count],
  );
}
