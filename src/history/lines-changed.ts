import type { Commit, PullRequest } from "./types.js";

/** The size of the whole diff, or else of its commits. NaN when unknown, which histories of landings write as 0. */
export function linesChanged(pull: PullRequest): number {
  return pull.lines || linesCommitted(pull);
}

/** The size that rankers read: commits are dated, so a replay sees what the live bot saw. NaN when unknown. */
export function linesCommitted(pull: PullRequest): number {
  return linesIn(pull.commits) || NaN;
}

/** A co-authored commit is listed once for each author, and counts once. */
export function linesIn(commits: readonly Commit[]): number {
  const distinct = new Map(commits.map((commit) => [`${commit.at} ${commit.lines}`, commit.lines]));
  return [...distinct.values()].reduce((total, lines) => total + lines, 0);
}
