import { describeReason } from "../../../policy/output/pick-reason.js";
import type { RedactedDecision, RedactedPerson } from "../../../policy/output/redact.js";
import {
  describeEvidence,
  describeRole,
  describeSkip,
  describeWarning,
  percent,
} from "../../../policy/output/wording.js";
import type { Involvement } from "../../../policy/types.js";
import { printable } from "../../printable.js";

const SHOWN_CANDIDATES = 10;

export interface Suggestion {
  decision: RedactedDecision;
  /** The people and teams that are requested already, or that GitHub will request as code owners. */
  present: Pick<Involvement, "requested" | "requestedTeams">;
}

export function suggestionJson({ decision, present }: Suggestion): string {
  const ranked = shown(decision).map((candidate) => {
    const { login, score, chance, feedback } = candidate;
    return { login, score, chance, feedback, reasons: reasonsFor(candidate, decision) };
  });
  const { picks, teamPicks, skip, warnings } = decision;
  const extras = {
    ...(teamPicks.length > 0 && { pickedTeams: teamPicks }),
    ...(present.requested.length > 0 && { requested: present.requested }),
    ...(present.requestedTeams.length > 0 && { requestedTeams: present.requestedTeams }),
    ...(skip && { skipped: describeSkip(skip) }),
    ...(warnings.length > 0 && { warnings: warnings.map((warning) => describeWarning(warning)) }),
  };
  return JSON.stringify({ ranked, picked: picks.map(({ login }) => login), ...extras }, undefined, 2);
}

export function suggestionText({ decision, present }: Suggestion): string {
  const listed = (people: readonly string[], teams: readonly string[]): string =>
    [...people, ...teams.map((slug) => `team ${slug}`)].join(", ");
  const picked = listed(
    decision.picks.map(({ login }) => login),
    decision.teamPicks,
  );
  const requested = listed(present.requested, present.requestedTeams);
  const why = decision.skip ? `: skipped because ${describeSkip(decision.skip)}` : "";
  const lines = [picked ? `Picked: ${picked}` : `Nobody is picked${why}.`];
  if (requested) lines.push(`Requested already, or by CODEOWNERS: ${requested}`);
  shown(decision).forEach((candidate, position) => {
    const chance = candidate.chance === undefined ? "" : ` (${percent(candidate.chance)} likely to review)`;
    lines.push("", `${position + 1}. ${candidate.login}${chance}`);
    lines.push(...reasonsFor(candidate, decision).map((reason) => `   ${reason}`));
  });
  lines.push(...decision.warnings.map((warning) => describeWarning(warning)));
  return lines.map(printable).join("\n");
}

/** Returns the ten best candidates who can be requested, and any pick who ranks lower. */
function shown({ candidates, picks }: RedactedDecision): RedactedPerson[] {
  return candidates
    .filter(({ exclusion }) => !exclusion)
    .filter(({ login }, position) => position < SHOWN_CANDIDATES || picks.some((pick) => pick.login === login));
}

function reasonsFor({ login, evidence, reason }: RedactedPerson, { picks }: RedactedDecision): string[] {
  const reasons = evidence.map((fact) => describeEvidence(fact));
  const role = describeRole(picks.find((pick) => pick.login === login)?.basis, evidence);
  // This sentence explains why the picks are not simply the first people in the list.
  const choice = reason && reason.factor !== "rank" ? describeReason(reason) : undefined;
  return [...reasons, ...[role, choice].filter((text) => text !== undefined)];
}
