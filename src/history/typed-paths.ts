// Reads the paths that someone types or pastes to describe a change.
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ASK_GIT, type KnownPaths, readGitOutput, unescapeGit } from "./git-output.js";
import { InputError } from "./input-error.js";
import { directoryOf } from "./paths.js";
import type { PullRequest } from "./types.js";

/** `renames` and the sizes are present where git's output gives them. */
export interface TypedPaths extends Pick<PullRequest, "renames" | "lines" | "fileLines"> {
  /** A directory has a closing slash, and the root is "". A renamed file has its new name. */
  paths: string[];
}

/** Whether the repository's history has this file, or this directory with its closing slash. */
type IsKnown = (path: string) => boolean;

/**
 * Marks such as "M" or "->". We meet one alone only if a shell split git's output into words, or its lines were joined.
 */
const GIT_MARK = /^(?:[MADR?]{1,2}|R\d{3}|\||##|[-=]>|@@|modified:)$/;
/**
 * One word: either text in quotes, as git and shells write it, or everything up to a space with no backslash before it.
 */
const WORD = /(\s*)(?:"((?:[^"\\]|\\.){1,20000})"[,;]?|['`]([^'`]{1,4096})['`][,;]?(?!\S)|((?:\\ |\S)+))/gy;
const EXTENSION = /\.[a-z]\w*$/i;
const FILE_WITHOUT_EXTENSION = /(?:^|\/)(?:[A-Z]\w*file|[A-Z_-]{4,})$/;
const MOST_WORDS_IN_A_PATH = 20;
const MOST_WORDS = 20_000;

/**
 * Reads git's output, or paths as people type them: on lines, between spaces or commas, quoted, with "./" or with
 * backslashes. `known` settles what is ambiguous. A typed name that it lacks is taken for a directory, unless it looks
 * like a file's name. Throws an `InputError` if the text cannot be read with certainty.
 */
export function readTypedPaths(texts: readonly string[], known: KnownPaths): TypedPaths {
  const isKnown: IsKnown = (path) => known.has(path);
  const pasted = texts.flatMap((text) => stripVTControlCharacters(text.replace(/^\uFEFF/, "")).split(/\r?\n/));
  const { entries, typed } = readGitOutput(pasted, known);
  const words = typed.join(" ").split(/\s+/, MOST_WORDS + 1);
  if (words.length > MOST_WORDS) {
    throw new InputError(`That is more than ${MOST_WORDS.toLocaleString("en-GB")} words. Name directories instead.`);
  }
  const paths = typed
    .flatMap((line) => line.split("\r"))
    .flatMap((line) => splitLine(line, isKnown))
    .filter(Boolean)
    .map((path) => (isKnown(path) ? path : fromRoot(path)));
  if (paths.some((path) => GIT_MARK.test(path) && !isKnown(path) && !isKnown(`${path}/`))) {
    throw new InputError(
      `That looks like part of git's output, or output that has lost its line breaks. ${ASK_GIT} In a shell, put it ` +
        'in double quotes: --files "$(git diff --name-status main...)".',
    );
  }
  const isDirectory = (path: string): boolean =>
    isKnown(`${path}/`) || !(path === "" || path.endsWith("/") || isKnown(path) || looksLikeFile(path));
  const renames = entries.flatMap(({ from, to }) => (from === undefined ? [] : { from, to }));
  const fileLines = entries.flatMap(({ to, lines }) => (lines === undefined ? [] : { path: to, lines }));
  return {
    paths: [
      ...new Set([...entries.map(({ to }) => to), ...paths.map((path) => (isDirectory(path) ? `${path}/` : path))]),
    ],
    ...(renames.length > 0 && { renames }),
    ...(fileLines.length > 0 && { fileLines, lines: fileLines.reduce((total, { lines }) => total + lines, 0) }),
  };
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

/**
 * Splits a line into paths. Git does not quote spaces, so "docs/Getting started.md" is one path and "a.ts b.ts" is two.
 */
function splitLine(line: string, isKnown: IsKnown): string[] {
  const words = Array.from(line.trim().matchAll(WORD), ([, gap, escaped, literal, bare]): Word => {
    const text = escaped === undefined ? (literal ?? bare!.replaceAll("\\ ", " ")) : unescapeGit(escaped);
    return { text, gap: gap!, quoted: bare === undefined };
  });
  const exists = (path: string): boolean => isKnown(fromRoot(path)) || isKnown(`${fromRoot(path)}/`);
  const joined = (some: Word[]): string =>
    some.map(({ gap, text }, position) => (position > 0 ? gap : "") + text).join("");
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
    paths.push(...(rest[0]!.quoted || exists(path) ? [path] : withoutCommas(path)));
  }
  return paths;
}

function continuesPath(before: string, words: readonly Word[], next: number, exists: IsKnown): boolean {
  const { text, gap, quoted } = words[next]!;
  if (quoted || words[next - 1]!.quoted || gap.includes("\t") || GIT_MARK.test(text)) return false;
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
