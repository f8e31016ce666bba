// Words for reviews that changed hands and requirements that nobody can meet, for comments, the terminal and pages.

import { isTemporary } from "../eligibility.js";
import type { Exclusion, PickBasis, Replacement, UnmetRequirement } from "../types.js";
import type { Redacted, RedactedReplacement, RedactedUnmet } from "./redact.js";
import { describeBasis, type Style } from "./wording.js";

// In the past tense, since the comment is not rewritten when someone comes back or answers after all.
const REASONS: Record<Replacement["reason"], string> = {
  reroll: "was to be replaced",
  declined: "declined",
  away: "was away",
  "no-access": "lost access",
  silent: "did not answer in time",
  unneeded: "was asked for a rule or team that no longer applies",
  unavailable: "was not available",
};

const OBSTACLES: Partial<Record<Exclusion, string>> = {
  author: "the author",
  "no-access": "without write access",
  "read-only": "without write access",
  excluded: "excluded in the config",
  "outside-pool": "outside the config's pool",
  away: "away",
  busy: "marked as busy",
  "at-limit": "at their limit of open reviews",
  "enough-today": "at today's limit of extra requests",
  removed: "already taken off this pull request",
  refused: "refused by GitHub",
  unavailable: "not available here now",
};

/** Returns whole sentences, such as "bob declined, and was replaced by dee." */
export function describeReplacement(replacement: RedactedReplacement, style: Style): string {
  const { login, reason, substitutes, vacancy, stays } = replacement;
  const cause = `${style.code(login)} ${REASONS[reason]}`;
  const outcome = `${cause}${stays ? ", and stays requested" : ""}.`;
  if (vacancy?.isFull) return `${outcome} The config allows no more reviewers.`;
  if (vacancy)
    return `${outcome} Nobody else can be asked${requirementPhrase(vacancy.basis, style)}${obstacles(vacancy)}.`;
  if (substitutes.length === 0) return stays ? outcome : `${cause}, and nobody else is needed.`;
  const others = substitutes.map((substitute) => style.code(substitute)).join(" and ");
  if (stays) return `${outcome} The bot also asked ${others}.`;
  return reason === "reroll"
    ? `${style.code(login)} was replaced by ${others} on a reroll.`
    : `${cause}, and was replaced by ${others}.`;
}

/** Returns what the author can do about these unmet requirements, or undefined if they need not act. */
export function adviceOn(vacancies: readonly RedactedUnmet[]): string | undefined {
  const exclusions = vacancies.filter(({ isFull }) => !isFull).flatMap((vacancy) => vacancy.exclusions);
  if (vacancies.every(({ isFull }) => isFull)) return undefined;
  // `unavailable` hides from outsiders whether the reason will pass.
  if (exclusions.some((exclusion) => isTemporary(exclusion) || exclusion === "unavailable"))
    return "The bot asks someone as soon as they are free. If it cannot wait, request a reviewer by hand.";
  return "To go on, request a reviewer by hand.";
}

/** Returns whole sentences, such as "Nobody can be asked for the team data: every candidate is away." */
export function describeUnmet(unmet: RedactedUnmet, style: Style): string {
  const { basis, places: missing = 1, isFull, exclusions } = unmet;
  const later = "The bot asks someone when an approval arrives.";
  if (basis.kind !== "rank") {
    const requirement = requirementPhrase(basis, style);
    return isFull
      ? `Nobody was asked${requirement} yet: this pull request has as many reviewers as the config allows. ${later}`
      : `Nobody can be asked${requirement}${obstacles(unmet)}.`;
  }
  const needs = `This pull request needs ${missing === 1 ? "one more reviewer" : `${missing} more reviewers`}`;
  if (isFull) return `${needs}, but the config allows no more at a time. ${later}`;
  const knowsNobody = exclusions.every((exclusion) => exclusion === "author" || exclusion === "bot");
  const why = knowsNobody ? ": the repository's history shows no other possible reviewer" : obstacles(unmet);
  return `Nobody can be asked to review${why}. ${needs}.`;
}

/** Returns words to follow "asked", such as " for the team data". They are empty for the `count`. */
function requirementPhrase(basis: Redacted<PickBasis>, style: Style): string {
  if (basis.kind === "owner") return " among the code owners";
  const hasName = basis.kind === "team" || basis.kind === "rule";
  return hasName ? describeBasis(basis, style).replace(/^picked (by|for)/, " for") : "";
}

/** Returns the reasons, such as ": every candidate is away or the author", or "" if there is nothing to add. */
function obstacles({ basis, exclusions }: UnmetRequirement): string {
  const words = exclusions.flatMap((exclusion) => OBSTACLES[exclusion] ?? []);
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...new Set(words)].sort());
  return list ? `: every candidate is ${list}` : basis.kind === "rank" ? "" : ": there is no other candidate";
}
