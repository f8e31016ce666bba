// The one definition of knowing a file, for picking, the owners audit, the dashboard and the report.
//
// A person knows a path if, in the past year, they wrote or reviewed a pull request that changed it. Two kinds of pull
// request count for less: a wide one such as a codemod, and one that was not merged. `lessonOf` has the rules.
import { BULK_FILE_COUNT } from "../../history/clean.js";
import { changedPaths } from "../../history/paths.js";
import { isPersonIn } from "../../history/people.js";
import type { Login, PullRequest } from "../../history/types.js";

/** A pull request with more files than this counts as part of a change to each: with 60 files, as half of one. */
const WIDE_FILE_COUNT = 30;

/** The people who know a path, each with the number of its changes that they wrote or reviewed, which is at least 1. */
export type Knowers = ReadonlyMap<Login, number>;

/** Returns who knows a file or a directory, given the cleaned pull requests that changed it in the past year. */
export function knowersFrom(changes: Iterable<PullRequest>): Knowers {
  const knowers = new Map<Login, number>();
  for (const pull of changes) {
    const { people, weight } = lessonOf(pull);
    for (const login of people) knowers.set(login, (knowers.get(login) ?? 0) + weight);
  }
  for (const [login, changes] of knowers) if (changes < 1) knowers.delete(login);
  return knowers;
}

/** Whom a pull request taught, and how much of a change it counts as for each of its files. */
interface Lesson {
  people: readonly Login[];
  weight: number;
}

// A pull request is read once for each of its paths, and again in every decision. An index replaces one that changes.
const lessons = new WeakMap<PullRequest, Lesson>();

function lessonOf(pull: PullRequest): Lesson {
  let lesson = lessons.get(pull);
  if (!lesson) {
    const files = changedPaths(pull).length;
    const people =
      files <= BULK_FILE_COUNT && isAccepted(pull) ? [pull.author, ...pull.reviews.map(({ by }) => by)] : [];
    lesson = {
      people: [...new Set(people)].filter((login) => isPersonIn(pull, login)),
      weight: Math.min(1, WIDE_FILE_COUNT / files),
    };
    lessons.set(pull, lesson);
  }
  return lesson;
}

/** Whether it was merged, or is approved and still open. Some histories record neither merges nor reviews' verdicts. */
function isAccepted({ merged, closedAt, reviews }: PullRequest): boolean {
  if (merged !== undefined && closedAt !== undefined) return merged;
  return merged === true || reviews.some(({ state = "approved" }) => state === "approved");
}
