// The pull request that `suggest` answers for when there is none yet. A slip in a date, a path or a login would look
// like a result, so each gets a note.

import { lastChangeAt } from "../history/as-of.js";
import { InputError } from "../history/input-error.js";
import { formatDay } from "../history/parse-time.js";
import { nameKey } from "../history/people.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { likelyMeant } from "../policy/config/problems.js";
import { readTypedChange } from "../policy/typed-change.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { BranchChange } from "./clone.js";
import { note } from "./printable.js";
import type { SuggestOptions } from "./suggest.js";

interface Description extends Pick<SuggestOptions, "title" | "labels" | "base"> {
  author: string;
  /** Paths as they were typed, or what git says. */
  change: string[] | BranchChange;
  /** Those who exist, whether or not the history knows them. */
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

/** Someone unknown may be a newcomer, and so is not refused. A misspelt author, though, could be picked. */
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

/** An empty history has no last event, and only its config and CODEOWNERS can answer: the present serves. */
export function justAfter(history: readonly PullRequest[]): Time {
  if (history.length === 0) return Date.now();
  return history.reduce((latest, pull) => Math.max(latest, lastChangeAt(pull)), -Infinity) + 1;
}

/** `known` is the part of `history` that can be learned from at `at`. */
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
