// What `owners` prints: text for a terminal, and JSON for scripts.
import { formatDay } from "../../../history/parse-time.js";
import type { LineSummary, NamedAudit } from "../../../owners/audit.js";
import type { Finding } from "../../../owners/finding.js";
import { learningConfig } from "../../../owners/reliance.js";
import { asOwners, changeCount, headline } from "../../../owners/wording.js";
import { printable } from "../../printable.js";

/** The terminal shows at most this many findings, and this many CODEOWNERS lines. JSON and the report have them all. */
const MOST_LISTED = 50;
const REVIEWERS_SHOWN = 3;
const SEE_THE_REST = "--json and --report list them all.";

export function auditObject({ name, at, ...audit }: NamedAudit): object {
  const learning = audit.without && learningConfig(audit.findings);
  return { source: name, to: formatDay(at), ...audit, learning };
}

export function ownerObject(audits: readonly NamedAudit[], leftOut: readonly string[]): object {
  const findings = audits.flatMap(({ name, findings }) => findings.map((each) => ({ repository: name, ...each })));
  return {
    findings: findings.sort((first, second) => second.cost - first.cost),
    repositories: audits.map(({ name, findings: _, at, ...rest }) => ({
      repository: name,
      to: formatDay(at),
      ...rest,
    })),
    leftOut,
  };
}

export function auditText(audit: NamedAudit, { isWritten }: { isWritten: boolean }): string {
  const offer = audit.hasCodeowners
    ? audit.findings.some(({ kind }) => kind !== "one-person" && kind !== "inactive") &&
      "Add --write FILE to get the corrected file."
    : "There is no CODEOWNERS file. Add --write .github/CODEOWNERS to draft one.";
  return paragraphs([
    ...findingParagraphs(audit),
    audit.without ? [] : lineParagraph(audit.lines),
    audit.notes.map((text) => `Note: ${text}`),
    offer && !isWritten && !audit.without ? [offer] : [],
  ]);
}

/** Returns the text for all of an owner's repositories. A note that holds for every repository appears once. */
export function ownerText(audits: readonly NamedAudit[], leftOut: readonly string[]): string {
  const shared = audits[0]!.notes.filter((text) => audits.every(({ notes }) => notes.includes(text)));
  const own = audits.flatMap(({ name, notes }) =>
    notes.filter((text) => !shared.includes(text)).map((text) => `${name}: ${text}`),
  );
  const notes = [...shared, ...own, ...leftOut].map((text) => `Note: ${text}`);
  return paragraphs([...audits.flatMap(findingParagraphs), notes]);
}

export async function diffText(path: string, before: string, after: string, { findings }: NamedAudit): Promise<string> {
  const kept = findings.some(({ kind }) => kind === "inactive")
    ? ["Inactive owners are still on their lines. Remove them yourself once they agree."]
    : [];
  if (before === after) return paragraphs([[`Wrote ${path}, which needed no change.`, ...kept]]);
  const { structuredPatch } = await import("diff");
  const { hunks } = structuredPatch(path, path, before, after, "", "", { context: 1 });
  const diff = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map((line) => line.replaceAll("\t", " ").trimEnd()),
  ]);
  return paragraphs([diff, [`Wrote ${path}. Nothing was changed on GitHub.`, ...kept]]);
}

function findingParagraphs(audit: NamedAudit): string[][] {
  const { name, findings, without } = audit;
  const unlisted = findings.length - MOST_LISTED;
  const learning = without ? learningConfig(findings) : "";
  return [
    [`${name}: ${headline(audit)}`],
    ...findings.slice(0, MOST_LISTED).map((finding) => findingParagraph(finding, without !== undefined)),
    unlisted > 0 ? [`${unlisted} less costly findings are not shown. ${SEE_THE_REST}`] : [],
    learning
      ? ["To start the handover, add this to .github/reviewgraph.yml:", "", ...learning.trimEnd().split("\n")]
      : [],
  ];
}

function findingParagraph({ kind, line, path, evidence, fix }: Finding, isLoss: boolean): string[] {
  const place = line === null ? path : `line ${line}, ${path}`;
  return [isLoss ? place : `${kind}: ${place}`, `  ${evidence}`, `  Fix: ${fix}`];
}

function lineParagraph(lines: readonly LineSummary[]): string[] {
  if (lines.length === 0) return [];
  const shown = lines
    .toSorted((first, second) => second.changes - first.changes)
    .slice(0, MOST_LISTED)
    .sort((first, second) => first.line - second.line);
  const width = `${shown.at(-1)!.line}`.length;
  const unlisted = lines.length - shown.length;
  return [
    "Who reviewed each line's files:",
    ...shown.flatMap((summary) => [
      `  ${`${summary.line}`.padStart(width)}  ${summary.path} ${asOwners(summary.owners)}`.trimEnd(),
      `  ${" ".repeat(width)}    ${reviewsOf(summary)}`,
    ]),
    ...(unlisted > 0 ? [`${unlisted} quieter lines are not shown. ${SEE_THE_REST}`] : []),
  ];
}

function reviewsOf({ changes, owners, reviewedByOwners, reviewers }: LineSummary): string {
  const byOwners = changes > 0 && owners.length > 0 && reviewedByOwners !== null;
  const people = reviewers
    .slice(0, REVIEWERS_SHOWN)
    .map(({ login, reviews, hasLeft }) => `${login} ${reviews}${hasLeft ? " (left)" : ""}`);
  const counts = `${changeCount(changes)}${byOwners ? `, ${reviewedByOwners} reviewed by an owner` : ""}`;
  return people.length > 0 ? `${counts}: ${people.join(", ")}` : counts;
}

function paragraphs(all: readonly string[][]): string {
  return all
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n");
}
