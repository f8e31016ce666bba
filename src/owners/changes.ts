// The evidence about ownership: the past year's pull requests, and who changed and reviewed which files in them.
import { pullAsOf } from "../history/as-of.js";
import { BULK_FILE_COUNT, cleanPull } from "../history/clean.js";
import { changedPaths, directoryOf } from "../history/paths.js";
import { isPersonIn, nameKey } from "../history/people.js";
import { type Time, YEAR } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { isAgent } from "../policy/authors.js";
import type { Config } from "../policy/config/schema.js";
import { unreadFiles } from "../policy/ignored-files.js";
import { type Knowers, knowersFrom } from "../policy/picking/file-knowledge.js";

export interface PastChange {
  /** The pull request, cleaned. */
  pull: PullRequest;
  /** Its reviewers, each listed once, without the author and without bots. */
  reviewers: readonly Login[];
  /** The reviewers, and the author unless that is a bot. */
  people: readonly Login[];
  /** The files that count as evidence, under their present names. Empty for a bot's pull request, and for a codemod. */
  files: readonly string[];
}

/** A line or a directory is judged only once it has had this many changes in the year. */
export const OFTEN: number = 10;
/** A pull request that touches more directories than this is taken for a codemod. */
const MOST_DIRECTORIES = 20;

/**
 * Returns the pull requests opened in the year before `at`, as they stood then. `pulls` and the result are oldest
 * first.
 */
export function changesIn(pulls: readonly PullRequest[], at: Time, config: Config): PastChange[] {
  const isUnread = unreadFiles(config);
  const bots = new Set(config.bots.map(nameKey));
  const counted = new Map<string, boolean>();
  const counts = (path: string): boolean => {
    if (!counted.has(path)) counted.set(path, !isUnread(path));
    return counted.get(path)!;
  };
  const presentNames = new Map<string, string>();
  const present = (path: string): string => presentNames.get(path) ?? path;

  const changeOf = (pull: PullRequest): PastChange => {
    const isPerson = (login: Login): boolean => isPersonIn(pull, login) && !bots.has(login.toLowerCase());
    const reviewers = [...new Set(pull.reviews.map(({ by }) => by))].filter(isPerson);
    const isByPerson = isPerson(pull.author);
    const paths = changedPaths(pull);
    // People review a coding agent's work as they do a colleague's.
    const isEvidence = (isByPerson || isAgent(config, pull.author)) && !isCodemod(paths);
    const files = isEvidence ? paths.map(present).filter(counts) : [];
    const moves = pull.merged ? (pull.renames ?? []).map(({ from, to }) => [from, present(to)] as const) : [];
    for (const [from, to] of moves) presentNames.set(from, to);
    return { pull, reviewers, people: isByPerson ? [pull.author, ...reviewers] : reviewers, files };
  };
  // The newest come first, so that a rename is known before the changes that used the old name.
  return pulls
    .filter(({ createdAt }) => at - YEAR <= createdAt && createdAt < at)
    .reverse()
    .map((pull) => changeOf(cleanPull(pullAsOf(pull, at))))
    .reverse();
}

function isCodemod(paths: readonly string[]): boolean {
  if (paths.length <= MOST_DIRECTORIES) return false;
  return paths.length > BULK_FILE_COUNT || new Set(paths.map(directoryOf)).size > MOST_DIRECTORIES;
}

/** Returns how many of the changes each person reviewed, most first. */
export function reviewCounts(changes: readonly PastChange[]): [Login, number][] {
  const counts = new Map<Login, number>();
  for (const { reviewers } of changes) for (const login of reviewers) counts.set(login, (counts.get(login) ?? 0) + 1);
  return mostFirst(counts);
}

/** Returns who knows the files in these changes, by the same definition that picking uses. */
export function knowersOf(changes: readonly PastChange[]): Knowers {
  return knowersFrom(changes.map(({ pull }) => pull));
}

/** Returns the entries with the highest count first. Equal counts are in order of login. */
export function mostFirst(counts: ReadonlyMap<Login, number>): [Login, number][] {
  return [...counts].sort((first, second) => second[1] - first[1] || (first[0] < second[0] ? -1 : 1));
}
