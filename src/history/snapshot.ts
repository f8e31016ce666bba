import type { Time } from "./time.js";
import type { Activity, Commit, Login, PullRequest, Review } from "./types.js";

/** GitHub's id is the identity; the login can change. */
export interface Account {
  id: number;
  login: Login;
}

/** An event with GitHub's id for it, by which a second copy is recognised. */
export type Sourced<Event> = Event & { id: string };

export interface SourcedEvents {
  commits: Sourced<Commit>[];
  reviews: Sourced<Review>[];
  comments: Sourced<Activity>[];
  reviewComments: Sourced<Activity>[];
}

/** One request in a pull request's timeline. */
export interface RequestEvent extends Activity {
  /** An app asked. GitHub's own requests, for CODEOWNERS or a ruleset, bear the name of whoever caused them. */
  automatic: boolean;
  removedAt?: Time;
  removedBy?: Login;
}

/** All that GitHub said of a pull request at one moment. `files` are its paths at that moment. */
export interface PullSnapshot extends Omit<PullRequest, keyof SourcedEvents>, SourcedEvents {
  title: string;
  lines: number;
  labels: string[];
  baseBranch: string;
  requests: (RequestEvent & { reviewer: Login })[];
  teamRequests: (RequestEvent & { slug: string })[];
  /** Those of `requested` and `requestedTeams` whom GitHub asked as code owners. */
  codeOwnerRequests: { people: Login[]; teams: string[] };
  assignees: Login[];
  /** The open pull request whose head branch is this one's base. Known only when one pull request is read. */
  stackedOn?: number;
  draft: boolean;
  /** When it was last marked ready or reopened, or else opened. */
  readyAt: Time;
  updatedAt: Time;
  /** Real time, to order two snapshots within the second that `updatedAt` resolves. */
  fetchedAt: Time;
  headSha: string;
  filesPartial: boolean;
  /** The same for as long as `files` are. */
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
