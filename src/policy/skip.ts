import { presentAndFormerPaths } from "../history/paths.js";
import type { PullRequest } from "../history/types.js";
import { type Branches, baseBranchAmong, fold, labelAmong } from "./conditions.js";
import type { Config } from "./config/schema.js";
import { NameResolver } from "./name-resolver.js";
import { pathTest } from "./patterns/path-filter.js";
import type { Directory, Skip } from "./types.js";

type PullFacts = Pick<PullRequest, "author" | "title" | "labels" | "files" | "renames"> & Branches;

/** GitHub lists at most this many files of a pull request. */
const MAX_LISTED_FILES = 3000;

/**
 * Returns why the config skips a pull request, or undefined if it does not. Without `directory`, the GitHub teams in
 * `skip.authors` match nobody.
 */
export function skipReason(
  config: Config,
  pull: PullFacts,
  draft: boolean,
  directory: Directory = { teams: [] },
): Skip | undefined {
  const { skip } = config;
  if (config.mode === "off") return { kind: "off" };
  if (draft && skip.drafts) return { kind: "draft" };

  if (new NameResolver(config, directory).namesAuthor(skip.authors, pull.author)) return { kind: "author" };

  const branch = baseBranchAmong(skip.baseBranches, pull);
  if (branch) return { kind: "base-branch", branch };
  if (changesOnly(skip.paths, pull)) return { kind: "paths" };

  const word = skip.titleWords.find((phrase) => hasPhrase(fold(pull.title ?? ""), fold(phrase)));
  if (word !== undefined) return { kind: "title-word", word };

  const label = labelAmong(skip.labels, pull.labels);
  if (label !== undefined) return { kind: "label", label };
  const lacksLabel = skip.unlessLabels.length > 0 && labelAmong(skip.unlessLabels, pull.labels) === undefined;
  return lacksLabel ? { kind: "missing-label" } : undefined;
}

/**
 * Whether every changed path matches the patterns. A moved file must match at its old path too. If GitHub's list of
 * files may be incomplete, the answer is no, since the other files could be anywhere.
 */
function changesOnly(patterns: readonly string[], pull: PullFacts): boolean {
  if (patterns.length === 0 || pull.files.length === 0 || pull.files.length >= MAX_LISTED_FILES) return false;
  return presentAndFormerPaths(pull).every(pathTest(patterns));
}

/**
 * A letter or digit that continues a word, so that "wip" does not match "swipe". Scripts that are written without
 * spaces are left out, since a phrase can begin anywhere in them.
 */
const WORD_CHARACTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;

function hasPhrase(title: string, phrase: string): boolean {
  const splitsWord = (position: number): boolean =>
    WORD_CHARACTER.test(title.charAt(position - 1)) && WORD_CHARACTER.test(title.charAt(position));
  for (let start = title.indexOf(phrase); start >= 0; start = title.indexOf(phrase, start + 1)) {
    if (!splitsWord(start) && !splitsWord(start + phrase.length)) return true;
  }
  return false;
}
