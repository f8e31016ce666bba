import type { PullContext } from "../bot/pull-context.js";
import { createComment, deleteOwnComment, findOwnComment, updateComment } from "../github/comments.js";
import { claimCommentSlot, freeCommentSlot, saveCommentId } from "../store/bot-comments.js";

/**
 * Makes the pull request's one comment in `slot` say `text`, however often this runs or was cut off. One that someone
 * deleted stays deleted, unless `repost` is set.
 */
export async function ensureComment(
  context: PullContext,
  slot: string,
  text: string,
  { repost = false }: { repost?: boolean } = {},
): Promise<void> {
  const { services, client, address } = context;
  const { sql } = services.database;
  const marker = `<!-- reviewgraph ${slot} -->`;
  const body = `${marker}\n${text}`;
  const { attempted, commentId } = await claimCommentSlot(sql, address, slot);
  const existing =
    commentId ?? (attempted ? await findOwnComment(client, address, { appId: services.github.id, marker }) : undefined);
  const isDeleted = existing !== undefined && !(await updateComment(client, address, existing, body));
  if (isDeleted && repost) {
    await freeCommentSlot(sql, address, slot, existing);
    return ensureComment(context, slot, text);
  }
  const id = existing ?? (await createComment(client, address, body));
  if (id === undefined || id === commentId) return;
  // A process that was frozen can wake and post after another has taken over its job.
  if ((await saveCommentId(sql, address, slot, id)) !== id) await deleteOwnComment(client, address, id);
}
