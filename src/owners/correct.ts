import { nameKey } from "../history/people.js";
import { type Codeowners, type CodeownersRule, patternOfDirectory } from "../policy/codeowners.js";
import type { Finding } from "./finding.js";
import { asOwners } from "./wording.js";

/**
 * Returns the file's text with its findings fixed. Comments, order, line ends and lines without a finding are
 * unchanged.
 *
 * An owner who can review is never removed. That includes an inactive one, since only their colleagues know whether
 * they are needed. With `keepsOwners`, the findings are about people who have not left yet, so successors are added and
 * nobody is removed.
 */
export function correctCodeowners(
  { text, rules }: Codeowners,
  findings: readonly Finding[],
  { keepsOwners = false }: { keepsOwners?: boolean } = {},
): string {
  const byLine = new Map<number | null, Finding[]>();
  for (const finding of findings) {
    if (!byLine.has(finding.line)) byLine.set(finding.line, []);
    byLine.get(finding.line)!.push(finding);
  }
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  for (const rule of rules) {
    const own = byLine.get(rule.line);
    if (own) lines[rule.line - 1] = correctLine(lines[rule.line - 1]!, rule, own, keepsOwners);
  }
  const added = findings
    .filter(({ kind, suggested }) => kind === "unowned" && suggested.length > 0)
    .sort((first, second) => (first.path < second.path ? -1 : 1))
    .map(({ path, suggested }) => `${patternOfDirectory(path)} ${asOwners(suggested)}`);
  // The last matching line wins, so new lines above the first rule can take no file from its present owner.
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  if (added.length > 0) lines.splice(endOfHeader(lines, rules[0]), 0, [...added, "", ""].join(lineEnd));
  return lines.join("");
}

/** Returns the position after the last empty line above the first rule, so that no comment is parted from its rule. */
function endOfHeader(lines: readonly string[], first: CodeownersRule | undefined): number {
  return lines.slice(0, (first?.line ?? 1) - 1).findLastIndex((line) => line.trim() === "") + 1;
}

function correctLine(
  written: string,
  { pattern, owners }: CodeownersRule,
  findings: readonly Finding[],
  keepsOwners: boolean,
): string {
  const patternEnd = written.indexOf(pattern) + pattern.length;
  const [, gap, , rest] = /^([ \t]*)(.*?)((?:[ \t]+#.*)?\s*)$/s.exec(written.slice(patternEnd))!;
  const removed = new Set(findings.flatMap(({ kind, owner }) => (kind === "cannot-review" ? nameKey(owner!) : [])));
  const kept = owners.filter((owner) => keepsOwners || !removed.has(nameKey(owner)));
  // Two findings on one line can each suggest people. The most costly one's suggestion is enough.
  const renamed = findings.filter(({ kind }) => kind === "cannot-review").flatMap(({ suggested }) => suggested);
  const wanted = [
    ...renamed,
    ...(findings.find(({ kind, suggested }) => kind !== "cannot-review" && suggested[0])?.suggested ?? []),
  ];
  const added = [...new Set(wanted)].filter((name) => !kept.some((owner) => nameKey(owner) === nameKey(name)));
  const isDead = findings.some(({ kind }) => kind === "no-files" || kind === "overridden");
  // A pattern left without owners would clear the ownership that an earlier line gives.
  if (isDead || kept.length + added.length === 0) return /#.*/s.exec(written.slice(patternEnd))?.[0] ?? "";
  if (added.length === 0 && kept.length === owners.length) return written;
  return `${written.slice(0, patternEnd)}${gap}${[...kept, ...added.map((name) => `@${name}`)].join(" ")}${rest}`;
}
