import type { Commit, PullRequest } from "./types.js";

/** Returns the size of the whole diff, or else of its commits. NaN means unknown, which some histories write as 0. */
export function linesChanged(pull: PullRequest): number {
  return pull.lines || linesCommitted(pull);
}

/**
 * Returns the size of the commits, or NaN if unknown. Rankers use this one: commits are dated, so a replay sees no
 * future.
 */
export function linesCommitted(pull: PullRequest): number {
  return linesIn(pull.commits) || NaN;
}

/** Returns the lines that the commits changed. A co-authored commit is listed for each author, but counts once. */
export function linesIn(commits: readonly Commit[]): number {
  const distinct = new Map(commits.map((commit) => [`${commit.at} ${commit.lines}`, commit.lines]));
  return [...distinct.values()].reduce((total, lines) => total + lines, 0);
}
