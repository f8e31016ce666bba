import type { Time } from "./time.js";
import type { Activity, Commit, Login, PullRequest, Review } from "./types.js";

/** GitHub's id is the identity; the login can change. */
export interface Account {
  id: number;
  login: Login;
}

/** An event with its id on GitHub, so that it is stored only once however often it arrives. */
export type Sourced<Event> = Event & { id: string };

export interface SourcedReview extends Sourced<Review> {
  /** The commit that was reviewed. After a pure rebase, GitHub can move it to the new head. */
  commitSha?: string;
  /** True for the empty review that GitHub makes for a lone inline comment or a reply in a thread. */
  isReply?: boolean;
}

export interface SourcedEvents {
  commits: Sourced<Commit>[];
  reviews: SourcedReview[];
  comments: Sourced<Activity>[];
  reviewComments: Sourced<Activity>[];
}

/** One request in a pull request's timeline. */
export interface RequestEvent extends Activity {
  /** True if an app asked. GitHub's own requests, for CODEOWNERS or a ruleset, bear the name of whoever caused them. */
  automatic: boolean;
  removedAt?: Time;
  removedBy?: Login;
}

/** An event on a pull request's timeline. `by` is whoever did it, with `[bot]` for an app. */
export type TimelineEvent = Activity &
  (
    | { kind: "ready" | "drafted" | "closed" | "reopened" | "retargeted" | "force-pushed" }
    | { kind: "retitled"; previousTitle: string }
    | { kind: "labeled" | "unlabeled"; label: string }
    | {
        kind: "dismissed";
        reviewId: string;
        reviewer: Login;
        previousState: "approved" | "changes_requested" | "commented";
      }
  );

/** A commit on a pull request's branch. */
export interface PullCommit {
  sha: string;
  /** When it was committed or last rebased. GitHub does not say when it was pushed, which can be much later. */
  committedAt: Time;
  /** Its author. */
  by: Login;
  /** True for a merge commit that brings in the base branch, as "Update branch" makes. */
  isBranchUpdate: boolean;
}

/** What GitHub demands before it merges into a branch. Whatever we cannot read is zero, false or empty. */
export interface BranchRules {
  approvals: number;
  /** A code owner must approve each owned file. */
  codeOwners: boolean;
  /** Someone other than the last person to push must approve after that push. */
  lastPush: boolean;
  /** Teams that must approve changes to `paths`, which are gitignore patterns. A team with 0 approvals is optional. */
  teams: { slug: string; approvals: number; paths: string[] }[];
}

/** All that GitHub said of a pull request at one moment. `files` are its paths at that moment. */
export interface PullSnapshot extends Omit<PullRequest, keyof SourcedEvents>, SourcedEvents {
  title: string;
  lines: number;
  labels: string[];
  baseBranch: string;
  requests: (RequestEvent & { reviewer: Login })[];
  teamRequests: (RequestEvent & { slug: string })[];
  /** The members of `requested` and `requestedTeams` whom GitHub requested as code owners. */
  codeOwnerRequests: { people: Login[]; teams: string[] };
  assignees: Login[];
  /** The open pull request whose head branch is this one's base. Known only when one pull request is read. */
  stackedOn?: number;
  /** Oldest first. Requests are in `requests` and `teamRequests`. */
  timeline: TimelineEvent[];
  /** In the branch's order. Unlike `commits`, these are never cleaned, so bots' and bulk commits stay. */
  branchCommits: PullCommit[];
  inMergeQueue: boolean;
  draft: boolean;
  /** When it was last marked ready or reopened, or else opened. */
  readyAt: Time;
  updatedAt: Time;
  /**
   * When we read it, by the real clock. It orders two snapshots with the same `updatedAt`, which has only whole
   * seconds.
   */
  fetchedAt: Time;
  headSha: string;
  filesPartial: boolean;
  /** Identifies the diff: while it stays the same, so do `files`. */
  diffId?: string;
  requested: Login[];
  requestedTeams: string[];
  /** Everyone whose request was ever removed. */
  removed: Login[];
  removedTeams: string[];
  /** Everyone named above, apart from deleted users. */
  accounts: Account[];
}

export interface InstallationFacts {
  id: number;
  account: Account;
  isOrganisation: boolean;
  suspended: boolean;
}

export interface RepositoryFacts {
  id: number;
  owner: string;
  name: string;
  url: string;
  private: boolean;
  archived: boolean;
}

/** One author's credit for a default-branch commit. */
export interface SourcedBranchCommit extends Activity {
  sha: string;
  paths: string[];
}
