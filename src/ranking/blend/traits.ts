import { linesIn } from "../../history/lines-changed.js";
import { directoryOf, presentAndFormerPaths } from "../../history/paths.js";
import { isPerson } from "../../history/people.js";
import type { Commit, Login, PullRequest } from "../../history/types.js";
import { titleWords } from "../title-words.js";

/** A pull request with more files is represented by a sample of this many, which bounds time and memory. */
const PATH_SAMPLE = 24;
const MOST_PATH_WORDS = 40;
const MOST_WRITERS = 5;

/**
 * The ways in which two pull requests can be alike. A pull request has keys for each trait, such as "src/db/" for
 * `directory`, and two are alike as far as they share keys. All share the one key of `any`. `word` is for the words in
 * paths.
 */
export const TRAIT = { any: 0, writer: 1, title: 2, file: 3, directory: 4, word: 5 } as const;
export const TRAIT_COUNT: number = Object.keys(TRAIT).length;

/** The keys of each trait, in the order of `TRAIT`. */
export function keysOf(pull: PullRequest): string[][] {
  const paths = evenSample(distinct([...presentAndFormerPaths(pull), ...pull.laterFiles]), PATH_SAMPLE);
  const directories = distinct(paths.map(directoryOf));
  return [[""], writersOf(pull), titleWords(pull.title), paths, directories, pathWords(paths, directories)];
}

/** The words in each file's name and in the two directories above it. "RetryPolicy" is two. */
function pathWords(paths: string[], directories: string[]): string[] {
  const names = paths.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const text = [...names, ...directories.flatMap((directory) => directory.split("/").slice(-3))].join(" ");
  const words = text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/\p{L}{3,}/gu);
  return distinct(words ?? []).slice(0, MOST_PATH_WORDS);
}

function distinct(keys: string[]): string[] {
  return [...new Set(keys)];
}

/** Returns up to `size` evenly spaced paths, sorted. The order in which the paths came makes no difference. */
export function evenSample(paths: string[], size: number): string[] {
  const sorted = paths.toSorted();
  if (sorted.length <= size) return sorted;
  return Array.from({ length: size }, (_, position) => sorted[Math.floor((position * sorted.length) / size)]!);
}

export function openingCommits(pull: PullRequest): Commit[] {
  return pull.commits.filter(({ at }) => at < pull.createdAt);
}

/**
 * Returns the lines changed at opening, plus one. Returns NaN when that is unknown, which some histories write as 0.
 */
export function sizeOf(pull: PullRequest): number {
  return 1 + (linesIn(openingCommits(pull)) || NaN);
}

export function openingCommitters(pull: PullRequest): Login[] {
  return distinct(openingCommits(pull).map(({ by }) => by));
}

/** The people whose change this is: the author or, behind a bot that opens backports, those who wrote the commits. */
export function writersOf(pull: PullRequest): Login[] {
  const committers = isPerson(pull.author) ? [] : openingCommitters(pull);
  return committers.length > 0 ? committers.slice(0, MOST_WRITERS) : [pull.author];
}
