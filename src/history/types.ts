// A repository's past as plain data: pull requests, and who did what on them and when. This folder reads and writes
// it as a file, cleans it, and says what could be known of it at a given moment.
import type { Time } from "./time.js";

/** A GitHub login. Within one history a person has exactly one spelling, so logins compare with `===`. */
export type Login = string;

export interface Activity {
  by: Login;
  at: Time;
}

/** One person's credit for a commit: a co-authored commit appears once for each of its authors. */
export interface Commit extends Activity {
  lines: number;
  fileCount?: number;
}

/** What one review said. GitHub calls this its `state`; our "review state" is about a whole pull request. */
export type ReviewVerdict = "approved" | "changes_requested" | "commented" | "dismissed";

export interface Review extends Activity {
  state?: ReviewVerdict;
}

/** `by` is a bot's login when automation asked. */
export interface ReviewRequest extends Activity {
  reviewer: Login;
  removedAt?: Time;
}

export interface Rename {
  from: string;
  to: string;
}

/** The lines added and deleted in one file. */
export interface FileLines {
  path: string;
  lines: number;
}

export interface Profile {
  teams?: string[];
  location?: string;
}

export interface PullRequest {
  number: number;
  author: Login;
  createdAt: Time;
  /** Paths at opening. */
  files: string[];
  /** Paths added at an unknown time after opening. */
  laterFiles: string[];
  commits: Commit[];
  reviews: Review[];
  /** Conversation comments. */
  comments: Activity[];
  /** Inline comments. */
  reviewComments: Activity[];
  title?: string;
  lines?: number;
  /** How `lines` divides among the files, where that is known. */
  fileLines?: FileLines[];
  /** Missing means open or unknown: many histories carry no close times. */
  closedAt?: Time;
  merged?: boolean;
  mergedBy?: Login;
  requests?: ReviewRequest[];
  renames?: Rename[];
  labels?: string[];
  baseBranch?: string;
  /**
   * The base branch of GitHub's own stack, whose CODEOWNERS and rules apply. Known only when one pull request is read,
   * and missing for the lowest in a stack, whose `baseBranch` is that branch.
   */
  stackBase?: string;
  /** The pull request in this repository that this one reverts. */
  reverts?: number;
  /** Whether it was a draft when it was last read. */
  draft?: boolean;
  /**
   * The reviewers that the config names, in lower case. They count as people even if their logins look like a bot's.
   */
  namedPeople?: readonly string[];
  /** Teams and locations that hold from this pull request's opening until a later one restates them. */
  people?: Record<Login, Profile>;
}

/** A default-branch commit. `paths` may be only those that were asked about. */
export interface BranchCommit extends Activity {
  paths: string[];
}
