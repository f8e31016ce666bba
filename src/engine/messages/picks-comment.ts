import { isPerson } from "../../history/people.js";
import type { PullSnapshot, RepositoryFacts } from "../../history/snapshot.js";
import type { Login } from "../../history/types.js";
import type { Audience } from "../../policy/output/audience.js";
import { describeReplacement } from "../../policy/output/follow-up-wording.js";
import { type RedactedDecision, type RedactedPick, redact } from "../../policy/output/redact.js";
import { describeEvidence, describeRole, type Style } from "../../policy/output/wording.js";
import {
  type DecisionMode,
  type DecisionRecord,
  type LoggedDecision,
  pickCount,
  replacedIn,
  unfilledIn,
} from "../../policy/plan/decision-log.js";
import { prompterOf } from "../../policy/plan/reviewer-state.js";
import { COMMAND } from "../syntax/parse.js";
import { code, styleFor } from "./markdown.js";
import { describeVacancies, notesOn } from "./replies.js";

const FACTS_EACH = 2;
// Keeps the comment readable, and far below GitHub's 65,536 characters.
const MAX_LINES = 20;
const ONE_REVIEWER = "GitHub keeps only one reviewer here, as it does on private repositories of the Free plan.";

/** Whether a round changes the picks comment. A command that changes nothing is told why in a reply of its own. */
export function hasSomethingToSay(record: DecisionRecord, earlier: readonly DecisionRecord[]): boolean {
  const { goal, decision } = record;
  if (pickCount(decision) + replacedIn(decision).length > 0) return true;
  if (goal.kind === "replace") return goal.reason !== "reroll";
  const shown = (decisions: readonly DecisionRecord[]): number =>
    unfilledIn(decisions).vacancies.filter(({ isMinor }) => !isMinor).length;
  if (goal.kind === "refill") return shown(earlier) + shown([record]) > 0;
  return goal.kind === "fill" && (decision.warnings.length + shown([record]) > 0 || decision.takesOneReviewer === true);
}

/** The pull request's one comment, from all its decisions, oldest first. */
export function picksComment(
  decisions: readonly LoggedDecision[],
  audience: Audience,
  place: { repository: RepositoryFacts; pull: PullSnapshot; dashboardUrl?: string },
): string {
  const latest = decisions.at(-1)!;
  const style = styleFor(place.repository);
  // What was suggested before a command asked anyone has been overtaken.
  const lastRequest = decisions.findLastIndex(({ mode }) => mode === "request");
  const inMode = (mode: DecisionMode, from: number): RedactedDecision[] =>
    decisions.slice(from).flatMap((round) => (round.mode === mode ? [redact(round.decision, audience)] : []));
  const [asked, suggested] = [inMode("request", 0), inMode("suggest", lastRequest + 1)];
  const rounds = [...asked, ...suggested];
  const paragraphs = [
    ...listPicks("Asked to review:", asked, style),
    ...listPicks("Suggested reviewers:", suggested, style),
    ...describeReplacements(rounds, place.pull, style),
    ...describeVacancies(rounds.findLast(({ vacancies }) => vacancies)?.vacancies, style),
    ...(rounds.some((round) => round.takesOneReviewer) ? [ONE_REVIEWER] : []),
    ...notesOn(rounds.at(-1)!, style),
  ];
  const details = place.dashboardUrl ? `[Details](${place.dashboardUrl}/decisions/${latest.id}) · ` : "";
  return [
    ...(paragraphs.length > 0 ? paragraphs : ["This pull request has its reviewers."]),
    `<sub>${details}${code(`${COMMAND} help`)} lists the commands.</sub>`,
  ].join("\n\n");
}

/** The heading and its list, or nothing. Those who were replaced are left out. */
function listPicks(heading: string, rounds: readonly RedactedDecision[], style: Style): string[] {
  const lines = new Map<string, string>();
  for (const decision of rounds) {
    for (const { login, stays } of decision.replacements ?? []) if (!stays) lines.delete(login);
    for (const pick of decision.picks)
      lines.set(pick.login, `- **${code(pick.login)}** ${reasonsFor(pick, decision, style)}`);
    for (const slug of decision.teamPicks) lines.set(`/${slug}`, `- The team **${code(slug)}**, as the config asks`);
  }
  const shown = [...lines.values()].slice(0, MAX_LINES);
  if (lines.size > MAX_LINES) shown.push(`- and ${lines.size - MAX_LINES} more`);
  return shown.length > 0 ? [heading, shown.join("\n")] : [];
}

/** The latest word on each person, if it still holds. A reroll that found nobody was told so in a reply. */
function describeReplacements(rounds: readonly RedactedDecision[], pull: PullSnapshot, style: Style): string[] {
  const told = rounds
    .flatMap(({ replacements = [] }) => replacements)
    .filter(({ stays, reason }) => !stays || reason !== "reroll");
  return [...new Map(told.map((replacement) => [replacement.login, replacement])).values()]
    .filter(({ login, stays }) => !stays || pull.requested.includes(login))
    .slice(-MAX_LINES)
    .map((replacement) => describeReplacement(replacement, style));
}

function reasonsFor({ login, basis }: RedactedPick, decision: RedactedDecision, style: Style): string {
  const evidence =
    decision.candidates.find((candidate) => candidate.login === login)?.evidence.slice(0, FACTS_EACH) ?? [];
  const role = describeRole(basis, evidence, style);
  return `${role ? `(${role})` : ""} ${evidence.map((fact) => describeEvidence(fact, style)).join("; ")}`.trim();
}

/** The only text that mentions anyone. It is a new comment, since a mention that an edit adds may notify nobody. */
export function reminderComment(
  goal: { kind: "remind" | "escalate"; people: readonly Login[] },
  pull: PullSnapshot,
): string {
  if (goal.kind === "remind") {
    const mentions = goal.people.map((login) => `@${login}`).join(" ");
    return `${mentions}: this is waiting for your review. If you cannot take it, ${code(`${COMMAND} decline`)} asks someone else.`;
  }
  const author = prompterOf(pull) ?? pull.author;
  const silent = new Intl.ListFormat("en-GB").format(goal.people.map((login) => code(login)));
  const verb = goal.people.length > 1 ? "have" : "has";
  return `${isPerson(author) ? `@${author}: ` : ""}${silent} took over this review, and ${verb} not answered either. Ask them directly, or write ${code(`${COMMAND} reroll ${goal.people.join(" ")}`)}.`;
}
