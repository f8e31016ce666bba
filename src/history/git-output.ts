// Reads the changed files out of what `git status` and `git diff` print, leaving git's own prose aside.
import { InputError } from "./input-error.js";

/** The paths that pull requests have changed. A directory ends in a slash. */
export interface KnownPaths {
  has(path: string): boolean;
  keys(): Iterable<string>;
}

export interface GitOutput {
  entries: GitEntry[];
  /** The lines that git did not write, which someone may have typed. */
  typed: string[];
}

/** One changed file. */
interface GitEntry {
  to: string;
  /** A renamed file's earlier name. */
  from?: string;
  /** The number of lines added and deleted, if the output says. */
  lines?: number;
  /** Set for a file that `git status` shows as modified or deleted. Its path starts wherever git was run. */
  isRelative?: boolean;
}

export const ASK_GIT: string = "Use the output of `git diff --name-status main...` instead, with your own base branch.";

const COMMAND = /^(?:.{0,200}[$%>#❯] )?git (?:status|diff|show|log)\b/;
const COMMIT = /^commit [\da-f]{7,64}\b/;
/** The lines with which `git show` describes a commit. Its message is indented. */
const ABOUT_COMMIT = /^(?:commit [\da-f]{7}|(?:Merge|Author|Commit)?(?:Date)?: | {4})/;
const PATCH_HEADER = /^diff --(?:git|cc|combined) (.+)/;
/**
 * Recognises plain `git status`. Its hints, such as (use "git add"), are matched by shape, since git translates them.
 */
const LONG_STATUS =
  /^(?:On branch |HEAD detached |Changes (?:to be committed|not staged for commit):|Untracked files:|\s+\([^()]{0,99}["«„] ?git [a-z])/;
/** Git indents with a tab, which a terminal's copy turns into spaces. A label such as "modified:" may follow. */
const LONG_STATUS_ENTRY = /^(?:\t| {4,})(?![ (])(?:[\p{L} ]{1,40}[:：] +)?(.+)/u;
const LABELLED = /^\s*(?:modified|new file|deleted|renamed|copied|typechange|both (?:modified|added)): +(\S.*)/;
const MODIFIED_OR_DELETED = /^\s*(?:modified:|deleted:|[MD]{1,2} )/;
const SUBMODULE_STATE = / \((?:new commits|modified content|untracked content)[a-z, ]*\)$/;
/** A line of `git status -s`. A paste can lose the space before its first line. */
const SHORT_STATUS = /^(?:[MTADRCU?][ MTADRCU?]| ?[MTADRC]) (\S.*)/;
const NAME_STATUS = /^[MTADRCU]\d{0,3}(?:\t| {3,})(\S.*)/;
const NUMSTAT = /^(\d+|-)(?:\t| {2,})(\d+|-)(?:\t| +)(\S.*)/;
const STAT = /^(.+) \| +(?:(\d+) ?[+-]*|Bin\b.*|Unmerged)$/;
const STAT_TOTAL = /^ *\d+ files? changed\b/;
/** The branch in `status -sb`, and ignored files. */
const NOT_A_CHANGE = /^(?:##|!!) /;

/**
 * Returns the changed files in the pasted lines. Throws an `InputError` if the output does not settle which they are.
 */
export function readGitOutput(pasted: readonly string[], known: KnownPaths): GitOutput {
  const lines = pasted.filter((line) => line.trim() !== "" && !COMMAND.test(line));
  const patchStart = lines.findIndex((line) => PATCH_HEADER.test(line));
  const head = withoutCommits(patchStart < 0 ? lines : lines.slice(0, patchStart));
  // `git status -v` ends with a patch, which has only the staged files.
  const output = head.some((line) => LONG_STATUS.test(line))
    ? readLongStatus(head)
    : patchStart < 0
      ? readListing(head, known)
      : readPatch(lines);
  if (isFromSubdirectory(output.entries, known)) {
    throw new InputError(
      `These paths do not start at the repository's root, so git seems to have run in a subdirectory. ${ASK_GIT}`,
    );
  }
  if (pasted.some((line) => line.trim() !== "") && output.entries.length + output.typed.length === 0) {
    throw new InputError(`That output of git names no changed file. ${ASK_GIT}`);
  }
  return output;
}

function withoutCommits(lines: readonly string[]): readonly string[] {
  return lines.some((line) => COMMIT.test(line)) ? lines.filter((line) => !ABOUT_COMMIT.test(line)) : lines;
}

/** Whether a path leaves the directory, or the history knows none of the files but has one of them further down. */
function isFromSubdirectory(entries: readonly GitEntry[], known: KnownPaths): boolean {
  if (entries.some(({ to }) => to.startsWith("../") || to === "./")) return true;
  const relative = entries.find(({ isRelative }) => isRelative);
  if (!relative || entries.some(({ from, to }) => known.has(from ?? to))) return false;
  return [...known.keys()].some((path) => path.endsWith(`/${relative.to}`));
}

/** Each line inside a hunk starts with a sign or a space, so a file's contents are never taken for a header. */
function readPatch(patch: readonly string[]): GitOutput {
  const entries: GitEntry[] = [];
  let isInHunk = false;
  for (const line of patch) {
    const [, names] = PATCH_HEADER.exec(line) ?? [];
    const [, verb, side, name] = /^(rename|copy) (from|to) (.+)/.exec(line) ?? [];
    const entry = entries.at(-1);
    if (names) {
      entries.push({ to: line.startsWith("diff --git") ? nameInHeader(names.trimEnd()) : unquoted(names), lines: 0 });
      isInHunk = false;
    } else if (line.startsWith("@@")) isInHunk = true;
    else if (entry && isInHunk) entry.lines! += Number(/^[+-]/.test(line));
    else if (entry && name && (side === "to" || verb === "rename")) entry[side as "from" | "to"] = unquoted(name);
  }
  return { entries, typed: [] };
}

/**
 * Returns the path in a `diff --git a/x b/x` header. For a rename it is wrong, and the "rename to" line corrects it.
 */
function nameInHeader(names: string): string {
  const middle = Math.floor(names.length / 2);
  const [before, after] = [unquoted(names.slice(0, middle)), unquoted(names.slice(middle + 1))];
  return before === after ? after : after.slice(after.indexOf("/") + 1);
}

function readLongStatus(status: readonly string[]): GitOutput {
  const ignored = status.findIndex((line) => line.startsWith("Ignored files:"));
  const entries = status.slice(0, ignored < 0 ? undefined : ignored).flatMap((line) => {
    const [, names] = LABELLED.exec(line) ?? LONG_STATUS_ENTRY.exec(line) ?? [];
    return names ? statusEntry(line, names) : [];
  });
  return { entries, typed: [] };
}

/** Reads the forms that have one file on each line. */
function readListing(listing: readonly string[], known: KnownPaths): GitOutput {
  const output: GitOutput = { entries: [], typed: [] };
  const expand = pathExpander(known);
  for (const line of listing) {
    if (NOT_A_CHANGE.test(line)) continue;
    const [stat, numstat, nameStatus] = [STAT, NUMSTAT, NAME_STATUS].map((form) => form.exec(line.trimEnd()));
    const status = SHORT_STATUS.exec(line) ?? LABELLED.exec(line);
    if (known.has(line)) output.entries.push({ to: line });
    else if (stat) output.entries.push({ ...expand(statEntry(stat[1]!.trim())), lines: Number(stat[2] ?? 0) });
    // A binary file's counts are dashes.
    else if (numstat)
      output.entries.push({ ...statEntry(numstat[3]!), lines: Number(numstat[1]) + Number(numstat[2]) || 0 });
    else if (nameStatus) output.entries.push(nameStatusEntry(nameStatus[1]!, /^[RC]/.test(line)));
    else if (status) output.entries.push(statusEntry(line, status[1]!));
    else output.typed.push(line);
  }
  // After the total, `--summary` prints the files' modes.
  return listing.some((line) => STAT_TOTAL.test(line)) ? { ...output, typed: [] } : output;
}

/** A tab stands between a rename's two names, unless a terminal's copy has turned it into spaces. */
function nameStatusEntry(names: string, hasTwo: boolean): GitEntry {
  if (!hasTwo || names.includes("\t")) return entryOf(names.split("\t"));
  const gap = names.lastIndexOf(" ");
  return entryOf([names.slice(0, gap).trimEnd(), names.slice(gap + 1)]);
}

function statusEntry(line: string, names: string): GitEntry {
  const entry = entryOf(names.trimEnd().replace(SUBMODULE_STATE, "").split(" -> "));
  return { ...entry, isRelative: MODIFIED_OR_DELETED.test(line) };
}

/** A rename is written as "old.ts => new.ts", or as "src/{old => new}/a.ts". */
function statEntry(names: string): GitEntry {
  const [before, after] = names.split(" => ");
  const [open, close] = [before!.lastIndexOf("{"), after?.indexOf("}") ?? -1];
  if (open < 0 || close < 0) return entryOf(names.replace(/ \((?:new|gone|mode)(?: [+-][lx])?\)$/, "").split(" => "));
  const middles = [before!.slice(open + 1), after!.slice(0, close)];
  return entryOf(
    middles.map((middle) => (before!.slice(0, open) + middle + after!.slice(close + 1)).replace("//", "/")),
  );
}

function entryOf(names: readonly string[]): GitEntry {
  return { to: unquoted(names.at(-1)!), ...(names.length > 1 && { from: unquoted(names[0]!) }) };
}

/**
 * Returns a function that restores a path which `--stat` shortened, such as ".../api/a.ts". That function throws unless
 * exactly one known file ends like that.
 */
function pathExpander(known: KnownPaths): (entry: GitEntry) => GitEntry {
  let byName: Map<string, string[]> | undefined;
  const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  const filesEndingIn = (end: string): string[] => {
    if (!byName) {
      byName = new Map();
      for (const path of known.keys()) byName.get(nameOf(path))?.push(path) ?? byName.set(nameOf(path), [path]);
    }
    return (end.includes("/") ? (byName.get(nameOf(end)) ?? []) : [...known.keys()]).filter((path) =>
      path.endsWith(end),
    );
  };
  return ({ from, to }) => {
    const shown = from ?? to;
    if (!shown.startsWith("...")) return { from, to };
    const end = shown.slice("...".length);
    const matches = filesEndingIn(end);
    // If the cut fell inside a rename's braces, the new name's start is lost too.
    if (matches.length !== 1 || !to.startsWith("...")) {
      const cause = matches.length > 1 ? `${matches.length} files end like that` : "the history cannot complete it";
      throw new InputError(`Git shortened a path to ${shown}, and ${cause}. ${ASK_GIT}`);
    }
    const start = matches[0]!.slice(0, -end.length);
    return { from: from && matches[0], to: start + to.slice("...".length) };
  };
}

function unquoted(name: string): string {
  return /^".*"$/.test(name) ? unescapeGit(name.slice(1, -1)) : name;
}

/**
 * Undoes git's quoting, in which each byte beyond ASCII is octal. Other backslashes stay, as they may be a Windows
 * path's.
 */
export function unescapeGit(escaped: string): string {
  return escaped.replace(/(?:\\[23][0-7]{2}){2,}|\\(["\\])/g, (bytes, character?: string) => {
    const octals = bytes.split("\\").slice(1);
    return character ?? Buffer.from(octals.map((octal) => Number.parseInt(octal, 8))).toString();
  });
}
