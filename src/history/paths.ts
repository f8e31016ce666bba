import { posix } from "node:path";
import type { PullRequest, Rename } from "./types.js";

/** With its closing slash; "" for a file at the root. */
export function directoryOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** A pull request's files, and the names that the renamed ones had before. */
export function presentAndFormerPaths({
  files,
  renames = [],
}: {
  files: readonly string[];
  renames?: readonly Rename[];
}): string[] {
  return [...files, ...renames.map(({ from }) => from)];
}

/** A path from a history file, as git writes it. Beside slashes, a backslash is part of a name. */
export function readSavedPath(saved: string): string {
  return (saved.includes("/") ? saved : saved.replaceAll("\\", "/")).replace(/^\.?\/(?=.)/, "");
}

/** Every path that a pull request is known to have changed. */
export function changedPaths(pull: PullRequest): readonly string[] {
  return pull.laterFiles.length === 0 ? pull.files : [...new Set([...pull.files, ...pull.laterFiles])];
}

/** A file, then each directory above it, ending in "/". */
export function* pathAndDirectories(path: string): Generator<string> {
  yield path;
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end + 1);
}

/** Whether the repository's history has this file, or this directory with its closing slash. */
type IsKnown = (path: string) => boolean;

/** What `git status`, `--name-status` and `--numstat` put before a path, and `--stat` after it. */
const GIT_PREFIX = /^(?:[ MADRCU?]{2} |M |[MADRCTU]\d*\t|[\d-]+\t[\d-]+\t|\s*(?:modified|new file|deleted|renamed): )/;
const GIT_SUFFIX = / \| +(?:\d+ ?[+-]*|Bin .*)$|^ *\d+ files? changed\b.*/;
/** Quoted as git and shells do, or else up to a space that has no backslash before it. */
const WORD = /(\s*)(?:"((?:[^"\\]|\\.){1,20000})"[,;]?|['`]([^'`]{1,4096})['`][,;]?(?!\S)|((?:\\ |\S)+))/gy;
const EXTENSION = /\.[a-z]\w*$/i;
const FILE_WITHOUT_EXTENSION = /(?:^|\/)(?:[A-Z]\w*file|[A-Z_-]{4,})$/;
const MOST_WORDS_IN_A_PATH = 20;

/**
 * Paths as people type or paste them: on lines or between spaces or commas, quoted, with "./" or backslashes, or in
 * git's listings. Directories come back with a closing slash, and the root as "". The history settles what is
 * ambiguous; a name that it lacks is taken for a directory unless it looks like a file's.
 */
export function readTypedPaths(typed: readonly string[], isKnown: IsKnown = () => false): string[] {
  const paths = typed
    .flatMap((text) => text.split(/[\r\n]+/))
    .flatMap((line) =>
      isKnown(line) ? line : splitLine(line.replace(GIT_PREFIX, "").replace(GIT_SUFFIX, ""), isKnown),
    )
    .filter(Boolean)
    .map((path) => (isKnown(path) ? path : fromRoot(path)));
  const isDirectory = (path: string): boolean =>
    isKnown(`${path}/`) || !(path === "" || path.endsWith("/") || isKnown(path) || looksLikeFile(path));
  return [...new Set(paths.map((path) => (isDirectory(path) ? `${path}/` : path)))];
}

function fromRoot(path: string): string {
  return posix.normalize(`/${path.replaceAll("\\", "/")}`).slice(1);
}

function looksLikeFile(path: string): boolean {
  return EXTENSION.test(path) || FILE_WITHOUT_EXTENSION.test(path);
}

interface Word {
  text: string;
  /** The white space before it. */
  gap: string;
  quoted: boolean;
}

/** Git does not quote a path for its spaces, so "docs/Getting started.md" is one path and "a.ts b.ts" is two. */
function splitLine(line: string, isKnown: IsKnown): string[] {
  const words = Array.from(line.trim().matchAll(WORD), ([, gap, escaped, literal, bare]): Word => {
    const text = escaped === undefined ? (literal ?? bare!.replaceAll("\\ ", " ")) : unescapeGit(escaped);
    return { text, gap: gap!, quoted: bare === undefined };
  });
  const exists = (path: string): boolean => isKnown(fromRoot(path)) || isKnown(`${fromRoot(path)}/`);
  const joined = (some: Word[]): string => some.map(({ gap, text }, place) => (place > 0 ? gap : "") + text).join("");
  const paths: string[] = [];
  for (let start = 0; start < words.length; ) {
    const rest = words.slice(start, start + MOST_WORDS_IN_A_PATH);
    let length =
      1 +
      Math.max(
        0,
        rest.findLastIndex((_, last) => exists(joined(rest.slice(0, last + 1)))),
      );
    while (length < rest.length && continuesPath(joined(rest.slice(0, length)), rest, length, exists)) length++;
    const path = joined(rest.slice(0, length));
    start += length;
    if (path !== "->") paths.push(...(rest[0]!.quoted || exists(path) ? [path] : withoutCommas(path)));
  }
  return paths;
}

function continuesPath(before: string, words: readonly Word[], next: number, exists: IsKnown): boolean {
  const { text, gap, quoted } = words[next]!;
  if (quoted || words[next - 1]!.quoted || gap.includes("\t") || before === "->" || text === "->") return false;
  const directory = directoryOf(text);
  if (directory && exists(before + gap + text.slice(0, text.indexOf("/")))) return true;
  if (/[,;/]$/.test(before) || looksLikeFile(before) || exists(before)) return false;
  const [top] = directory.split("/");
  return !directory || !(top === "." || top === before.split("/")[0] || exists(top!));
}

function withoutCommas(text: string): string[] {
  const parts = text.split(/[,;]/).filter(Boolean);
  return parts.every((part) => part.includes("/") || looksLikeFile(part)) ? parts : [text.replace(/[,;]$/, "")];
}

/** Git writes each byte beyond ASCII in octal. Any other backslash is left, as Windows quotes its paths too. */
function unescapeGit(escaped: string): string {
  return escaped.replace(/(?:\\[23][0-7]{2}){2,}|\\(["\\])/g, (bytes, character?: string) => {
    const octals = bytes.split("\\").slice(1);
    return character ?? Buffer.from(octals.map((octal) => Number.parseInt(octal, 8))).toString();
  });
}
