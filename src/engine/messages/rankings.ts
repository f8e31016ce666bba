import type { Login } from "../../history/types.js";
import { withheldExclusions } from "../../policy/discretion.js";
import type { Considered, Decision, Exclusion, PickBasis, Skip } from "../../policy/types.js";
import { describeBasis, describeEvidence, describeExclusion, describeSkip, percent } from "../../policy/wording.js";
import { code, styleFor, table } from "./markdown.js";
import { notesOn } from "./notes.js";
import { NOBODY_FOUND } from "./replies.js";
import { tellableBasis, tellableEvidence, type Venue } from "./venue.js";

/** `decision.candidates` are the rows. */
export function suggestionsReply(decision: Decision, requested: readonly Login[], venue: Venue): string {
  const style = styleFor(venue.repository);
  const { candidates } = decision;
  const isLearned = candidates.some(({ chance }) => chance !== undefined);
  const rows = candidates.map((person, position) => [
    String(position + 1),
    code(person.login) + (requested.includes(person.login) ? " (requested)" : ""),
    ...(isLearned
      ? [person.chance === undefined ? "" : percent(person.chance), describeFeedback(person.feedback)]
      : []),
    tellableEvidence(person, venue)
      .slice(0, 2)
      .map((fact) => describeEvidence(fact, style))
      .join("; "),
  ]);
  const header = ["", "Reviewer", ...(isLearned ? ["Chance of reviewing", "Feedback to expect"] : []), "Why"];
  return [rows.length > 0 ? table(header, rows) : NOBODY_FOUND, ...notesOn(decision, venue)].join("\n\n");
}

function describeFeedback(comments: number | undefined): string {
  if (comments === undefined) return "";
  const rounded = Math.round(comments);
  return rounded === 0 ? "few comments" : `about ${rounded} ${rounded === 1 ? "comment" : "comments"}`;
}

export interface Standing {
  person: Considered;
  /** Set if the bot picked them on this pull request. */
  basis?: PickBasis;
  passedOverForLoad: boolean;
  /** Set while the pull request is waiting for its first round. */
  skip?: Skip;
  hidesConfigReasons: boolean;
}

export function whyReply(standing: Standing, venue: Venue): string {
  const style = styleFor(venue.repository);
  const { person, basis, passedOverForLoad, skip } = standing;
  const facts = tellableEvidence(person, venue).map((fact) => `- ${describeEvidence(fact, style)}`);
  const verdict = (): string => {
    if (basis) return `was chosen: ${describeBasis(tellableBasis(basis, venue), style)}`;
    if (person.exclusion) return describeDiscreetly(person.exclusion, standing, venue);
    if (passedOverForLoad) return "is a good match, and was passed over to spread the load";
    if (skip) return `can be asked, but this pull request is skipped because ${describeSkip(skip, style)}`;
    return person.score > 0
      ? "can be asked, but has not been picked"
      : "can be asked, but nothing in the history points to them";
  };
  return [`${code(person.login)} ${verdict()}.`, facts.join("\n")].join("\n\n").trim();
}

/** A reply must not tell its readers why someone is away, who has what access, or who is in a secret team. */
function describeDiscreetly(exclusion: Exclusion, { hidesConfigReasons }: Standing, { repository }: Venue): string {
  const withheld = withheldExclusions({ inOrganisation: repository.private, mayKnowConfig: !hidesConfigReasons });
  return describeExclusion(exclusion === "no-access" && !repository.private ? "read-only" : exclusion, withheld);
}
