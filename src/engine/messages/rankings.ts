// The replies that show where people stand: the ranked table, and `why`.
import type { Login } from "../../history/types.js";
import { describeReason } from "../../policy/output/pick-reason.js";
import type { RedactedDecision, RedactedPerson, RedactedPick } from "../../policy/output/redact.js";
import {
  describeBasis,
  describeEvidence,
  describeExclusion,
  describeSkip,
  percent,
  type Style,
} from "../../policy/output/wording.js";
import type { Skip } from "../../policy/types.js";
import { feedbackTellsApart } from "../../ranking/ranker.js";
import { code, table } from "./markdown.js";
import { NOBODY_FOUND, notesOn } from "./replies.js";

const MOST_NAMED = 5;

/** Returns the ranked table, with one row for each of `decision.candidates`. */
export function suggestionsReply(decision: RedactedDecision, requested: readonly Login[], style: Style): string {
  const { candidates } = decision;
  const isLearned = candidates.some(({ chance }) => chance !== undefined);
  const showsFeedback = feedbackTellsApart(candidates);
  const rows = candidates.map((person, position) => [
    String(position + 1),
    code(person.login) +
      (requested.includes(person.login) ? " (requested)" : "") +
      (person.reason?.factor === "authorship" ? " (co-author)" : ""),
    ...(isLearned ? [person.chance === undefined ? "" : percent(person.chance)] : []),
    ...(showsFeedback ? [describeFeedback(person.feedback)] : []),
    person.evidence
      .slice(0, 2)
      .map((fact) => describeEvidence(fact, style))
      .join("; "),
  ]);
  const header = [
    "",
    "Reviewer",
    ...(isLearned ? ["Chance of reviewing"] : []),
    ...(showsFeedback ? ["Feedback to expect"] : []),
    "Why",
  ];
  return [rows.length > 0 ? table(header, rows) : NOBODY_FOUND, ...notesOn(decision, style)].join("\n\n");
}

function describeFeedback(comments: number | undefined): string {
  if (comments === undefined) return "";
  const rounded = Math.round(comments);
  return rounded === 0 ? "few comments" : `about ${rounded} ${rounded === 1 ? "comment" : "comments"}`;
}

/** What `why` knows about one person on one pull request. */
export interface Standing {
  /** The person as a decision would see them now. */
  person: RedactedPerson;
  /**
   * The person as the decision that picked them saw them or, if none did, as an earlier decision with picks did. It is
   * missing if no such decision ranked them.
   */
  earlier?: RedactedPerson;
  /** Whether `earlier` may be missing only because the readers may not see it. */
  isEarlierWithheld: boolean;
  /** All of the bot's picks on this pull request. It is missing before the first decision. */
  picks?: RedactedPick[];
  /** Those who are requested or have reviewed. */
  reviewing: readonly Login[];
  skip?: Skip;
}

export function whyReply(standing: Standing, style: Style): string {
  const facts = standing.person.evidence.map((fact) => `- ${describeEvidence(fact, style)}`);
  return [describeStanding(standing, style), facts.join("\n")].join("\n\n").trim();
}

/** Returns a whole sentence on why someone was picked, or was not. */
export function describeStanding(standing: Standing, style: Style): string {
  return `${style.code(standing.person.login)} ${verdictOn(standing, style)}.`;
}

function verdictOn(standing: Standing, style: Style): string {
  const { person, earlier, picks } = standing;
  const pick = picks?.findLast(({ login }) => login === person.login);
  if (pick) {
    const [role, reason] = [describeBasis(pick.basis, style), earlier?.reason && describeReason(earlier.reason)];
    const why = pick.basis.kind === "rank" || !reason ? (reason ?? role) : `${role}; ${reason}`;
    return `was chosen: ${why}${person.exclusion === "removed" ? ". They have since been taken off" : ""}`;
  }
  if (person.exclusion) return describeExclusion(person.exclusion);
  if (earlier?.reason) return `is a good match, and was ${describeReason(earlier.reason)}`;
  return `can be asked, but ${whyNotYet(standing, style)}`;
}

/** Returns a clause to follow "can be asked, but", for someone who was not passed over for anyone ranked lower. */
function whyNotYet({ person, earlier, isEarlierWithheld, picks, reviewing, skip }: Standing, style: Style): string {
  const list = (logins: readonly Login[]): string =>
    new Intl.ListFormat("en-GB").format([
      ...logins.slice(0, MOST_NAMED).map((login) => style.code(login)),
      ...(logins.length > MOST_NAMED ? ["others"] : []),
    ]);
  if (!picks && skip) return `this pull request is skipped because ${describeSkip(skip, style)}`;
  if (earlier?.exclusion) return "could not be when the reviewers were picked";
  if (person.score === 0) return "nothing in the history points to them";
  if (!picks) return "no reviewers have been picked for this pull request";
  if (picks.length === 0) {
    return reviewing.length > 0
      ? `this pull request already had enough reviewers: ${list(reviewing)}`
      : "this pull request did not need them as a reviewer";
  }
  const byRank = picks.filter(({ basis }) => basis.kind === "rank").map(({ login }) => login);
  if (byRank.length > 0 && !isEarlierWithheld)
    return `ranks below ${list(byRank)}, who ${byRank.length > 1 ? "were" : "was"} picked`;
  const others = picks
    .slice(0, MOST_NAMED)
    .map(({ login, basis }) => `${style.code(login)} (${describeBasis(basis, style)})`);
  return `the bot picked ${others.join(", ")}`;
}
