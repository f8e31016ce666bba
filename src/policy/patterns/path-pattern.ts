import {
  exampleOf,
  literalParts,
  type MatchBudget,
  matchesWildcard,
  matchesWithStars,
  parseWildcard,
  type Wildcard,
} from "./wildcard.js";

// No parsed name holds a slash, so this cannot be mistaken for one.
const ANY_FOLDERS = "/";
const ANY_NAME = parseWildcard("*");

/** A wildcard for each name in a path. */
export type PathPattern = readonly Wildcard[];

/**
 * Reads a pattern as CODEOWNERS does. That is gitignore's way, except that a final `/*` stops at the folder's own
 * files. A slash at the start or in the middle ties the pattern to the root, and one at the end asks for a folder.
 */
export function parsePathPattern(written: string): PathPattern {
  const names = written.split("/").filter(Boolean);
  const rooted = written.startsWith("/") || names.length > 1;
  const pattern = names
    .filter((name, position) => name !== "**" || names[position - 1] !== "**")
    .map((name) => (name === "**" ? ANY_FOLDERS : parseWildcard(name)));
  if (pattern.length === 0) return pattern;
  const isFolder = written.endsWith("/") || names.at(-1) === "**";
  const ownFilesOnly = !isFolder && names.at(-1) === "*";
  if (!rooted) pattern.unshift(ANY_FOLDERS);
  if (isFolder) pattern.push(ANY_NAME);
  if (!ownFilesOnly) pattern.push(ANY_FOLDERS);
  return pattern;
}

/** Reads a pattern as `.gitattributes` does, where a folder's name does not match the files in it. `dir/**` does. */
export function parseExactPattern(written: string): PathPattern {
  const pattern = parsePathPattern(written);
  return pattern.at(-1) === ANY_FOLDERS ? pattern.slice(0, -1) : pattern;
}

export function matchesPath(pattern: PathPattern, names: readonly string[], budget?: MatchBudget): boolean {
  return matchesWithStars(pattern, names, ANY_FOLDERS, (wildcard, name) => matchesWildcard(wildcard, name, budget));
}

/**
 * Returns a shallow and a deep path that the pattern matches. Each wildcard is filled with a character that no real
 * name holds, so another pattern matches both paths only if its own wildcards cover this one's.
 */
export function examplePaths(pattern: PathPattern): [shallow: string, deep: string] {
  const free = "\uFFFF";
  const example = (folders: number, text: string): string =>
    pattern.flatMap((name) => (name === ANY_FOLDERS ? Array(folders).fill(text) : exampleOf(name, text))).join("/");
  return [example(0, free), example(3, free.repeat(7))];
}

/** Pieces of text that every matching path holds, once it is written with a slash at both ends. */
export function requiredText(pattern: PathPattern): string[] {
  return pattern
    .flatMap((name) => (name === ANY_FOLDERS ? [] : literalParts(`/${name}/`)))
    .filter((text) => text !== "" && text !== "/");
}

/** The names that every matching path starts with, each followed by a slash. */
export function requiredStart(pattern: PathPattern): string {
  const end = pattern.findIndex((name) => name === ANY_FOLDERS || literalParts(name).length > 1);
  return pattern
    .slice(0, Math.max(0, end))
    .map((name) => `${name}/`)
    .join("");
}
