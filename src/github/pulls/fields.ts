import { ACTOR, type ActorNode, GIT_ACTOR, type GitActorNode } from "../accounts.js";
import { type GraphqlPage, MAX_PAGE, PAGE_INFO } from "../client/graphql.js";

export interface CommentStampNode {
  fullDatabaseId: string;
  author: ActorNode | null;
  createdAt: string;
}

/**
 * A list inside a list, such as a review's comments. Each costs quota, so a page of pull requests at first only counts
 * them.
 */
export type Nested<Node> = { totalCount: number } & Partial<GraphqlPage<Node>>;

export interface CommitNode {
  id: string;
  oid: string;
  authoredDate: string;
  committedDate: string;
  additions?: number;
  deletions?: number;
  changedFilesIfAvailable?: number | null;
  author: GitActorNode | null;
  authors: Nested<GitActorNode>;
  parents: Nested<{ oid: string }>;
}

export interface ReviewNode {
  id: string;
  fullDatabaseId: string;
  author: ActorNode | null;
  state: string;
  submittedAt: string | null;
  /** Read only to tell whether it is empty. */
  body: string;
  commit: { oid: string } | null;
  comments: Nested<CommentStampNode>;
}

const REVIEWER = "requestedReviewer";

/**
 * The timeline events that we read, each with the field that we need besides its actor and time. Assignees are worked
 * out from these events, since asking for their list would cost another point of quota for each page.
 */
const TIMELINE_FIELDS = {
  ReviewRequestedEvent: REVIEWER,
  ReviewRequestRemovedEvent: REVIEWER,
  AssignedEvent: `assignee { ${ACTOR} }`,
  UnassignedEvent: `assignee { ${ACTOR} }`,
  ReadyForReviewEvent: "",
  ConvertToDraftEvent: "",
  ClosedEvent: "",
  ReopenedEvent: "",
  BaseRefChangedEvent: "",
  AutomaticBaseChangeSucceededEvent: "",
  HeadRefForcePushedEvent: "",
  RenamedTitleEvent: "previousTitle",
  LabeledEvent: "label { name }",
  UnlabeledEvent: "label { name }",
  ReviewDismissedEvent: `previousReviewState review { fullDatabaseId author { ${ACTOR} } }`,
} as const;

/** GitHub's filter spells `ClosedEvent` as `CLOSED_EVENT`. */
const ITEM_TYPES = Object.keys(TIMELINE_FIELDS).map((type) => type.replace(/\B[A-Z]/g, "_$&").toUpperCase());

export interface TimelineNode {
  __typename: keyof typeof TIMELINE_FIELDS;
  createdAt: string;
  actor: ActorNode | null;
  requestedReviewer?: ActorNode | null;
  assignee?: ActorNode | null;
  previousTitle?: string;
  label?: { name: string };
  previousReviewState?: string;
  review?: Pick<ReviewNode, "fullDatabaseId" | "author"> | null;
}

export interface PullLists {
  files: GraphqlPage<{ path: string; changeType: string; additions: number; deletions: number }> | null;
  commits: GraphqlPage<{ commit: CommitNode }>;
  reviews: GraphqlPage<ReviewNode> | null;
  comments: GraphqlPage<CommentStampNode>;
  labels: GraphqlPage<{ name: string }> | null;
  reviewRequests: GraphqlPage<{ asCodeOwner: boolean; requestedReviewer: ActorNode | null }> | null;
  timelineItems: GraphqlPage<TimelineNode>;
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
  headRefName: string;
  headRefOid: string;
  isInMergeQueue: boolean;
  /** Read only to find which pull request this one reverts. */
  body?: string;
}

/** How much a query asks about each pull request. */
export interface Detail {
  /** Whether to read the lists inside lists in the same query, rather than only count them. */
  nested: boolean;
  /** Whether to ask for the names of requested teams. */
  teams: boolean;
  /**
   * Whether to ask for those of enterprise teams. An older Enterprise Server refuses a query that mentions their type.
   */
  enterpriseTeams?: boolean;
  /** The last resort after time-outs: pages of ten, and no commit sizes, for which GitHub has to work out each diff. */
  light?: boolean;
}

const LIGHT_PAGE = 10;
/** Each commit nests two lists and each review one. With first pages of these sizes, a pull request costs one point. */
const NESTING_PAGE: Partial<Record<keyof PullLists, number>> = { commits: 40, reviews: 50 };
/** The paging arguments for a later page of a list. */
export const NEXT_PAGE: string = "first: $size after: $after";

const COMMENT = `fullDatabaseId createdAt author { ${ACTOR} }`;

export const COMMIT_AUTHORS: string = `authors(first: 20) { totalCount nodes { ${GIT_ACTOR} } }`;

export const COMMIT_PARENTS: string = "parents(first: 10) { totalCount nodes { oid } }";

export function reviewComments(paging: string): string {
  return `comments(${paging}) { totalCount ${PAGE_INFO} nodes { ${COMMENT} } }`;
}

export function firstPage(detail: Detail, size: number = MAX_PAGE): string {
  return `first: ${detail.light ? LIGHT_PAGE : size}`;
}

/** The selection for one of a pull request's lists: its first page, unless `paging` says otherwise. */
export function listField(list: keyof PullLists, detail: Detail, paging?: string): string {
  const reviewer = `${REVIEWER} {
    ${ACTOR} ${detail.teams ? "... on Team { slug }" : ""} ${detail.enterpriseTeams ? "... on EnterpriseTeam { slug }" : ""}
  }`;
  const events = Object.entries(TIMELINE_FIELDS).map(
    ([type, field]) => `... on ${type} { createdAt actor { ${ACTOR} } ${field === REVIEWER ? reviewer : field} }`,
  );
  const nodes: Record<keyof PullLists, string> = {
    files: "path changeType additions deletions",
    commits: `commit {
      id oid authoredDate committedDate author { ${GIT_ACTOR} }
      ${detail.light ? "" : "additions deletions changedFilesIfAvailable"}
      ${detail.nested ? `${COMMIT_AUTHORS} ${COMMIT_PARENTS}` : "authors { totalCount } parents { totalCount }"}
    }`,
    reviews: `id fullDatabaseId state submittedAt body commit { oid } author { ${ACTOR} }
      ${detail.nested ? reviewComments(firstPage(detail)) : "comments { totalCount }"}`,
    comments: COMMENT,
    labels: "name",
    reviewRequests: `asCodeOwner ${reviewer}`,
    timelineItems: `__typename ${events.join(" ")}`,
  };
  const filter = list === "timelineItems" ? `itemTypes: [${ITEM_TYPES}]` : "";
  const size = detail.nested ? NESTING_PAGE[list] : MAX_PAGE;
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
    baseRefName headRefName headRefOid isInMergeQueue ${detail.nested ? "body" : ""}
    author { ${ACTOR} } mergedBy { ${ACTOR} }
    ${PULL_LISTS.map((list) => listField(list, detail)).join("\n")}`;
}
