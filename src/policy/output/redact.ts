// This folder decides what each reader may be told, and puts decisions and review states into words.
//
// This file removes from a decision whatever its audience may not know. Comments, check runs, pages and the terminal
// all show only what comes out of here, because the functions that word a decision accept only `Redacted` values.
// `audience.ts` describes the readers, and the other files hold the words.

import type { Evidence } from "../../ranking/evidence-types.js";
import { slugOf } from "../name-resolver.js";
import type {
  Considered,
  Decision,
  Exclusion,
  PickBasis,
  PickReason,
  Replacement,
  ReviewerPick,
  UnmetRequirement,
  Warning,
} from "../types.js";
import type { Audience } from "./audience.js";

declare const REDACTED: unique symbol;

/** A value that has been through this file. The mark exists only for the compiler. */
export type Redacted<Value> = Value & { readonly [REDACTED]: true };

export interface RedactedPerson extends Considered {
  evidence: Redacted<Evidence>[];
  exclusion?: Redacted<Exclusion>;
  reason?: Redacted<PickReason>;
}

export interface RedactedPick extends ReviewerPick {
  basis: Redacted<PickBasis>;
}

export interface RedactedUnmet extends UnmetRequirement {
  basis: Redacted<PickBasis>;
}

export interface RedactedReplacement extends Redacted<Replacement> {
  vacancy?: RedactedUnmet;
}

export interface RedactedDecision extends Decision {
  candidates: RedactedPerson[];
  picks: RedactedPick[];
  warnings: Redacted<Warning>[];
  vacancies?: RedactedUnmet[];
  replacements?: RedactedReplacement[];
  unconstrainedPicks?: RedactedPick[];
}

/**
 * These exclusions reveal a person's own affairs, or their work across the organisation, so outsiders never see them.
 */
const ORGANISATION_WIDE: readonly Exclusion[] = ["away", "busy", "at-limit", "enough-today"];
const BY_CONFIG: readonly Exclusion[] = ["excluded", "outside-pool"];
const NO_REVIEWER_HERE: readonly (Exclusion | undefined)[] = ["no-access", "read-only", "bot"];

/**
 * Returns the decision as this audience may see it. Every field is listed by name, so that a new field does not compile
 * until someone has decided who may see it.
 */
export function redact(decision: Decision, audience: Audience): RedactedDecision {
  const picks = (list: readonly ReviewerPick[]): RedactedPick[] =>
    list.map(({ login, basis }) => ({ login, basis: redactBasis(basis, audience) }));
  const picked = new Set(decision.picks.map(({ login }) => login));
  const isListed = ({ login, exclusion }: Considered): boolean => {
    if (picked.has(login) || audience.readers === "operator") return true;
    if (audience.readers === "outside-collaborator" && audience.poolIsSecret) return false;
    // Rankers also find people through the organisation's other repositories, which the readers may not see.
    return !NO_REVIEWER_HERE.includes(exclusion) || (audience.knownStrangers?.has(login) ?? false);
  };
  return {
    ranker: decision.ranker,
    skip: decision.skip,
    candidates: decision.candidates.filter(isListed).map((person) => redactPerson(person, audience)),
    picks: picks(decision.picks),
    teamPicks: decision.teamPicks.filter((slug) => !isSecret(slug, audience)),
    assignees: decision.assignees,
    warnings: redactWarnings(decision.warnings, audience),
    filesPartial: decision.filesPartial,
    similarPulls: decision.similarPulls,
    vacancies: decision.vacancies?.map((vacancy) => redactUnmet(vacancy, audience)),
    replacements: decision.replacements?.map((replacement) => redactReplacement(replacement, audience)),
    unconstrainedPicks: decision.unconstrainedPicks && picks(decision.unconstrainedPicks),
    takesOneReviewer: decision.takesOneReviewer,
    waitsFor: undefined,
  } satisfies Record<keyof Decision, unknown>;
}

/**
 * Returns one candidate as this audience may see them. Call it directly for someone whom a reader asked about by name.
 */
export function redactPerson(person: Considered, audience: Audience): RedactedPerson {
  const { readers } = audience;
  const exclusion = person.exclusion && redactExclusion(person.exclusion, audience);
  // The public may not see who has which role, and nobody is told what a stranger here does elsewhere.
  const passesForStranger = exclusion === "no-access" || (exclusion === "read-only" && readers === "public");
  const hidesWorkElsewhere = readers === "outside-collaborator" || (passesForStranger && readers !== "operator");
  const hidesReason = hidesWhoWasPassedOver(audience) && !person.reason?.picked;
  const isTellable = ({ kind }: Evidence): boolean =>
    kind === "maintainer" ? readers !== "public" : kind !== "reviews-in-organisation" || !hidesWorkElsewhere;
  return {
    login: person.login,
    score: person.score,
    chance: person.chance,
    feedback: person.feedback,
    evidence: person.evidence.filter(isTellable).map(mark),
    exclusion,
    reason: hidesReason ? undefined : person.reason && redactReason(person.reason, audience),
  } satisfies Record<keyof Considered, unknown>;
}

