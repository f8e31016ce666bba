/**
 * Matches a sequence against a pattern in which a star stands for any run of items. Only the latest star is ever
 * retried, so the work is at most pattern length times input length. A regular expression gives no such bound.
 */
export function matchesWithStars<Token, Item>(
  pattern: ArrayLike<Token>,
  input: ArrayLike<Item>,
  star: Token,
  matchesOne: (token: Token, item: Item) => boolean,
): boolean {
  let tokenAt = 0;
  let itemAt = 0;
  let starAt = -1;
  let starEnd = 0;
  while (itemAt < input.length) {
    if (pattern[tokenAt] === star) {
      starAt = tokenAt++;
      starEnd = itemAt;
    } else if (tokenAt < pattern.length && matchesOne(pattern[tokenAt]!, input[itemAt]!)) {
      tokenAt++;
      itemAt++;
    } else if (starAt < 0) {
      return false;
    } else {
      tokenAt = starAt + 1;
      itemAt = ++starEnd;
    }
  }
  while (pattern[tokenAt] === star) tokenAt++;
  return tokenAt === pattern.length;
}

// Paths and branch names never hold these control characters, so they can stand for the unescaped wildcards.
const ANY_TEXT = "\0";
const ANY_CHARACTER = "\x01";

/** A name with its escapes resolved and its wildcards marked. */
export type Wildcard = string;

export function parseWildcard(written: string): Wildcard {
  return written.replace(
    /\\(.)|\*+|\?/g,
    (token, escaped?: string) => escaped ?? (token === "?" ? ANY_CHARACTER : ANY_TEXT),
  );
}

/** What is left to spend on one path, in comparisons of a character. Once it is below 0, nothing matches. */
export interface MatchBudget {
  steps: number;
}

export function matchesWildcard(wildcard: Wildcard, name: string, budget: MatchBudget = { steps: Infinity }): boolean {
  const matchesCharacter = (token: string, character: string): boolean =>
    --budget.steps >= 0 && (token === character || token === ANY_CHARACTER);
  return --budget.steps >= 0 && matchesWithStars(wildcard, name, ANY_TEXT, matchesCharacter);
}

/** A name that the wildcard matches, with `text` for each star, and its first character for each question mark. */
export function exampleOf(wildcard: Wildcard, text: string): string {
  return wildcard.replaceAll(ANY_TEXT, text).replaceAll(ANY_CHARACTER, text.charAt(0));
}

/** The text between the wildcards: one part if there are none. */
export function literalParts(wildcard: Wildcard): string[] {
  return wildcard.replaceAll(ANY_CHARACTER, ANY_TEXT).split(ANY_TEXT);
}

export function hasCharacterRange(written: string): boolean {
  return /[[\]]/.test(written.replace(/\\./g, ""));
}
