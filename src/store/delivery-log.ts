import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";

/** Returns when GitHub's log was last searched for failed deliveries, or null if it never was. */
export async function findLastSearch(sql: Sql): Promise<Time | null> {
  return (await sql<{ at: Time | null }>("select searched_at as at from delivery_log"))[0]!.at;
}

export async function saveSearch(sql: Sql, at: Time): Promise<void> {
  await sql("update delivery_log set searched_at = $1", [new Date(at)]);
}
