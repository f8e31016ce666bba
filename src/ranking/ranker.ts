// This folder scores the people who might review a pull request. A ranker reads one repository's past from a
// `HistoryIndex`, and knows nothing of who is away or busy: policy/ decides whom to ask.
//
// - blend/ is the default ranker, a small neural network.
// - hypergraph/ and team-features/ work out the two papers' scores, which are some of that network's inputs.
// - most-active.ts is the baseline that needs no model.
// - evidence.ts finds the facts that are shown beside a suggestion, whichever ranker made it.
//
// This file has the types that they share. `create-ranker.ts` turns a ranker's name into a ranker.
import type { Time } from "../history/time.js";
import type { BranchCommit, Login, PullRequest } from "../history/types.js";

export const RANKER_NAMES = [
  "blend",
  "hypergraph",
  "team-features",
  "hgrec",
  "cn",
  "revfinder",
  "chrev",
  "most-active",
] as const;

export type RankerName = (typeof RANKER_NAMES)[number];

/** A person's work in the organisation's other repositories. */
export interface WorkElsewhere {
  openAuthored: number;
  /** Open pull requests that they are reviewing, or that await their review. */
  openReviewing: number;
  /** Pull requests reviewed in the last 90 days. */
  recentReviews: number;
  /** Those of the recent reviews that were for this pull request's author. */
  recentReviewsOfAuthor: number;
}

/** What is known beyond the repository's pull requests. A missing field means unknown, not none. */
export interface RepositoryContext {
  /** Members by team name. */
  teams?: ReadonlyMap<string, readonly Login[]>;
  locations?: ReadonlyMap<Login, string>;
  /** The module that config or CODEOWNERS puts a path in, if either does. */
  moduleOf?: (path: string) => string | undefined;
  /** The code owners of a path, with teams expanded. */
  ownersOf?: (path: string) => readonly Login[];
  /** People with maintain or admin permission. */
  maintainers?: ReadonlySet<Login>;
  /** Lower-case logins that look like a bot's, but that the config names as people. */
  namedPeople?: readonly string[];
  elsewhere?: ReadonlyMap<Login, WorkElsewhere>;
  /** Earlier default-branch commits to the pull request's files. */
  pathCommits?: readonly BranchCommit[];
}

export interface Query {
  /**
   * The pull request as known at `at`. The index may hold it too, as it does live, or not, as in a replay:
   * the ranking is the same either way.
   */
  pull: PullRequest;
  at: Time;
  context: RepositoryContext;
}

export interface Candidate {
  login: Login;
  /** Always positive. Scores can be compared only within one ranking. */
  score: number;
  /** The calibrated chance, from 0 to 1, that this person reviews. Only learned rankers give it. */
  chance?: number;
  /** The number of comments to expect from this person if they review. */
  feedback?: number;
}

/** An earlier pull request that a ranker found to be like the one being ranked. */
export interface SimilarPull {
  number: number;
  /** From 0 to 1: how far the two share files, directories, title words and author. */
  similarity: number;
}

export interface Ranker {
  /** Returns the candidates, best first, with ties in order of login. The author is never among them. */
  rank(query: Query): Candidate[];
  /** The pull requests that count most in the hypergraph for this query. Missing if the ranker uses no hypergraph. */
  similarPulls?(query: Query): SimilarPull[];
  /** A learning ranker is shown the pull requests before a backtest's span, so that it can learn from who reviewed them. */
  warmUp?(query: Query): void;
}

/** A ranker that learns from the pull requests that it has ranked, once the index shows who reviewed them. */
export interface Tuner {
  /** Ranks with the model in use, and keeps what it saw to learn from. */
  rank(query: Query): Candidate[];
  /** Learns from the reviews that the index holds by `at`. It is called once a week. */
  tune(at: Time): void;
  /** The model in use, as JSON. Undefined until there has been enough to learn from. */
  model(): unknown;
}

/** Whether the comments to expect differ enough between the first few candidates to be worth showing. */
export function feedbackTellsApart(candidates: readonly Pick<Candidate, "feedback">[]): boolean {
  const comments = candidates.flatMap(({ feedback }) => feedback ?? []).slice(0, 5);
  return Math.max(...comments) - Math.min(...comments) >= 1;
}

/** Turns scores into a ranking. It leaves out the author, and anyone whose score is not positive. */
export function rankByScore(scores: Iterable<readonly [Login, number]>, query: Query): Candidate[] {
  return Array.from(scores, ([login, score]) => ({ login, score }))
    .filter(({ login, score }) => score > 0 && login !== query.pull.author)
    .sort(bestFirst);
}

export function bestFirst(first: Candidate, second: Candidate): number {
  return second.score - first.score || (first.login < second.login ? -1 : 1);
}
