import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";

/** The few facts about a stored pull request that jobs need in order to do without reading it from GitHub. */
export interface PullBasics {
  authorId: number | null;
  createdAt: Time;
  closedAt: Time | null;
  merged: boolean;
}

export async function findPullBasics(
  sql: Sql,
  repositoryId: number,
  numbers: readonly number[],
): Promise<Map<number, PullBasics>> {
  const rows = await sql<PullBasics & { number: number }>(
    `select number, author_id as "authorId", created_at as "createdAt", closed_at as "closedAt", merged
     from pull_requests where repository_id = $1 and number = any($2)`,
    [repositoryId, numbers],
  );
  return new Map(rows.map((row) => [row.number, row]));
}

export async function countPulls(sql: Sql, repositoryId: number, openedSince: Time): Promise<number> {
  const [row] = await sql<{ count: number }>(
    "select count(*) from pull_requests where repository_id = $1 and created_at >= $2",
    [repositoryId, new Date(openedSince)],
  );
  return row!.count;
}
