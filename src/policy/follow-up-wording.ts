// Words for places that changed hands or stayed empty, for comments, the terminal and the dashboard alike.

import type { Exclusion, PickBasis, Replacement, ReplacementReason, Vacancy } from "./types.js";
import { describeBasis, type Style } from "./wording.js";

const UNAVAILABLE = "not available here now";

const REASONS: Record<ReplacementReason, string> = {
  reroll: "was to be replaced",
  declined: "declined",
  away: "is away",
  "no-access": "can no longer review here",
  silent: "has not answered",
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
};

/** Whole sentences. */
export function describeReplacement(replacement: Replacement, style: Style, withheld: ReadonlySet<Exclusion>): string {
  const { login, reason, substitutes, vacancy, stays } = replacement;
  const isWithheld = withheld.has("away") && (reason === "away" || reason === "no-access");
  const cause = `${style.code(login)} ${isWithheld ? `is ${UNAVAILABLE}` : REASONS[reason]}`;
  if (vacancy) {
    const outcome = stays ? ", and stays requested" : "";
    return `${cause}${outcome}. Nobody else can be asked${placeOf(vacancy.basis, style)}${obstacles(vacancy, withheld)}.`;
  }
  if (substitutes.length === 0) return `${cause}, and nobody else is needed.`;
  const others = substitutes.map((substitute) => style.code(substitute)).join(" and ");
  return reason === "reroll"
    ? `${style.code(login)} was replaced by ${others} on a reroll.`
    : `${cause}, and was replaced by ${others}.`;
}

/** A whole sentence. */
export function describeVacancy(vacancy: Vacancy, style: Style, withheld: ReadonlySet<Exclusion>): string {
  const { basis, places = 0, isFull, exclusions } = vacancy;
  const place =
    basis.kind === "rank" ? ` for ${places > 1 ? `${places} open places` : "the open place"}` : placeOf(basis, style);
  if (isFull) return `Nobody was asked${place}: this pull request has as many reviewers as the config allows.`;
  const isUnknown =
    basis.kind === "rank" && exclusions.every((exclusion) => exclusion === "author" || exclusion === "bot");
  return `Nobody can be asked${place}${isUnknown ? ": the history points to nobody else" : obstacles(vacancy, withheld)}.`;
}

function placeOf(basis: PickBasis, style: Style): string {
  if (basis.kind === "owner") return " of these code owners";
  const isGroup = basis.kind === "team" || basis.kind === "rule";
  return isGroup ? describeBasis(basis, style).replace(/^picked (by|for)/, " for") : "";
}

/** A secret team's obstacles would say who is in it. */
function obstacles({ basis, exclusions }: Vacancy, withheld: ReadonlySet<Exclusion>): string {
  if (basis.kind === "team" && basis.secret) return "";
  const words = exclusions.flatMap((exclusion) =>
    withheld.has(exclusion) ? UNAVAILABLE : (OBSTACLES[exclusion] ?? []),
  );
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format([...new Set(words)].sort());
  return list ? `: everyone who might is ${list}` : basis.kind === "rank" ? "" : ": there is no other member";
}
