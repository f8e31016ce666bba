// Builds the pull request that `suggest` answers for when there is none yet. A mistyped date, path or login would still
// give a plausible answer, so each prints a note.

import { lastChangeAt } from "../../../history/as-of.js";
import { InputError } from "../../../history/input-error.js";
import { formatDay } from "../../../history/parse-time.js";
import { nameKey } from "../../../history/people.js";
import type { Time } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { likelyMeant } from "../../../policy/config/problems.js";
import { readTypedChange } from "../../../policy/typed-change.js";
import type { HistoryIndex } from "../../../ranking/history-index.js";
import type { BranchChange } from "../../clone.js";
import { note } from "../../printable.js";
import type { SuggestOptions } from "./options.js";

interface Description extends Pick<SuggestOptions, "title" | "labels" | "base"> {
  author: string;
  /** The paths that were typed after `--files`, or the change that git found on this branch. */
  change: string[] | BranchChange;
  /** Logins that are known to exist, even if the history does not have them. */
  people?: Iterable<Login>;
}

export function imaginedPull(index: HistoryIndex, at: Time, description: Description): PullRequest {
  const { title, labels, base } = description;
  const change = Array.isArray(description.change) ? typedChange(index, description.change, at) : description.change;
  return {
    ...change,
    number: index.pulls.reduce((highest, { number }) => Math.max(highest, number), 0) + 1,
    author: authorIn(index, description),
    createdAt: at,
    laterFiles: [],
    commits: [],
    reviews: [],
    comments: [],
    reviewComments: [],
    title: title ?? change.title,
    labels,
    baseBranch: base,
  };
}

function typedChange(index: HistoryIndex, typed: readonly string[], at: Time): BranchChange {
  const { paths, unknown, ...change } = readTypedChange(index, typed, at);
  if (paths.length === 0) throw new InputError("--files is empty. Give at least one file or directory.");
  if (index.pulls.length > 0 && unknown.length === paths.length) {
    note(
      "No recent pull request changed any of these files. If they are not new, write them from the repository's " +
        "root, in their own letter case.",
    );
  }
  return change;
}

/**
 * Returns the author's login as the history spells it. An unknown login is accepted, since it may be a newcomer's. If
 * it is close to a known one, a note says so, because the real author could otherwise be picked to review.
 */
function authorIn({ pulls }: HistoryIndex, { author, people = [] }: Description): Login {
  const key = nameKey(author);
  if (key === "") throw new InputError("--author is empty. Give the GitHub login of whoever wrote the change.");
  const logins = new Set(people);
  for (const pull of pulls) {
    logins.add(pull.author);
    for (const events of [pull.commits, pull.reviews, pull.comments, pull.reviewComments]) {
      for (const { by } of events) logins.add(by);
    }
  }
  const known = [...logins].find((login) => nameKey(login) === key);
  const nearest = known ? undefined : likelyMeant(key, [...logins]);
  if (nearest) note(`The author ${author} has no history here. Did you mean ${nearest}?`);
  return known ?? author.trim().replace(/^@/, "");
}

/** Returns the moment just after the history's last event, or the present time if the history is empty. */
export function justAfter(history: readonly PullRequest[]): Time {
  if (history.length === 0) return Date.now();
  return history.reduce((latest, pull) => Math.max(latest, lastChangeAt(pull)), -Infinity) + 1;
}

/**
 * Returns a note if there is nothing to learn from. `known` is the part of `history` that the ranker may use at `at`.
 */
export function noteOnSpan(known: readonly PullRequest[], history: readonly PullRequest[], at: Time): string[] {
  if (known.length > 0) return [];
  if (history.length === 0) {
    return ["The source gave no pull requests to learn from. From GitHub, only the two years before --at are read."];
  }
  return [
    `No pull request was opened in the two years before ${formatDay(at)}. The source's were opened ` +
      `from ${formatDay(history[0]!.createdAt)} to ${formatDay(history.at(-1)!.createdAt)}: set --at.`,
  ];
}