export function redactBasis(basis: PickBasis, audience: Audience): Redacted<PickBasis> {
  switch (basis.kind) {
    case "team": {
      const wasSecret = basis.secret && audience.readers !== "operator";
      const secret = wasSecret || isSecret(basis.team, audience);
      return mark({ kind: "team", team: secret ? "" : basis.team, secret });
    }
    case "rule":
      return mark(audience.seesConfig ? basis : { kind: "rule" });
    case "learner":
      return mark(audience.seesConfig ? basis : { kind: "learner", path: "" });
    case "rank":
    case "coverage":
    case "owner":
    case "stack":
    case "revert":
    case "fallback":
      return mark(basis);
  }
}

/** Returns each warning once. If redaction left several alike, their number would tell how long a hidden list is. */
export function redactWarnings(warnings: readonly Warning[], audience: Audience): Redacted<Warning>[] {
  const told = warnings.map((warning) => redactWarning(warning, audience));
  return [...new Map(told.map((warning) => [JSON.stringify(warning), mark(warning)])).values()];
}

function redactWarning(warning: Warning, audience: Audience): Warning {
  switch (warning.kind) {
    case "unknown-team":
    case "team-lacks-access": {
      const wasSecret = "secret" in warning && warning.secret && audience.readers !== "operator";
      const isHidden = !audience.seesConfig || wasSecret || isSecret(warning.team, audience);
      return isHidden ? { kind: "unnamed-team" } : warning;
    }
    case "unknown-login":
      if (!audience.seesConfig) return { kind: "unnamed-login" };
      // The suggested login comes from the list of collaborators, which the public may not see.
      return audience.readers === "public" ? { ...warning, meant: undefined } : warning;
    case "renamed-login":
      return audience.seesConfig ? warning : { kind: "unnamed-login" };
    case "unnamed-team":
    case "unnamed-login":
    case "codeowners-ignored":
    case "slow-patterns":
      return warning;
  }
}

/**
 * Replaces the message of a problem in the organisation's file. A message quotes its file and is stored once for all
 * readers, some of whom may not see that file.
 */
export function redactProblem<Problem extends { inherited: boolean; message: string }>(
  problem: Problem,
): Redacted<Problem> {
  return mark(
    problem.inherited ? { ...problem, message: "The check run in the .github repository has the fix." } : problem,
  );
}

/** Whether to hide who was passed over. That would show who could be asked, and so who is in a secret team. */
export function hidesWhoWasPassedOver(audience: Audience): boolean {
  return isOutside(audience) && audience.configNamesSecretTeam;
}

function redactReason(reason: PickReason, audience: Audience): Redacted<PickReason> {
  const load = audience.seesLoad ? reason.load : undefined;
  return mark({
    picked: reason.picked,
    factor: reason.factor === "hours" && !audience.seesConfig ? "rank" : reason.factor,
    files: reason.files,
    load: load && (audience.seesConfig ? load : { ...load, share: undefined }),
  } satisfies Record<keyof PickReason, unknown>);
}

export function redactUnmet(vacancy: UnmetRequirement, audience: Audience): RedactedUnmet {
  const basis = redactBasis(vacancy.basis, audience);
  const membersMayBeSecret =
    basis.kind === "team" ? basis.secret : basis.kind !== "owner" && hidesConfigReasons(audience);
  const told = vacancy.exclusions.map((exclusion) => redactExclusion(exclusion, audience));
  // "Every candidate is the author" would reveal who the members are, and an empty list that there are none.
  const exclusions: Exclusion[] = membersMayBeSecret ? ["unavailable"] : [...new Set(told)].sort();
  const { places, isFull, isMinor } = vacancy;
  return { basis, places, exclusions, isFull, isMinor } satisfies Record<keyof UnmetRequirement, unknown>;
}

function redactReplacement(replacement: Replacement, audience: Audience): RedactedReplacement {
  const { login, reason, substitutes, vacancy, stays } = replacement;
  const isWithheld = (reason === "away" || reason === "no-access") && redactExclusion("away", audience) !== "away";
  return mark({
    login,
    reason: isWithheld ? ("unavailable" as const) : reason,
    substitutes,
    vacancy: vacancy && redactUnmet(vacancy, audience),
    stays,
  } satisfies Record<keyof Replacement, unknown>);
}

/**
 * Returns `unavailable` for a reason that the readers may not know. The public cannot tell no access from read access.
 */
export function redactExclusion(exclusion: Exclusion, audience: Audience): Redacted<Exclusion> {
  if (exclusion === "no-access" && audience.readers === "public") return mark("read-only");
  const isWithheld = hidesConfigReasons(audience)
    ? BY_CONFIG.includes(exclusion) || ORGANISATION_WIDE.includes(exclusion)
    : ORGANISATION_WIDE.includes(exclusion) && isOutside(audience);
  return mark(isWithheld ? "unavailable" : exclusion);
}

function isOutside({ readers }: Audience): boolean {
  return readers === "public" || readers === "outside-collaborator";
}

/** Whether saying that the config rules someone out would tell more than the readers can see for themselves. */
function hidesConfigReasons({ seesConfig, configNamesSecretTeam }: Audience): boolean {
  return !seesConfig || configNamesSecretTeam;
}

function isSecret(team: string, { secretTeams }: Audience): boolean {
  return secretTeams.has(slugOf(team));
}

function mark<const Value>(value: Value): Redacted<Value> {
  return value as Redacted<Value>;
}
