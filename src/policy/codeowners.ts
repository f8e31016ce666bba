// Reads a CODEOWNERS file as GitHub does, and finds the owners of a path.

import { byLine, type LineProblem } from "./config/problems.js";
import { examplePaths, matchesPath, parsePathPattern } from "./patterns/path-pattern.js";
import { PatternList, SLOW_PATTERNS } from "./patterns/pattern-list.js";
import { hasCharacterRange } from "./patterns/wildcard.js";

/** GitHub does not load a file of this size or more. */
export const MAX_CODEOWNERS_BYTES: number = 3 * 1024 * 1024;
const MAX_RULES = 100_000;
/** Git cannot check out a path that is longer than this. */
const MAX_PATTERN_LENGTH = 4096;

const OWNER = /^(@[\w-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;
const INVALID_LINE =
  "This line is skipped, as on GitHub. A rule is UTF-8 text: a pattern without ! or [ ], then owners with spaces between them, each @user, @org/team or an e-mail address.";

export interface Codeowners {
  /** The file's text, so that another thread can parse it again. It is empty if the file was refused. */
  text: string;
  /** The valid lines, in order. */
  rules: readonly CodeownersRule[];
  /** Returns the last line that matches, which decides who owns the path, or undefined if none does. */
  ruleOf(path: string): CodeownersRule | undefined;
  /** Returns the owners on that line as written (`@user`, `@org/team` or an e-mail address), or an empty list. */
  ownersOf(path: string): string[];
  /** Returns the pattern on that line, or undefined if there is no such line or it names no owner. */
  patternOf(path: string): string | undefined;
  /** The numbers of the lines that GitHub skips. */
  invalidLines: readonly number[];
  /** The lines that have no effect, since a later one matches every path that they do. */
  overriddenLines(): { line: number; by: number }[];
  /** Whether matching this path took too many steps and was given up, which leaves the path without an owner. */
  isTooSlowFor(path: string): boolean;
  /** A message for the user, set if the file is past a limit. No path has an owner then. */
  refusal?: string;
}

export interface CodeownersRule {
  /** The line's number, counted from 1. */
  line: number;
  pattern: string;
  owners: string[];
}

export const OVERSIZED_CODEOWNERS: Codeowners = refused("is 3 MB or more, so GitHub ignores it");

export function parseCodeowners(text: string): Codeowners {
  if (Buffer.byteLength(text) >= MAX_CODEOWNERS_BYTES) return OVERSIZED_CODEOWNERS;
  const rules: CodeownersRule[] = [];
  const invalidLines: number[] = [];
  for (const [position, line] of text.split(/\r\n?|\n/).entries()) {
    const content = line.trim();
    if (content === "" || content.startsWith("#")) continue;
    const rule = parseRule(content);
    if (!rule) invalidLines.push(position + 1);
    else if (rules.push({ ...rule, line: position + 1 }) > MAX_RULES)
      return refused(`has more than ${MAX_RULES} rules`);
  }
  const patterns = new PatternList(rules.map((rule) => rule.pattern));
  if (!patterns.isQuick) return refused(SLOW_PATTERNS);
  return {
    text,
    rules,
    ruleOf: (path: string) => rules[patterns.lastMatch(path)],
    ownersOf: (path: string) => rules[patterns.lastMatch(path)]?.owners ?? [],
    patternOf: (path: string): string | undefined => {
      const rule = rules[patterns.lastMatch(path)];
      return rule?.owners.length ? rule.pattern : undefined;
    },
    invalidLines,
    overriddenLines: () =>
      rules.flatMap(({ line, pattern }) => {
        const [shallow, deep] = examplePaths(parsePathPattern(pattern));
        const later = rules[patterns.lastMatch(deep)];
        const overrides =
          later && later.line > line && matchesPath(parsePathPattern(later.pattern), shallow.split("/"));
        return overrides ? [{ line, by: later.line }] : [];
      }),
    isTooSlowFor: (path: string) => patterns.isTooSlowForLastMatch(path),
  };
}

/** Returns a note on each line that has no effect, in line order, or one note if the whole file was refused. */
export function notesOnCodeowners(codeowners: Codeowners): LineProblem[] {
  if (codeowners.refusal) return [{ line: 1, message: codeowners.refusal }];
  const overridden = codeowners.overriddenLines().map(({ line, by }) => ({
    line,
    message: `This rule has no effect: line ${by} matches all of its files, and the last match wins. Move it below that line.`,
  }));
  return [...codeowners.invalidLines.map((line) => ({ line, message: INVALID_LINE })), ...overridden].sort(byLine);
}

/** Returns the pattern for a directory and everything below it: "src/" gives "/src/", and "" (the root) gives "*". */
export function patternOfDirectory(directory: string): string {
  // GitHub accepts no bracket, even an escaped one, so a wildcard stands for it.
  return directory === "" ? "*" : `/${directory.replace(/[\\*? #]/g, "\\$&").replace(/[[\]\p{Cc}]/gu, "?")}`;
}

/** Returns undefined for a line that GitHub skips as invalid. */
function parseRule(line: string): Omit<CodeownersRule, "line"> | undefined {
  const words = line.split(/(?<!\\)[ \t]+/);
  const comment = words.findIndex((word) => word.startsWith("#"));
  const [pattern, ...owners] = comment < 0 ? words : words.slice(0, comment);
  if (!pattern || pattern.length > MAX_PATTERN_LENGTH) return undefined;
  if (/^(!|\\#)|\*\*\*|\p{Cc}/u.test(pattern) || hasCharacterRange(pattern)) return undefined;
  return owners.every((owner) => OWNER.test(owner)) ? { pattern, owners } : undefined;
}

function refused(fault: string): Codeowners {
  return {
    text: "",
    rules: [],
    ruleOf: () => undefined,
    ownersOf: () => [],
    patternOf: () => undefined,
    invalidLines: [],
    overriddenLines: () => [],
    isTooSlowFor: () => false,
    refusal: `CODEOWNERS ${fault}. Merge its rules into fewer patterns.`,
  };
}
