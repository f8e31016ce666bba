// Words for places that changed hands or stayed empty, for comments, the terminal and the dashboard alike.

import type { Exclusion, PickBasis, Replacement, Vacancy } from "../types.js";
import type { Redacted, RedactedReplacement, RedactedVacancy } from "./redact.js";
import { describeBasis, type Style } from "./wording.js";

// In the past tense, since the comment is not rewritten when someone comes back or answers after all.
const REASONS: Record<Replacement["reason"], string> = {
  reroll: "was to be replaced",
  declined: "declined",
  away: "was away",
  "no-access": "lost access",
  silent: "did not answer in time",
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
  removed: "taken off this pull request",
  refused: "refused by GitHub",
  unavailable: "not available here now",
};

/** Whole sentences. */
export function describeReplacement(replacement: RedactedReplacement, style: Style): string {
  const { login, reason, substitutes, vacancy, stays } = replacement;
  const cause = `${style.code(login)} ${REASONS[reason]}`;
  if (vacancy) {
    const outcome = stays ? ", and stays requested" : "";
    return `${cause}${outcome}. Nobody else can be asked${placeOf(vacancy.basis, style)}${obstacles(vacancy)}.`;
  }
  if (substitutes.length === 0) return `${cause}, and nobody else is needed.`;
  const others = substitutes.map((substitute) => style.code(substitute)).join(" and ");
  return reason === "reroll"
    ? `${style.code(login)} was replaced by ${others} on a reroll.`
    : `${cause}, and was replaced by ${others}.`;
}

/** A whole sentence. */
export function describeVacancy(vacancy: RedactedVacancy, style: Style): string {
  const { basis, places = 0, isFull, exclusions } = vacancy;
  const place =
    basis.kind === "rank" ? ` for ${places > 1 ? `${places} open places` : "the open place"}` : placeOf(basis, style);
  if (isFull) return `Nobody was asked${place}: this pull request has as many reviewers as the config allows.`;
  const isUnknown =
    basis.kind === "rank" && exclusions.every((exclusion) => exclusion === "author" || exclusion === "bot");
  return `Nobody can be asked${place}${isUnknown ? ": the history points to nobody else" : obstacles(vacancy)}.`;
}

function placeOf(basis: Redacted<PickBasis>, style: Style): string {
  if (basis.kind === "owner") return " of these code owners";
  const isGroup = basis.kind === "team" || basis.kind === "rule";
  return isGroup ? describeBasis(basis, style).replace(/^picked (by|for)/, " for") : "";
}

function obstacles({ basis, exclusions }: Vacancy): string {
  const words = exclusions.flatMap((exclusion) => OBSTACLES[exclusion] ?? []);
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...new Set(words)].sort());
  return list ? `: everyone who might is ${list}` : basis.kind === "rank" ? "" : ": it has nobody else";
}
