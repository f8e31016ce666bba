import type { ReviewedChange } from "../../backtest/knowledge.js";
import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";
import { OF_PULL } from "../of-pull.js";
import { REVIEWERS_OF_PULL } from "./fragments.js";

/** The latest pull requests opened since `since`, each with at most `most.files` of its paths. */
export function listChanges(
  sql: Sql,
  repositoryIds: readonly number[],
  since: Time,
  most: { pulls: number; files: number },
): Promise<(ReviewedChange & { repositoryId: number })[]> {
  return sql(
    `select repository_id as "repositoryId", coalesce((select login from people where id = author_id), 'ghost') as author,
       to_json(array(select path from pull_files where ${OF_PULL} and is_current limit $4)) as files,
       to_json(${REVIEWERS_OF_PULL}) as reviewers
     from (
       select latest.* from unnest($1::bigint[]) id, lateral (
         select repository_id, number, author_id, created_at from pull_requests
         where repository_id = id and created_at >= $2 order by created_at desc limit $3
       ) latest order by created_at desc limit $3
     ) pull`,
    [repositoryIds, new Date(since), most.pulls, most.files],
  );
}
