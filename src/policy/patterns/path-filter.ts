// This folder matches paths against the patterns in the config, CODEOWNERS and `.gitattributes`. Users write those
// patterns, so the work for one path is bounded, and none becomes a regular expression.
//
// This file handles the config's lists of patterns. They are written as in CODEOWNERS, and may have `{a,b}` choices.
// The last matching pattern decides, and one that starts with "!" takes paths out again.

import { LRUCache } from "lru-cache";
import { expandChoices } from "./choices.js";
import { PatternList } from "./pattern-list.js";

const NEGATION = /^!/;

interface Compiled {
  list: PatternList;
  /** For each position in `list`, the positions of the written patterns that expand to it. */
  written: number[][];
}

// Keyed by content, because config is plain data that callers may read afresh for every decision.
const compiled = new LRUCache<string, Compiled>({
  maxSize: 100_000,
  sizeCalculation: ({ written }: Compiled) => written.length + 10,
});

/** Returns a function that gives the index of the pattern that selects a path, or -1 if the path is not selected. */
export function pathFilter(patterns: readonly string[]): (path: string) => number {
  const { list, written } = compile(patterns);
  return (path: string): number => {
    const position = written[list.lastMatch(path)]?.[0] ?? -1;
    return NEGATION.test(patterns[position] ?? "") ? -1 : position;
  };
}

/** Returns a function that tells whether the patterns select a path. */
export function pathTest(patterns: readonly string[]): (path: string) => boolean {
  const filter = pathFilter(patterns);
  return (path) => filter(path) >= 0;
}

/**
 * Returns, for each list, a pattern that selects one of the paths, or undefined if none does. Each path is read once,
 * however many lists there are.
 */
export function selectingPatterns(lists: readonly string[][], paths: readonly string[]): (string | undefined)[] {
  const distinct = [...new Set(lists.flat().map(withoutNegation))];
  const { list, written } = compile(distinct);
  const matched = new Map(distinct.map((pattern): [string, string[]] => [pattern, []]));
  for (const path of distinct.length > 0 ? paths : []) {
    for (const position of list.allMatches(path).flatMap((at) => written[at]!))
      matched.get(distinct[position]!)!.push(path);
  }
  return lists.map((patterns) => {
    const takenOut = new Set<string>();
    for (const pattern of patterns.toReversed()) {
      const matches = matched.get(withoutNegation(pattern))!;
      if (NEGATION.test(pattern)) for (const path of matches) takenOut.add(path);
      else if (matches.some((path) => !takenOut.has(path))) return pattern;
    }
    return undefined;
  });
}

/** Returns the patterns as one `PatternList`, so that the caller can check it against the limits. */
export function patternListOf(patterns: readonly string[]): PatternList {
  return compile([...new Set(patterns.map(withoutNegation))]).list;
}

function withoutNegation(pattern: string): string {
  return pattern.replace(NEGATION, "");
}

function compile(patterns: readonly string[]): Compiled {
  const key = patterns.join("\n");
  const known = compiled.get(key);
  if (known) return known;
  const sources = new Map<string, number[]>();
  for (let position = patterns.length - 1; position >= 0; position--) {
    for (const pattern of expandChoices(withoutNegation(patterns[position]!))) {
      if (!sources.has(pattern)) sources.set(pattern, []);
      sources.get(pattern)!.push(position);
    }
  }
  const fresh = { list: new PatternList([...sources.keys()].reverse()), written: [...sources.values()].reverse() };
  compiled.set(key, fresh);
  return fresh;
}
