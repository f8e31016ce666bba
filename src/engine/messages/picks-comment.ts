// This folder writes what the bot says on GitHub, as Markdown: its comments, its replies to commands, and the config's
// check run. The words that the dashboard and the terminal share are in `policy/output/`.
//
// This file writes the one comment that explains the picks, and the comments that mention people.

import { isDeepStrictEqual } from "node:util";
import { isPerson } from "../../history/people.js";
import type { PullSnapshot, RepositoryFacts } from "../../history/snapshot.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import type { Audience } from "../../policy/output/audience.js";
import { describeReplacement } from "../../policy/output/follow-up-wording.js";
import { describeVerdict } from "../../policy/output/pick-reason.js";
import {
  type RedactedDecision,
  type RedactedPick,
  type RedactedReplacement,
  redact,
} from "../../policy/output/redact.js";
import { describeEvidence, describeRole, type Style } from "../../policy/output/wording.js";
import {
  type DecisionMode,
  type DecisionRecord,
  type LoggedDecision,
  pickCount,
  replacedIn,
  unmetRequirementsIn,
} from "../../policy/review-state/decision-log.js";
import { approversOn } from "../../policy/turns.js";
import type { Reminder } from "../../policy/types.js";
import { COMMAND } from "../syntax/parse.js";
import { code, styleFor } from "./markdown.js";
import { adviseAuthor, describeEachUnmet, notesOn, urgentLabelFor } from "./replies.js";

const FACTS_EACH = 2;
// Keeps the comment readable, and far below GitHub's 65,536 characters.
const MAX_LINES = 20;
const ONE_REVIEWER = "GitHub keeps only one reviewer here, as it does on private repositories of the Free plan.";

/** Whether a decision changes the picks comment. A command that changes nothing is told why in a reply of its own. */
export function hasSomethingToSay(record: DecisionRecord, earlier: readonly DecisionRecord[]): boolean {
  const { goal, decision } = record;
  if (pickCount(decision) + replacedIn(decision).length > 0) return true;
  if (goal.kind === "replace") return goal.reason !== "reroll" && goal.reason !== "unneeded";
  const shown = (decisions: readonly DecisionRecord[]): number =>
    unmetRequirementsIn(decisions).filter(({ isMinor }) => !isMinor).length;
  if (goal.kind === "refill") return shown(earlier) + shown([record]) > 0;
  return goal.kind === "fill" && (decision.warnings.length + shown([record]) > 0 || decision.takesOneReviewer === true);
}

/**
 * Returns the text of the bot's one comment on a pull request. It is written afresh from all `decisions`, oldest first.
 */
export function picksComment(
  decisions: readonly LoggedDecision[],
  audience: Audience,
  context: { repository: RepositoryFacts; pull: PullSnapshot; config: Config; dashboardUrl?: string },
): string {
  const latest = decisions.at(-1)!;
  const style = styleFor(context.repository);
  // Once a command has requested anyone, the suggestions from before it are out of date.
  const lastRequest = decisions.findLastIndex(({ mode }) => mode === "request");
  const inMode = (mode: DecisionMode, from: number): RedactedDecision[] =>
    decisions.slice(from).flatMap((each) => (each.mode === mode ? [redact(each.decision, audience)] : []));
  const [asked, suggested] = [inMode("request", 0), inMode("suggest", lastRequest + 1)];
  const shownDecisions = [...asked, ...suggested];
  const replacements = standingReplacements(shownDecisions, context.pull);
  const unreplaced = replacements.flatMap(({ vacancy }) => vacancy ?? []);
  const vacancies = (shownDecisions.findLast((decision) => decision.vacancies)?.vacancies ?? []).filter(
    ({ basis, isMinor }) => !isMinor && !unreplaced.some((other) => isDeepStrictEqual(other.basis, basis)),
  );
  const paragraphs = [
    ...listPicks("Asked to review:", asked, style),
    ...listPicks("Suggested reviewers:", suggested, style),
    ...replacements.map((replacement) => describeReplacement(replacement, style)),
    ...describeEachUnmet(vacancies, style),
    ...adviseAuthor([...unreplaced, ...vacancies], urgentLabelFor(context.pull, context.config, audience), style),
    ...(shownDecisions.some((each) => each.takesOneReviewer) ? [ONE_REVIEWER] : []),
    ...notesOn(shownDecisions.at(-1)!, style),
  ];
  const details = context.dashboardUrl ? `[Details](${context.dashboardUrl}/decisions/${latest.id}) · ` : "";
  return [
    ...(paragraphs.length > 0 ? paragraphs : ["This pull request has its reviewers."]),
    `<sub>${details}${code(`${COMMAND} help`)} lists the commands.</sub>`,
  ].join("\n\n");
}

