import type { Time } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { HistoryIndex, IndexView } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import { filesThatCount } from "./ignored-files.js";
import { repositoryContextOf } from "./repository-context.js";
import type { Situation } from "./types.js";

/**
 * Returns what a ranker is asked: the pull request, the time, and what the config and CODEOWNERS say of the repository.
 */
export function buildQuery(
  index: HistoryIndex,
  config: Config,
  situation: Pick<Situation, "pull" | "at" | "directory" | "elsewhere" | "pathCommits">,
  codeowners?: Codeowners,
): Query {
  const { pull, at, directory, elsewhere, pathCommits } = situation;
  return {
    pull: asRanked(index, config, pull, at),
    at,
    context: { ...repositoryContextOf(config, directory, codeowners), elsewhere, pathCommits },
  };
}

/** Returns the pull request with only the files that count, each under its present path and its former ones. */
export function asRanked(index: HistoryIndex, config: Config, pull: PullRequest, at: Time): PullRequest {
  const paths = new Set(filesThatCount(config, pull.files));
  for (const { from, to } of pull.renames ?? []) if (paths.has(to)) paths.add(from);
  const renames = index.view(MergedRenames);
  // The loop also visits the paths that it adds, and so follows a file through several moves.
  for (const path of paths) for (const former of renames.formerPaths(path, at)) paths.add(former);
  return { ...pull, files: [...paths] };
}

interface Move {
  from: string;
  mergedAt: Time;
}

class MergedRenames implements IndexView {
  /** The merged renames, keyed by the new path and then by the pull request's number. */
  private readonly moves = new Map<string, Map<number, Move>>();

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    for (const { to } of previous?.renames ?? []) this.moves.get(to)?.delete(pull.number);
    if (!pull.merged) return;
    for (const { from, to } of pull.renames ?? []) {
      if (!this.moves.has(to)) this.moves.set(to, new Map());
      this.moves.get(to)!.set(pull.number, { from, mergedAt: pull.closedAt ?? pull.createdAt });
    }
  }

  formerPaths(path: string, at: Time): string[] {
    const moves = [...(this.moves.get(path)?.values() ?? [])];
    return moves.flatMap(({ from, mergedAt }) => (mergedAt < at ? [from] : [])).sort();
  }
}
