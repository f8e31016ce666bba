export type Role = "read" | "triage" | "write" | "maintain" | "admin";
export type ReviewState = "approved" | "changes_requested" | "commented" | "dismissed" | "pending";
export type Json = Record<string, unknown>;

export interface Account {
  type: "User" | "Bot" | "Organization";
  id: number;
  login: string;
  /** An agent's other name, which REST, webhooks and GraphQL fields of the type User give. */
  alias?: string;
  emails: string[];
  deleted: boolean;
  busy?: { until?: number; organization?: Account };
  /** It stands for someone in imported history. */
  mannequin?: { claimant?: Account };
}

export interface Organization extends Account {
  type: "Organization";
  members: Map<Account, "member" | "admin">;
  basePermission: Role | "none";
  teams: Team[];
}

export interface Team {
  type: "Team";
  id: number;
  organization: Organization;
  slug: string;
  secret: boolean;
  /** It belongs to the enterprise. The organisation does not list it, and apps cannot read its members. */
  isEnterprise?: boolean;
  parent?: Team;
  members: Set<Account>;
  repositories: Map<Repository, Role>;
  /** `when` is before or after the API answers the request for the team. */
  autoAssignment?: { count: number; when: "before" | "after"; turn: number };
}

export interface FileChange {
  path: string;
  status: "added" | "modified" | "removed" | "renamed";
  additions: number;
  deletions: number;
  previousPath?: string;
  content?: string;
}

export interface Commit {
  sha: string;
  parent?: Commit;
  /** The second parent of a merge commit. */
  merged?: Commit;
  message: string;
  /** The author, then co-authors. A string is an e-mail address that no account owns. */
  authors: (Account | string)[];
  at: number;
  /** When it was rebased. `at` stays the time at which it was written. */
  rebasedAt?: number;
  additions: number;
  deletions: number;
  fileCount?: number;
  changes: FileChange[];
  /** Only the files that a script gave content to. */
  tree: ReadonlyMap<string, string>;
}

export interface CheckRun {
  id: number;
  name: string;
  headSha: string;
  status: string;
  conclusion?: string;
  output: { title?: string; summary?: string; text?: string; annotations?: Json[] };
  externalId?: string;
  at: number;
}

export interface Repository {
  type: "Repository";
  id: number;
  owner: Account;
  name: string;
  isPrivate: boolean;
  archived: boolean;
  deleted: boolean;
  createdAt: number;
  defaultBranch: string;
  /** What it is a fork of. */
  parent?: Repository;
  collaborators: Map<Account, Role>;
  branches: Map<string, Commit>;
  commits: Map<string, Commit>;
  blobs: Map<string, string>;
  pulls: Map<number, Pull>;
  lastNumber: number;
  /** Sorted listings, dropped whenever a pull request changes. */
  listings: Map<string, Pull[]>;
  checkRuns: CheckRun[];
  /** On the Free plan, what becomes of a second reviewer while the repository is private. */
  extraReviewers?: "dropped" | "replace";
  branchRules: BranchRule[];
}

/** A ruleset's `pull_request` rule, or classic branch protection. */
export interface BranchRule {
  id: number;
  classic: boolean;
  /** Names or patterns, such as `release/*`. */
  branches: string[];
  approvals: number;
  codeOwners: boolean;
  lastPush: boolean;
  dismissStale: boolean;
  teams: { team: Team; approvals: number; paths: string[] }[];
}

export type Reviewer = Account | Team;

export interface Comment {
  id: number;
  pull: Pull;
  author: Account;
  /** Whoever edited it last. */
  editor?: Account;
  body: string;
  createdAt: number;
  updatedAt: number;
  reactions: { id: number; by: Account; content: string; at: number }[];
}

export interface InlineComment extends Comment {
  review: Review;
  path: string;
  publishedAt?: number;
  replyTo?: InlineComment;
}

export interface Review {
  type: "Review";
  id: number;
  pull: Pull;
  author: Account;
  state: ReviewState;
  body: string;
  createdAt: number;
  submittedAt?: number;
  commit: Commit;
  comments: InlineComment[];
}

export type TimelineEvent = { id: number; actor: Account; at: number } & EventDetail;

export type EventDetail =
  | { kind: "ReviewRequestedEvent" | "ReviewRequestRemovedEvent"; reviewer: Reviewer }
  | { kind: "AssignedEvent" | "UnassignedEvent"; assignee: Account }
  | { kind: "ReadyForReviewEvent" | "ConvertToDraftEvent" | "ClosedEvent" | "ReopenedEvent" }
  | { kind: "BaseRefChangedEvent" | "AutomaticBaseChangeSucceededEvent" | "HeadRefForcePushedEvent" }
  | { kind: "RenamedTitleEvent"; previousTitle: string }
  | { kind: "LabeledEvent" | "UnlabeledEvent"; label: string }
  | { kind: "ReviewDismissedEvent"; review: Review; previousState: ReviewState };

export interface Pull {
  type: "Pull";
  id: number;
  repository: Repository;
  number: number;
  title: string;
  body: string;
  author: Account;
  draft: boolean;
  fromFork: boolean;
  createdAt: number;
  updatedAt: number;
  closedAt?: number;
  merged: boolean;
  mergedBy?: Account;
  mergeCommit?: Commit;
  baseBranch: string;
  base: Commit;
  headBranch: string;
  /** The base of GitHub's own stack, if it is in one. */
  stackBase?: string;
  inMergeQueue: boolean;
  commits: Commit[];
  files: FileChange[];
  labels: string[];
  assignees: Account[];
  requests: { id: number; reviewer: Reviewer; asCodeOwner: boolean }[];
  reviews: Review[];
  comments: Comment[];
  timeline: TimelineEvent[];
}

export interface Installation {
  id: number;
  account: Account;
  selection: "all" | Set<Repository>;
  createdAt: number;
  suspendedAt?: number;
}

export interface Notification {
  kind: "review_request" | "mention";
  /** A login, or `organisation/team`. */
  to: string;
  by: string;
  repository: string;
  number: number;
  at: number;
}
