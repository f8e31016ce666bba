// The conditions on labels and branches that `rules`, `skip` and `urgent` share. Letter case makes no difference.
import type { PullRequest } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { expandChoices } from "./patterns/choices.js";
import { matchesWildcard, parseWildcard } from "./patterns/wildcard.js";

export type Branches = Pick<PullRequest, "baseBranch" | "stackBase">;

/** Whether the pull request has one of `urgent.labels`. */
export function isUrgent({ urgent }: Pick<Config, "urgent">, pull: { labels?: readonly string[] }): boolean {
  return labelAmong(urgent.labels, pull.labels) !== undefined;
}

/**
 * Returns the first of `labels` that the config lists, as the pull request spells it, or undefined if none is listed.
 */
export function labelAmong(listed: readonly string[], labels: readonly string[] = []): string | undefined {
  // Only * is special, because labels such as "needs info?" are common.
  const wildcards = listed.map((pattern) => parseWildcard(fold(pattern).replace(/[?\\]/g, "\\$&")));
  return labels.find((label) => wildcards.some((wildcard) => matchesWildcard(wildcard, fold(label))));
}

/**
 * Returns the branch that a pull request will land on if the patterns select it, and otherwise undefined. In one of
 * GitHub's stacks, that is the base of the whole stack. As in lists of paths, the last matching pattern decides, and
 * one that starts with "!" excludes the branch.
 */
export function baseBranchAmong(patterns: readonly string[], pull: Branches): string | undefined {
  const branch = pull.stackBase ?? pull.baseBranch;
  if (!branch) return undefined;
  const last = patterns.findLast((pattern) =>
    expandChoices(fold(pattern.replace(/^!/, ""))).some((choice) =>
      matchesWildcard(parseWildcard(choice), fold(branch)),
    ),
  );
  return last === undefined || last.startsWith("!") ? undefined : branch;
}

/** Returns the text in lower case with single spaces, for comparing. */
export function fold(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ");
}
