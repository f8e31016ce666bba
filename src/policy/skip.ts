import { nameKey } from "../history/people.js";
import type { PullRequest } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { NameResolver } from "./name-resolver.js";
import { matchesWildcard, parseWildcard } from "./patterns/wildcard.js";
import type { Directory, Skip } from "./types.js";

type PullFacts = Pick<PullRequest, "author" | "title" | "labels" | "baseBranch">;

/** Why a pull request gets no automatic round now. Without `directory`, GitHub teams in `skip.authors` match nobody. */
export function skipReason(
  config: Config,
  pull: PullFacts,
  draft: boolean,
  directory: Directory = { teams: [] },
): Skip | undefined {
  const { skip } = config;
  if (config.mode === "off") return { kind: "off" };
  if (draft && skip.drafts) return { kind: "draft" };

  // An app is "renovate[bot]" in some places and "renovate" in others, and people write either.
  const withoutAppSuffix = (key: string): string => key.replace(/\[bot\]$/, "");
  const authors = [...new NameResolver(config, directory).expand(skip.authors)].map(withoutAppSuffix);
  if (authors.includes(withoutAppSuffix(nameKey(pull.author)))) return { kind: "author" };

  const branch = pull.baseBranch;
  if (branch && skip.baseBranches.some((pattern) => matchesWildcard(parseWildcard(fold(pattern)), fold(branch)))) {
    return { kind: "base-branch", branch };
  }

  const word = skip.titleWords.find((phrase) => hasPhrase(fold(pull.title ?? ""), fold(phrase)));
  if (word !== undefined) return { kind: "title-word", word };

  const labelAmong = (wanted: string[]): string | undefined =>
    pull.labels?.find((label) => wanted.some((other) => fold(other) === fold(label)));
  const label = labelAmong(skip.labels);
  if (label !== undefined) return { kind: "label", label };
  if (skip.unlessLabels.length > 0 && labelAmong(skip.unlessLabels) === undefined) return { kind: "missing-label" };
  return undefined;
}

function fold(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ");
}

/** Letters that run on into a longer word. Scripts written without spaces have no such boundary. */
const WORD_CHARACTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;

function hasPhrase(title: string, phrase: string): boolean {
  const splitsWord = (position: number): boolean =>
    WORD_CHARACTER.test(title.charAt(position - 1)) && WORD_CHARACTER.test(title.charAt(position));
  for (let start = title.indexOf(phrase); start >= 0; start = title.indexOf(phrase, start + 1)) {
    if (!splitsWord(start) && !splitsWord(start + phrase.length)) return true;
  }
  return false;
}
