import { commentJson, inlineCommentJson, issueJson } from "../payloads/pulls.js";
import type { Account, Comment, InlineComment, Json, Pull } from "../state/model.js";
import { ACTIONS_BOT, type World } from "../state/world.js";
import { emit, emitForPull } from "../webhooks/emit.js";
import { mentionsIn, notify } from "./notify.js";
import { touch } from "./pulls.js";

export function newComment(world: World, pull: Pull, author: Account, body: string, at: number): Comment {
  return { id: world.nextContentId(), pull, author, body, createdAt: at, updatedAt: at, reactions: [] };
}

export function announceComment(
  world: World,
  comment: Comment | InlineComment,
  action: "created" | "edited" | "deleted",
  actor: Account,
  changes?: Json,
): void {
  const { pull } = comment;
  if ("review" in comment && comment.review.state === "pending") return;
  touch(world, pull);
  if ("review" in comment) {
    const fields = (): Json => ({ changes, comment: inlineCommentJson(world, comment) });
    emitForPull(world, `pull_request_review_comment.${action}`, pull, actor, fields);
  } else {
    const fields = (): Json => ({ changes, issue: issueJson(world, pull), comment: commentJson(world, comment) });
    emit(world, `issue_comment.${action}`, pull.repository, actor, fields);
  }
}

/** GitHub does not say whether a mention added by an edit notifies, so the worse case is assumed. */
function notifyMentioned(world: World, { author, body, pull }: Comment, earlierBody: string): void {
  if (author !== world.bot && author.id !== ACTIONS_BOT.id) return;
  const earlier = mentionsIn(earlierBody);
  for (const name of mentionsIn(body)) if (!earlier.has(name)) notify(world, "mention", pull, author, name);
}

export function postComment(world: World, pull: Pull, author: Account, body: string): Comment {
  const comment = newComment(world, pull, author, body, world.clock());
  pull.comments.push(comment);
  world.comments.set(comment.id, comment);
  notifyMentioned(world, comment, "");
  announceComment(world, comment, "created", author);
  return comment;
}

export function editComment(world: World, comment: Comment, actor: Account, body: string): void {
  const from = comment.body;
  comment.body = body;
  comment.editor = actor;
  comment.updatedAt = world.clock();
  notifyMentioned(world, comment, from);
  announceComment(world, comment, "edited", actor, { body: { from } });
}

export function deleteComment(world: World, comment: Comment | InlineComment, actor: Account): void {
  const siblings: Comment[] = "review" in comment ? comment.review.comments : comment.pull.comments;
  if (!siblings.includes(comment)) throw new Error(`Comment ${comment.id} is already deleted.`);
  siblings.splice(siblings.indexOf(comment), 1);
  world.comments.delete(comment.id);
  announceComment(world, comment, "deleted", actor);
}
