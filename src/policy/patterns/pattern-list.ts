import { pathAndDirectories } from "../../history/paths.js";
import { matchesPath, type PathPattern, parsePathPattern, requiredStart, requiredText } from "./path-pattern.js";
import type { MatchBudget } from "./wildcard.js";

const FRAGMENT_LENGTH = 4;
/** The bucket of the patterns that have no fragment, such as `*.c`. Every path tries them. */
const EVERY_PATH = -1;
const MAX_ALIKE_PATTERNS = 500;
// The budget for matching one path.
const STEPS_FOR_A_PATH = 20_000;
const STEPS_FOR_A_CHARACTER = 20;
const REMEMBERED_PATHS = 5_000;

interface Parsed {
  pattern: PathPattern;
  texts: string[];
}

interface Matcher {
  matches(position: number): boolean;
  budget: MatchBudget;
}

/** A fragment's hash, or the start of a path. */
type Key = number | string;

export const SLOW_PATTERNS: string = `has more than ${MAX_ALIKE_PATTERNS} patterns that are too alike to match quickly`;

/**
 * Finds the last of many patterns that matches a path. Each pattern is filed under the rarest thing that a path needs
 * to match it, a few characters or the folders that it starts with, so a path meets only a handful of them.
 */
export class PatternList {
  /** For each key, the indexes of the patterns that are filed under it, highest first. */
  private readonly buckets = new Map<Key, number[]>();
  private readonly parsed: Parsed[];
  /**
   * Remembers `lastMatch`, since one decision asks about a path several times. Undefined means that the budget ran out.
   */
  private readonly lastMatches = new Map<string, number | undefined>();

  constructor(
    private readonly patterns: readonly string[],
    private readonly parse: (written: string) => PathPattern = parsePathPattern,
  ) {
    this.parsed = new Array(patterns.length);
    const lastPositions = new Map(patterns.map((pattern, position) => [pattern, position]));
    const uses = new Map<Key, number>();
    for (const pattern of lastPositions.keys()) {
      for (const key of keysOfPattern(parse(pattern))) uses.set(key, (uses.get(key) ?? 0) + 1);
    }
    for (const position of [...lastPositions.values()].sort((first, second) => second - first)) {
      let rarest: Key = EVERY_PATH;
      for (const key of keysOfPattern(parse(patterns[position]!))) {
        if (rarest === EVERY_PATH || uses.get(key)! < uses.get(rarest)!) rarest = key;
      }
      if (!this.buckets.has(rarest)) this.buckets.set(rarest, []);
      this.buckets.get(rarest)!.push(position);
    }
  }

  /** Whether every path meets few enough patterns. A config or CODEOWNERS file is refused if this is false. */
  get isQuick(): boolean {
    return [...this.buckets.values()].every((bucket) => bucket.length <= MAX_ALIKE_PATTERNS);
  }

  /** Returns the index of the last pattern that matches, or -1 if none does or the path is too slow to match. */
  lastMatch(path: string): number {
    if (!this.lastMatches.has(path)) {
      if (this.lastMatches.size >= REMEMBERED_PATHS) this.lastMatches.clear();
      const { matches, budget } = this.matcherFor(path);
      let last = -1;
      for (const bucket of this.bucketsFor(path)) {
        for (const position of bucket) {
          if (position <= last || budget.steps < 0) break;
          if (matches(position)) last = position;
        }
      }
      this.lastMatches.set(path, budget.steps < 0 ? undefined : last);
    }
    return this.lastMatches.get(path) ?? -1;
  }

  isTooSlowForLastMatch(path: string): boolean {
    return this.lastMatch(path) < 0 && this.lastMatches.get(path) === undefined;
  }

  /** Returns the indexes of all matching patterns, in no order. Of identical patterns, only the last is given. */
  allMatches(path: string, { matches, budget }: Matcher = this.matcherFor(path)): number[] {
    return [...this.bucketsFor(path)].flatMap((bucket) => (budget.steps < 0 ? [] : bucket.filter(matches)));
  }

  /** Whether `allMatches` runs out of budget, and so may leave some out. */
  isTooSlowForAllMatches(path: string): boolean {
    const matcher = this.matcherFor(path);
    this.allMatches(path, matcher);
    return matcher.budget.steps < 0;
  }

  /** The budget is for each path, so that no path's result depends on the others, or on the machine's speed. */
  private matcherFor(path: string): Matcher {
    const [names, enclosed] = [path.split("/"), `/${path}/`];
    const budget = { steps: STEPS_FOR_A_PATH + STEPS_FOR_A_CHARACTER * path.length };
    const matches = (position: number): boolean => {
      const { pattern, texts } = this.parsedAt(position);
      // Most paths lack some of a pattern's plain text, and a search for that is far quicker than matching.
      // Patterns in one bucket differ most at their ends.
      budget.steps -= 1 + (enclosed.length >> 7);
      if (!enclosed.includes(texts.at(-1) ?? "")) return false;
      let from = 0;
      for (const text of texts) {
        const found = enclosed.indexOf(text, from);
        budget.steps -= 1 + (((found < 0 ? enclosed.length : found) - from) >> 5);
        if (found < 0) return false;
        from = found + text.length - Number(text.endsWith("/"));
      }
      return matchesPath(pattern, names, budget);
    };
    return { matches, budget };
  }

  private bucketsFor(path: string): Set<number[]> {
    const buckets = new Set<number[]>();
    for (const key of [EVERY_PATH, ...keysOfText(`/${path}/`), ...pathAndDirectories(`${path}/`)]) {
      const bucket = this.buckets.get(key);
      if (bucket) buckets.add(bucket);
    }
    return buckets;
  }

  private parsedAt(position: number): Parsed {
    if (!this.parsed[position]) {
      const pattern = this.parse(this.patterns[position]!);
      this.parsed[position] = { pattern, texts: requiredText(pattern) };
    }
    return this.parsed[position];
  }
}

function keysOfPattern(pattern: PathPattern): Key[] {
  const fragments = requiredText(pattern).flatMap(keysOfText);
  // Thousands of rules can be made of the same few folder names, and then only their order tells them apart.
  const start = requiredStart(pattern);
  return start === "" ? fragments : [start, ...fragments];
}

/** A hash of each fragment. Two fragments with one hash only share a bucket. */
function keysOfText(text: string): number[] {
  const keys: number[] = [];
  let fragment = 0;
  for (let end = 1; end <= text.length; end++) {
    fragment = (fragment << 8) | (text.charCodeAt(end - 1) & 0xff);
    if (end >= FRAGMENT_LENGTH) keys.push(Math.imul(fragment, 0x9e3779b1) >>> 16);
  }
  return keys;
}
