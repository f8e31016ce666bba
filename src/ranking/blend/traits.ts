import { linesIn } from "../../history/lines-changed.js";
import { directoryOf, presentAndFormerPaths } from "../../history/paths.js";
import { isPerson } from "../../history/people.js";
import type { Commit, Login, PullRequest } from "../../history/types.js";
import { titleWords } from "../title-words.js";

/** Of a wider pull request an even sample of this many paths says as much, in bounded time and memory. */
const PATH_SAMPLE = 24;
const MOST_PATH_WORDS = 40;
const MOST_WRITERS = 5;

/** The ways in which two pull requests can be alike. Each gives keys, and sharing keys is likeness. */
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

/** Sorted, and the same whatever order the paths came in. */
export function evenSample(paths: string[], size: number): string[] {
  const sorted = paths.toSorted();
  if (sorted.length <= size) return sorted;
  return Array.from({ length: size }, (_, position) => sorted[Math.floor((position * sorted.length) / size)]!);
}

export function openingCommits(pull: PullRequest): Commit[] {
  return pull.commits.filter(({ at }) => at < pull.createdAt);
}

/** The lines changed at opening, plus one. NaN when unknown, which some histories write as 0. */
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
