// The owners folder finds who really owns a repository's code. It compares a CODEOWNERS file with a year of reviews,
// corrects it, and drafts one where there is none. It reads nothing itself: the command and the dashboard each gather
// `OwnersFacts`. A "change" here is one pull request; see changes.ts.
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { isTeamName } from "../policy/name-resolver.js";
import { reviewCounts } from "./changes.js";
import { type Finding, mostCostlyFirst } from "./finding.js";
import { lineFindings } from "./line-findings.js";
import { lossesWithout, onePersonDirectories } from "./reliance.js";
import type { Line, Survey } from "./survey.js";
import { unownedDirectories } from "./unowned.js";
import { listed } from "./wording.js";

export interface Audit {
  at: Time;
  /** How many pull requests counted as evidence. */
  changes: number;
  hasCodeowners: boolean;
  /** Most costly first. */
  findings: Finding[];
  /** Every valid line, in the file's order. */
  lines: LineSummary[];
  /** What could not be checked, and why. */
  notes: string[];
  /** If set, `findings` are what would be lost if these people left. */
  without?: readonly Login[];
}

export type NamedAudit = Audit & { name: string };

export interface LineSummary {
  line: number;
  path: string;
  owners: string[];
  changes: number;
  /** How many of the changes an owner reviewed. Null if the source cannot tell who one of the owners is. */
  reviewedByOwners: number | null;
  /** Its busiest reviewers, busiest first. */
  reviewers: { login: Login; reviews: number; hasLeft: boolean }[];
}

const REVIEWERS_OF_A_LINE = 5;
const NAMES_IN_A_NOTE = 5;

export function auditOwners(survey: Survey, without?: readonly Login[]): Audit {
  const findings = without
    ? lossesWithout(survey, without)
    : [...lineFindings(survey), ...unownedDirectories(survey), ...onePersonDirectories(survey)];
  return {
    at: survey.facts.at,
    changes: survey.areas.root.changes.length,
    hasCodeowners: survey.facts.codeowners !== undefined,
    findings: findings.sort(mostCostlyFirst),
    lines: survey.lines.map((line) => summarise(survey, line)),
    notes: notesOn(survey),
    without,
  };
}

function summarise({ roster }: Survey, { rule, owners, people, changes }: Line): LineSummary {
  const reviewed = changes.filter(({ reviewers }) => reviewers.some((login) => people.has(login)));
  return {
    line: rule.line,
    path: rule.pattern,
    owners: owners.map(({ name }) => name),
    changes: changes.length,
    reviewedByOwners: owners.every((owner) => owner.people) ? reviewed.length : null,
    reviewers: reviewCounts(changes)
      .slice(0, REVIEWERS_OF_A_LINE)
      .map(([login, reviews]) => ({ login, reviews, hasLeft: !roster.isHere(login) })),
  };
}

function notesOn({ facts: { codeowners, files, directory }, lines }: Survey): string[] {
  const notes: string[] = [];
  if (codeowners?.refusal) notes.push(codeowners.refusal);
  if (codeowners?.invalidLines.length) {
    notes.push(
      `GitHub skips these lines as invalid, and so do the checks: ${some(codeowners.invalidLines.map(String))}.`,
    );
  }
  if (codeowners && !files) {
    notes.push(
      "This source does not list the repository's files. So no-files is not checked, and overridden is found only " +
        "where a later pattern covers an earlier one.",
    );
  }
  if (!directory.access) {
    notes.push(
      "This source does not say who has access. So cannot-review is not checked for people, and anyone who has " +
        "neither written nor reviewed for four months counts as having left.",
    );
  }
  const unknown = [...new Set(lines.flatMap(({ owners }) => owners.filter(({ people }) => !people)))];
  if (unknown.length > 0) {
    const names = unknown.map(({ name }) => name);
    const advice = names.some(isTeamName) ? " Teams need a token that can read the organisation's members." : "";
    notes.push(
      `This source does not tell who is behind ${some(names)}. So they are not checked for cannot-review or ` +
        `inactive, and their lines are not checked for others-review.${advice}`,
    );
  }
  return notes;
}

function some(names: readonly string[]): string {
  const more = names.length - NAMES_IN_A_NOTE;
  return listed(more > 0 ? [...names.slice(0, NAMES_IN_A_NOTE), `${more} more`] : names);
}
