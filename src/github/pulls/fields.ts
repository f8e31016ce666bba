import { ACTOR, type ActorNode, GIT_ACTOR, type GitActorNode } from "../accounts.js";
import { MAX_PAGE, PAGE_INFO, type Page } from "../client/graphql.js";

export interface CommentNode {
  fullDatabaseId: string;
  author: ActorNode | null;
  createdAt: string;
}

/** A list inside a list. On a page of many pull requests it is only counted at first, since each one costs quota. */
export type Nested<Node> = { totalCount: number } & Partial<Page<Node>>;

export interface CommitNode {
  id: string;
  oid: string;
  authoredDate: string;
  additions?: number;
  deletions?: number;
  changedFilesIfAvailable?: number | null;
  author: GitActorNode | null;
  authors: Nested<GitActorNode>;
}

export interface ReviewNode {
  id: string;
  fullDatabaseId: string;
  author: ActorNode | null;
  state: string;
  submittedAt: string | null;
  comments: Nested<CommentNode>;
}

// Assignees are worked out from the timeline, since one more list would cost a page of pull requests a point.
const TIMELINE_TYPES = {
  ReviewRequestedEvent: "REVIEW_REQUESTED_EVENT",
  ReviewRequestRemovedEvent: "REVIEW_REQUEST_REMOVED_EVENT",
  ReadyForReviewEvent: "READY_FOR_REVIEW_EVENT",
  ReopenedEvent: "REOPENED_EVENT",
  AssignedEvent: "ASSIGNED_EVENT",
  UnassignedEvent: "UNASSIGNED_EVENT",
} as const;

export interface TimelineNode {
  __typename: keyof typeof TIMELINE_TYPES;
  createdAt: string;
  actor?: ActorNode | null;
  requestedReviewer?: ActorNode | null;
  assignee?: ActorNode | null;
}

export interface PullLists {
  files: Page<{ path: string; changeType: string }> | null;
  commits: Page<{ commit: CommitNode }>;
  reviews: Page<ReviewNode> | null;
  comments: Page<CommentNode>;
  labels: Page<{ name: string }> | null;
  reviewRequests: Page<{ asCodeOwner: boolean; requestedReviewer: ActorNode | null }> | null;
  timelineItems: Page<TimelineNode>;
}

export interface PullNode extends PullLists {
  id: string;
  number: number;
  title: string;
  isDraft: boolean;
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  mergedAt: string | null;
  author: ActorNode | null;
  mergedBy: ActorNode | null;
  additions: number;
  deletions: number;
  changedFiles: number;
  baseRefName: string;
  headRefOid: string;
}

export interface Detail {
  /** Read the lists inside lists at once. */
  nested: boolean;
  /** Name requested teams. */
  teams: boolean;
  /** The last resort: short lists, and no size for each commit, for which GitHub must work out its diff. */
  light?: boolean;
}

const LIGHT_PAGE = 10;
/** For a later page of a list. */
export const NEXT_PAGE: string = "first: $size after: $after";

const COMMENT = `fullDatabaseId createdAt author { ${ACTOR} }`;

export const COMMIT_AUTHORS: string = `authors(first: 20) { totalCount nodes { ${GIT_ACTOR} } }`;

export function reviewComments(paging: string): string {
  return `comments(${paging}) { totalCount ${PAGE_INFO} nodes { ${COMMENT} } }`;
}

export function firstPage(detail: Detail, size: number = MAX_PAGE): string {
  return `first: ${detail.light ? LIGHT_PAGE : size}`;
}

/** The selection for one of a pull request's lists: its first page, unless `paging` says otherwise. */
export function listField(list: keyof PullLists, detail: Detail, paging?: string): string {
  const reviewer = `requestedReviewer { ${ACTOR} ${detail.teams ? "... on Team { slug }" : ""} }`;
  const requestEvent = `createdAt actor { ${ACTOR} } ${reviewer}`;
  const assignment = `createdAt assignee { ${ACTOR} }`;
  const nodes: Record<keyof PullLists, string> = {
    files: "path changeType",
    commits: `commit {
      id oid authoredDate author { ${GIT_ACTOR} }
      ${detail.light ? "" : "additions deletions changedFilesIfAvailable"}
      ${detail.nested ? COMMIT_AUTHORS : "authors { totalCount }"}
    }`,
    reviews: `id fullDatabaseId state submittedAt author { ${ACTOR} }
      ${detail.nested ? reviewComments(firstPage(detail)) : "comments { totalCount }"}`,
    comments: COMMENT,
    labels: "name",
    reviewRequests: `asCodeOwner ${reviewer}`,
    timelineItems: `__typename ... on ReadyForReviewEvent { createdAt } ... on ReopenedEvent { createdAt }
      ... on ReviewRequestedEvent { ${requestEvent} } ... on ReviewRequestRemovedEvent { ${requestEvent} }
      ... on AssignedEvent { ${assignment} } ... on UnassignedEvent { ${assignment} }`,
  };
  const filter = list === "timelineItems" ? `itemTypes: [${Object.values(TIMELINE_TYPES)}]` : "";
  // With 50 each of the two lists that nest others, one whole pull request costs one point.
  const size = detail.nested && (list === "commits" || list === "reviews") ? 50 : MAX_PAGE;
  return `${list}(${paging ?? firstPage(detail, size)} ${filter}) { ${PAGE_INFO} nodes { ${nodes[list]} } }`;
}

export const PULL_LISTS: readonly (keyof PullLists)[] = [
  "files",
  "commits",
  "reviews",
  "comments",
  "labels",
  "reviewRequests",
  "timelineItems",
];

export function pullFields(detail: Detail): string {
  return `id number title isDraft createdAt updatedAt closedAt mergedAt additions deletions changedFiles
    baseRefName headRefOid author { ${ACTOR} } mergedBy { ${ACTOR} }
    ${PULL_LISTS.map((list) => listField(list, detail)).join("\n")}`;
}
