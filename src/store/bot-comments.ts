import type { Sql } from "./database/database.js";
import type { PullKey } from "./decisions.js";

/**
 * Records that the bot is about to post its comment for `slot`, and returns what was recorded before. `attempted`
 * without a `commentId` means that an earlier post may have reached GitHub without being recorded.
 */
export async function claimCommentSlot(
  sql: Sql,
  pull: PullKey,
  slot: string,
): Promise<{ attempted: boolean; commentId?: number }> {
  const [row] = await sql<{ comment_id: number | null }>(
    `with claimed as (insert into bot_comments values ($1, $2, $3) on conflict do nothing)
     select comment_id from bot_comments where repository_id = $1 and number = $2 and slot = $3`,
    [pull.repositoryId, pull.number, slot],
  );
  return { attempted: row !== undefined, commentId: row?.comment_id ?? undefined };
}

/** Saves the comment's id unless the slot has one already, and returns the id that the slot has now. */
export async function saveCommentId(sql: Sql, pull: PullKey, slot: string, commentId: number): Promise<number> {
  const [row] = await sql<{ comment_id: number }>(
    `update bot_comments set comment_id = coalesce(comment_id, $4)
     where repository_id = $1 and number = $2 and slot = $3 returning comment_id`,
    [pull.repositoryId, pull.number, slot, commentId],
  );
  return row?.comment_id ?? commentId;
}

export async function freeCommentSlot(sql: Sql, pull: PullKey, slot: string, commentId: number): Promise<void> {
  await sql("delete from bot_comments where (repository_id, number, slot, comment_id) = ($1, $2, $3, $4)", [
    pull.repositoryId,
    pull.number,
    slot,
    commentId,
  ]);
}
