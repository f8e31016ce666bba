import { actorOf } from "../http/authorization.js";
import { timestamp } from "../payloads/time.js";
import type { Comment, InlineComment, Pull, Review, TimelineEvent } from "../state/model.js";
import { nodeId } from "../state/world.js";
import { accountSource, reviewerSource } from "./accounts.js";
import { connection, type Paging } from "./connection.js";
import { commitSource } from "./git.js";
import { notModelled, refuseArguments, type Source, type Viewer } from "./source.js";

const EVENT_KINDS: Record<string, TimelineEvent["kind"]> = {
  REVIEW_REQUESTED_EVENT: "ReviewRequestedEvent",
  REVIEW_REQUEST_REMOVED_EVENT: "ReviewRequestRemovedEvent",
  READY_FOR_REVIEW_EVENT: "ReadyForReviewEvent",
  CONVERT_TO_DRAFT_EVENT: "ConvertToDraftEvent",
  CLOSED_EVENT: "ClosedEvent",
  BASE_REF_CHANGED_EVENT: "BaseRefChangedEvent",
  AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT: "AutomaticBaseChangeSucceededEvent",
  HEAD_REF_FORCE_PUSHED_EVENT: "HeadRefForcePushedEvent",
  RENAMED_TITLE_EVENT: "RenamedTitleEvent",
  LABELED_EVENT: "LabeledEvent",
  UNLABELED_EVENT: "UnlabeledEvent",
  REOPENED_EVENT: "ReopenedEvent",
  ASSIGNED_EVENT: "AssignedEvent",
  UNASSIGNED_EVENT: "UnassignedEvent",
  REVIEW_DISMISSED_EVENT: "ReviewDismissedEvent",
};

const THUMBS: Record<string, string> = { "+1": "THUMBS_UP", "-1": "THUMBS_DOWN" };

export function commentSource(viewer: Viewer, comment: Comment): Source {
  return {
    __typename: "IssueComment",
    id: `IC_${comment.id}`,
    fullDatabaseId: String(comment.id),
    author: () => accountSource(viewer, comment.author),
    editor: () => accountSource(viewer, comment.editor),
    body: comment.body,
    createdAt: () => timestamp(comment.createdAt),
    publishedAt: () => timestamp(comment.createdAt),
    updatedAt: () => timestamp(comment.updatedAt),
    reactionGroups: () =>
      [...new Set(comment.reactions.map(({ content }) => content))].map((content) => ({
        content: THUMBS[content] ?? content.toUpperCase(),
        viewerHasReacted: comment.reactions.some(
          (reaction) => reaction.content === content && reaction.by === actorOf(viewer.world, viewer.caller),
        ),
      })),
    viewerDidAuthor: comment.author === actorOf(viewer.world, viewer.caller),
  };
}

function inlineCommentSource(viewer: Viewer, comment: InlineComment): Source {
  return {
    ...commentSource(viewer, comment),
    __typename: "PullRequestReviewComment",
    id: `PRRC_${comment.id}`,
    path: comment.path,
    publishedAt: () => timestamp(comment.publishedAt),
    state: comment.review.state === "pending" ? "PENDING" : "SUBMITTED",
    replyTo: () => comment.replyTo && inlineCommentSource(viewer, comment.replyTo),
    pullRequestReview: () => reviewSource(viewer, comment.review),
  };
}

export function reviewSource(viewer: Viewer, review: Review): Source {
  return {
    __typename: "PullRequestReview",
    id: nodeId(review),
    fullDatabaseId: String(review.id),
    author: () => accountSource(viewer, review.author),
    body: review.body,
    commit: () => commitSource(viewer, review.commit),
    state: review.state.toUpperCase(),
    createdAt: () => timestamp(review.createdAt),
    submittedAt: () => timestamp(review.submittedAt),
    comments: (paging: Paging) => connection(review.comments, paging, (one) => inlineCommentSource(viewer, one)),
  };
}

export function threadConnection(viewer: Viewer, pull: Pull, paging: Paging): Source {
  const comments = pull.reviews.flatMap((review) => review.comments);
  const roots = comments.filter((comment) => !comment.replyTo || !comments.includes(comment.replyTo));
  return connection(roots, paging, (root) => ({
    id: `PRRT_${root.id}`,
    path: root.path,
    comments: (inner: Paging) => {
      const thread = comments.filter((comment) => comment === root || comment.replyTo === root);
      return connection(thread, inner, (comment) => inlineCommentSource(viewer, comment));
    },
  }));
}

function eventSource(viewer: Viewer, event: TimelineEvent): Source {
  return {
    __typename: event.kind,
    id: `E_${event.id}`,
    actor: () => accountSource(viewer, event.actor),
    createdAt: timestamp(event.at),
    ...("reviewer" in event && { requestedReviewer: () => reviewerSource(viewer, event.reviewer) }),
    ...("assignee" in event && { assignee: () => accountSource(viewer, event.assignee) }),
    ...("label" in event && { label: { name: event.label } }),
    ...("previousTitle" in event && { previousTitle: event.previousTitle }),
    ...("review" in event && {
      review: () => reviewSource(viewer, event.review),
      previousReviewState: event.previousState.toUpperCase(),
    }),
  };
}

export function timelineConnection(viewer: Viewer, pull: Pull, given: Paging & { itemTypes?: string[] }): Source {
  refuseArguments("timelineItems", given, ["since", "skip"]);
  const kinds = (given.itemTypes ?? ["every type"]).map((type) => {
    if (!EVENT_KINDS[type]) throw notModelled(`timeline items of ${type}`);
    return EVENT_KINDS[type];
  });
  const events = pull.timeline.filter((event) => kinds.includes(event.kind));
  return { ...connection(events, given, (event) => eventSource(viewer, event)), filteredCount: events.length };
}
