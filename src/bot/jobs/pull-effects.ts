import type { PullEffects } from "../../engine/pull-context.js";
import type { Client } from "../../github/client/client.js";
import { createComment, deleteOwnComment, findOwnComment, updateComment } from "../../github/comments.js";
import { type PullName, reviewerEffects } from "../../github/review-requests.js";
import { claimCommentSlot, freeCommentSlot, saveCommentId } from "../../store/bot-comments.js";
import type { PullKey } from "../../store/decisions.js";
import { saveOwnRequests } from "../../store/history/own-requests.js";
import { saveTakesOneReviewer } from "../../store/one-reviewer.js";
import type { Services } from "../services.js";

/**
 * Returns the app's ways of writing to one pull request, each of which also stores what it did. If `hasBotComments` is
 * set, it looks for its own comment before posting, since a database restored from a backup may not know of it.
 */
export function appEffects(
  services: Services,
  client: Client,
  address: PullName & PullKey,
  hasBotComments: boolean,
): PullEffects {
  const { database, github, clock } = services;
  const { sql } = database;
  const plain = reviewerEffects(client, address);

  const comment: PullEffects["comment"] = async (slot, text, { repost = false } = {}) => {
    const marker = `<!-- reviewgraph ${slot} -->`;
    const body = `${marker}\n${text}`;
    const { attempted, commentId } = await claimCommentSlot(sql, address, slot);
    const existing =
      commentId ??
      (attempted || hasBotComments ? await findOwnComment(client, address, { appId: github.id, marker }) : undefined);
    const isDeleted = existing !== undefined && !(await updateComment(client, address, existing, body));
    if (isDeleted && repost) {
      await freeCommentSlot(sql, address, slot, existing);
      return comment(slot, text);
    }
    const id = existing ?? (await createComment(client, address, body));
    if (id === undefined || id === commentId) return;
    // A process that was frozen can wake and post after another has taken over its job.
    if ((await saveCommentId(sql, address, slot, id)) !== id) await deleteOwnComment(client, address, id);
  };

  return {
    ...plain,
    comment,
    async request(reviewers) {
      const answer = await plain.request(reviewers);
      const standing = answer.standing?.people ?? [];
      await saveOwnRequests(
        database,
        address,
        reviewers.people.filter((login) => standing.includes(login)),
        clock(),
      );
      if (standing.length > 1) await saveTakesOneReviewer(sql, address.repositoryId, false);
      return answer;
    },
  };
}
