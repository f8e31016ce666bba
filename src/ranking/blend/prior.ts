import { directoryOf, presentAndFormerPaths } from "../../history/paths.js";
import { isPersonIn } from "../../history/people.js";
import { DAY } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Query } from "../ranker.js";
import { evenSample } from "./traits.js";

const COMMIT_HALF_LIFE = 180 * DAY;
const DIRECTORY_SHARE = 0.05;
const OWNED_PATH_SAMPLE = 200;

/** The context's least weight, however long the history is, so that a new code owner can still be suggested. */
const LEAST_WEIGHT = 0.04;
/** The number of recently reviewed pull requests that weigh as much as the context. */
const EVEN_AT = 3;
/**
 * The context's greatest weight. The rest goes to people who have written or commented here, even before anyone has
 * reviewed.
 */
const MOST_WEIGHT = 0.9;

type Votes = Iterable<[Login, number]>;

/**
 * Returns shares, adding up to 1, for the people whom the repository context points to: code owners, recent committers,
 * maintainers and reviewers in other repositories. No training history has these facts, so their weights are fixed
 * constants. Facts about the changed files count for more than facts about the repository.
 */
export function priorShares(query: Query): Map<Login, number> {
  const { maintainers = [], elsewhere = [] } = query.context;
  const sources: [weight: number, votes: Votes][] = [
    [4, ownerVotes(query)],
    [4, commitVotes(query)],
    [1, [...maintainers].map((login) => [login, 1])],
    [1, [...elsewhere].map(([login, work]) => [login, Math.sqrt(work.recentReviews + 4 * work.recentReviewsOfAuthor)])],
  ];
  return normalised(
    sources.flatMap(([weight, votes]) => {
      const counted = [...votes].filter(
        ([login, vote]) => vote > 0 && login !== query.pull.author && isPersonIn(query.context, login),
      );
      return [...normalised(counted)].map(([login, share]): [Login, number] => [login, weight * share]);
    }),
  );
}

/** The part of a ranking that the context decides, given how many recent reviews the model has to go on. */
export function priorWeight(recentlyReviewed: number): number {
  return Math.min(MOST_WEIGHT, Math.max(LEAST_WEIGHT, EVEN_AT / (EVEN_AT + recentlyReviewed)));
}

function* ownerVotes({ pull, context }: Query): Votes {
  for (const path of evenSample(pull.files, OWNED_PATH_SAMPLE)) {
    const owners = context.ownersOf?.(path) ?? [];
    for (const owner of owners) yield [owner, 1 / owners.length];
  }
}

function* commitVotes({ pull, at, context }: Query): Votes {
  const changed = new Set(presentAndFormerPaths(pull));
  // A new file has no commits of its own, so those to its directory count too, for less.
  const directories = new Set([...changed].map(directoryOf));
  for (const commit of context.pathCommits ?? []) {
    const nearby = commit.paths.some((path) => directories.has(path)) ? DIRECTORY_SHARE : 0;
    const shared = commit.paths.filter((path) => changed.has(path)).length || nearby;
    if (commit.at <= at) yield [commit.by, Math.sqrt(shared) * 2 ** ((commit.at - at) / COMMIT_HALF_LIFE)];
  }
}

function normalised(votes: [Login, number][]): Map<Login, number> {
  const total = votes.reduce((sum, [, vote]) => sum + vote, 0);
  const shares = new Map<Login, number>();
  for (const [login, vote] of votes) shares.set(login, (shares.get(login) ?? 0) + vote / total);
  return shares;
}
