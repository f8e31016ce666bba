import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";
import type { PullKey } from "./decisions.js";

/** Open pull requests, other than drafts, that were held back and have not had their automatic round. */
export function listHeldPulls(sql: Sql, repositoryIds: readonly number[], updatedSince: Time): Promise<PullKey[]> {
  return sql<PullKey>(
    `select repository_id as "repositoryId", number from pull_requests pull
     where repository_id = any($1) and closed_at is null and held and not draft and updated_at > $2 and not exists (
       select from decisions
       where (repository_id, number, occasion) = (pull.repository_id, pull.number, 'automatic') and completed
     )`,
    [repositoryIds, new Date(updatedSince)],
  );
}
