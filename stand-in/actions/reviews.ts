import { reviewJson } from "../payloads/pulls.js";
import { teamMembers } from "../state/access.js";
import { rulesFor } from "../state/branch-rules.js";
import { headOf } from "../state/git.js";
import type { Account, InlineComment, Pull, Review, ReviewState } from "../state/model.js";
import type { World } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";
import { announceComment, newComment } from "./comments.js";
import { record, touch } from "./pulls.js";
import { clearRequest } from "./review-requests.js";

export function startReview(world: World, pull: Pull, author: Account, createdAt: number): Review {
  const id = world.nextContentId();
  const review: Review = {
    type: "Review",
    id,
    pull,
    author,
    state: "pending",
    body: "",
    createdAt,
    commit: headOf(pull),
    comments: [],
  };
  pull.reviews.push(world.register(review));
  return review;
}

export function addInlineComment(world: World, review: Review, body: string, at: number, path?: string): InlineComment {
  const { pull, author } = review;
  const comment = { ...newComment(world, pull, author, body, at), review, path: path ?? pull.files[0]?.path ?? "" };
  review.comments.push(comment);
  return comment;
}

export function submitReview(world: World, review: Review, state: ReviewState): void {
  const { pull, author } = review;
  review.state = state;
  review.submittedAt = world.clock();
  clearRequest(pull, author);
  // A member's review answers for the team, even if the branch's rules want more approvals from it.
  for (const { reviewer } of author === pull.author ? [] : pull.requests) {
    if (reviewer.type === "Team" && teamMembers(reviewer).includes(author)) clearRequest(pull, reviewer);
  }
  touch(world, pull);
  emitForPull(world, "pull_request_review.submitted", pull, author, () => ({ review: reviewJson(world, review) }));
  for (const comment of review.comments) {
    comment.publishedAt = review.submittedAt;
    announceComment(world, comment, "created", author);
  }
}

export function dismissReview(world: World, review: Review, actor: Account): void {
  const { pull, state: previousState } = review;
  record(world, pull, actor, { kind: "ReviewDismissedEvent", review, previousState });
  review.state = "dismissed";
  emitForPull(world, "pull_request_review.dismissed", pull, actor, () => ({ review: reviewJson(world, review) }));
}

/** After the diff has changed, approvals are dismissed if the branch's rules say so. Change requests survive. */
export function dismissStaleApprovals(world: World, pull: Pull, actor: Account): void {
  if (!rulesFor(pull).some(({ dismissStale }) => dismissStale)) return;
  for (const review of pull.reviews) if (review.state === "approved") dismissReview(world, review, actor);
}