/** Returns the heading and the list as two paragraphs, or none if there are no picks. Replaced picks are left out. */
function listPicks(heading: string, decisions: readonly RedactedDecision[], style: Style): string[] {
  const lines = new Map<string, string>();
  for (const decision of decisions) {
    for (const { login, stays } of decision.replacements ?? []) if (!stays) lines.delete(login);
    for (const pick of decision.picks)
      lines.set(pick.login, `- **${code(pick.login)}** ${reasonsFor(pick, decision, style)}`);
    for (const slug of decision.teamPicks) lines.set(`/${slug}`, `- The team **${code(slug)}**, as the config asks`);
  }
  const shown = [...lines.values()].slice(0, MAX_LINES);
  if (lines.size > MAX_LINES) shown.push(`- and ${lines.size - MAX_LINES} more`);
  return shown.length > 0 ? [heading, shown.join("\n")] : [];
}

/**
 * Returns each person's latest replacement, if it still holds. A reroll that found nobody is left out, since the bot
 * said so in a reply.
 */
function standingReplacements(decisions: readonly RedactedDecision[], pull: PullSnapshot): RedactedReplacement[] {
  const told = decisions
    .flatMap(({ replacements = [] }) => replacements)
    .filter(({ stays, reason }) => !stays || (reason !== "reroll" && reason !== "unneeded"));
  const approvers = approversOn(pull);
  return [...new Map(told.map((replacement) => [replacement.login, replacement])).values()]
    .filter(({ login, stays }) => !stays || !approvers.includes(login))
    .slice(-MAX_LINES);
}

function reasonsFor({ login, basis }: RedactedPick, decision: RedactedDecision, style: Style): string {
  const { evidence: facts = [], reason } = decision.candidates.find((candidate) => candidate.login === login) ?? {};
  const evidence = facts.slice(0, FACTS_EACH);
  // Readers would take the pick of a co-author for a mistake.
  const excuse = reason?.factor === "authorship" && describeVerdict(reason);
  const role = [describeRole(basis, evidence, style), excuse].filter(Boolean).join("; ");
  return `${role ? `(${role})` : ""} ${evidence.map((fact) => describeEvidence(fact, style)).join("; ")}`.trim();
}

/**
 * Returns the only text in which the bot mentions anyone. It goes into a new comment, since a mention that an edit adds
 * may notify nobody.
 */
export function reminderComment({ kind, people }: Reminder, author: Login): string {
  if (kind === "remind") {
    const mentions = people.map((login) => `@${login}`).join(" ");
    return `${mentions}: this is waiting for your review. If you cannot take it, ${code(`${COMMAND} decline`)} asks someone else.`;
  }
  const names = new Intl.ListFormat("en-GB").format(people.map((login) => code(login)));
  const reroll = code(`${COMMAND} reroll ${people.join(" ")}`);
  const texts = {
    escalate: `${names} took over this review, and ${people.length > 1 ? "have" : "has"} not answered either. Ask them directly, or write ${reroll}.`,
    blocked: `${names} cannot go on with this review, but the change request still blocks the merge. Someone with write access can dismiss it.`,
    "nobody-left": `${names} cannot review this, and the bot has nobody else to ask. To go on, request a reviewer by hand.`,
  };
  return `${isPerson(author) ? `@${author}: ` : ""}${texts[kind]}`;
}
