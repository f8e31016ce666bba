import { InputError } from "../history/input-error.js";
import { nameKey } from "../history/people.js";
import { type CodeownersRule, parseCodeowners, patternOfDirectory } from "../policy/codeowners.js";
import type { Finding } from "./finding.js";
import type { Survey } from "./survey.js";
import { asOwners } from "./wording.js";

/** Matches what decoding leaves of bytes that are not UTF-8, and the zero bytes of UTF-16. */
const NOT_UTF8 = /[\uFFFD\0]/;

/**
 * Returns the text of the survey's CODEOWNERS file with its findings fixed. Comments, order, line ends, a byte-order
 * mark and lines without a finding are unchanged.
 *
 * An owner who can review is never removed. That includes an inactive one, since only their colleagues know whether
 * they are needed. With `keepsOwners`, the findings are about people who have not left yet, so successors are added and
 * nobody is removed.
 */
export function correctCodeowners(
  { facts, roster }: Survey,
  findings: readonly Finding[],
  { keepsOwners = false }: { keepsOwners?: boolean } = {},
): string {
  const { text, rules } = facts.codeowners!;
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = text.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  const unreadable = lines.findIndex((line) => NOT_UTF8.test(line));
  if (unreadable >= 0) {
    throw new InputError(
      `Line ${unreadable + 1} of CODEOWNERS is not UTF-8, so writing it back would damage it. Save the file as UTF-8 first.`,
    );
  }

  const byLine = new Map<number | null, Finding[]>();
  for (const finding of findings) {
    if (!byLine.has(finding.line)) byLine.set(finding.line, []);
    byLine.get(finding.line)!.push(finding);
  }
  const faulty = rules.flatMap((rule) => {
    const own = byLine.get(rule.line);
    if (!own) return [];
    const kept = rule.owners.filter((owner) => keepsOwners || !roster.owner(owner).obstacle);
    const owners = [...kept, ...newOwners(own, kept)];
    const isDead = own.some(({ kind }) => kind === "no-files" || kind === "overridden");
    // A pattern that is left without owners would clear the ownership that an earlier line gives.
    return { rule, owners, isDead, isOrphaned: owners.length === 0 && rule.owners.length > 0 };
  });
  const orphans = faulty.filter(({ isOrphaned }) => isOrphaned).map(({ rule }) => rule);
  const revived = faulty.some(({ isDead }) => isDead) ? linesInForceWithout(orphans, lines, facts.files) : new Set();
  for (const { rule, owners, isDead, isOrphaned } of faulty) {
    const isDeleted = isOrphaned || (isDead && !revived.has(rule.line));
    lines[rule.line - 1] = rewriteLine(lines[rule.line - 1]!, rule, isDeleted ? undefined : owners);
  }

  const added = findings
    .filter(({ kind, suggested }) => kind === "unowned" && suggested.length > 0)
    .sort((first, second) => (first.path < second.path ? -1 : 1))
    .map(({ path, suggested }) => `${patternOfDirectory(path)} ${asOwners(suggested)}`);
  // The last matching line wins, so new lines above the first rule can take no file from its present owner.
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  if (added.length > 0) lines.splice(endOfHeader(lines, rules[0]), 0, [...added, "", ""].join(lineEnd));
  return mark + lines.join("");
}

/** Returns the owners that one line's findings add to those that it keeps, each with its `@`. */
function newOwners(findings: readonly Finding[], kept: readonly string[]): string[] {
  const successors = findings.filter(({ kind }) => kind === "cannot-review").flatMap(({ suggested }) => suggested);
  // Two other findings on one line can each suggest people. The most costly one's suggestion is enough.
  const reviewers = findings.find(({ kind, suggested }) => kind !== "cannot-review" && suggested[0])?.suggested ?? [];
  return [...new Set([...successors, ...reviewers])]
    .filter((name) => !kept.some((owner) => nameKey(owner) === nameKey(name)))
    .map((name) => `@${name}`);
}

/**
 * Returns the numbers of the lines that decide a file's owner once the `deleted` rules are gone. A line that only those
 * rules overrode applies again, and so must stay. If nothing is deleted, it returns none, since no line comes back.
 */
function linesInForceWithout(
  deleted: readonly CodeownersRule[],
  lines: readonly string[],
  files: readonly string[] = [],
): Set<number | undefined> {
  if (deleted.length === 0) return new Set();
  const numbers = new Set(deleted.map(({ line }) => line));
  const rest = parseCodeowners(lines.map((line, position) => (numbers.has(position + 1) ? `#${line}` : line)).join(""));
  return new Set(files.map((file) => rest.ruleOf(file)?.line));
}

/** Returns the position after the last empty line above the first rule, so that no comment is parted from its rule. */
function endOfHeader(lines: readonly string[], first: CodeownersRule | undefined): number {
  return lines.slice(0, (first?.line ?? 1) - 1).findLastIndex((line) => line.trim() === "") + 1;
}

/** Returns a rule's line with these owners, spaced as it was. Without `owners`, only the line's comment is left. */
function rewriteLine(written: string, rule: CodeownersRule, owners: readonly string[] | undefined): string {
  const patternEnd = written.indexOf(rule.pattern) + rule.pattern.length;
  if (!owners) return /#.*/s.exec(written.slice(patternEnd))?.[0] ?? "";
  if (owners.join() === rule.owners.join()) return written;
  const [, gap, names, rest] = /^([ \t]*)(.*?)((?:[ \t]+#.*)?\s*)$/s.exec(written.slice(patternEnd))!;
  return `${written.slice(0, patternEnd)}${gap}${owners.join(/[ \t]+/.exec(names!)?.[0] ?? " ")}${rest}`;
}
