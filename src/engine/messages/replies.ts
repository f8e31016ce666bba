// The replies to commands, and the paragraphs that they share with the comment on the picks.

import { formatDay } from "../../history/parse-time.js";
import type { RepositoryFacts } from "../../history/snapshot.js";
import type { Login, PullRequest } from "../../history/types.js";
import { isUrgent } from "../../policy/conditions.js";
import type { Config } from "../../policy/config/schema.js";
import { isOverload } from "../../policy/eligibility.js";
import type { Audience } from "../../policy/output/audience.js";
import { adviceOn, describeUnmet } from "../../policy/output/follow-up-wording.js";
import type { RedactedDecision, RedactedUnmet } from "../../policy/output/redact.js";
import { describeSkip, describeWarning, type Style } from "../../policy/output/wording.js";
import { coversEveryRequirement } from "../../policy/reviewer-set.js";
import type { Exclusion, Goal, Skip } from "../../policy/types.js";
import type { FileProblem } from "../config-in-force.js";
import { COMMAND, type Command, type Mistake, TABLE_COMMAND } from "../syntax/parse.js";
import { listProblems } from "./config-check.js";
import { code, styleFor, table } from "./markdown.js";

const MAX_WARNINGS = 5;
const MAX_UNMET = 20;

const usage = (words: string): string => code(`${COMMAND} ${words}`.trim());

export const NOBODY_FOUND: string = "Nobody found who can be asked to review this.";

export const REFUSALS = {
  notAllowed: "Only the author and people with write access can change the reviewers.",
  enoughChanges: "The reviewers have been changed twice already. Someone with write access can change them again.",
  beyondCount: `Giving a count or a team takes write access. Plain ${usage("request")} asks the reviewers that this pull request still needs.`,
  teams: "Naming a team takes write access on a public repository.",
  unlistable: "That team cannot be listed on a public repository.",
  closed: "This pull request is closed.",
  nobodyToReplace: `Nobody to replace: ${usage("reroll")} swaps people who are requested and have not yet reviewed.`,
  notMaintainer: "Booking or ending an absence for someone else takes maintain or admin permission.",
  notColleague: "Nobody by that login is asked to review here, so there is nothing to change.",
  notRequested: "You are not a requested reviewer here, so there is nothing to decline.",
  notReviewer: "You are never asked to review here, so there is nothing to change.",
} as const;

const MISTAKES: Record<Mistake, string> = {
  unknown: "That is not a command that I know.",
  person: `That command takes one login: ${usage("why LOGIN")}.`,
  reroll: `Nobody was replaced. Name the people first, and put any remark after a dash: ${usage("reroll LOGIN - remark")}.`,
  "request-person": `To ask a particular person, use GitHub's Reviewers box. ${usage("request")} takes a count or a team.`,
  decline: `${usage("decline")} replaces you. For someone else, write ${usage("reroll LOGIN")}.`,
  back: `${usage("back")} ends an absence now. To set its last day, write ${usage("away until DATE")}.`,
  date: `That date is unclear. Write the year first or name the month: ${code("2027-03-05")} or ${code("5 March")}. For a length, write ${usage("away for 2 weeks")}.`,
  "past-date": "That date has passed.",
  range: "That absence ends before it begins. Put the first day first, or give the years.",
};

/** Returns the list of commands, or the fix for a mistake. An unknown command gets both. */
export function helpReply(mistake: Mistake | undefined): string {
  if (mistake && mistake !== "unknown") return MISTAKES[mistake];
  const commands = table(
    ["Command", "Does"],
    [
      [code(`${TABLE_COMMAND} [COUNT] [ORG/TEAM]`), "Lists the best reviewers, and notifies none of them."],
      [
        usage("request [COUNT] [ORG/TEAM]"),
        "Asks the reviewers that are still needed. With a count, asks that many more.",
      ],
      [usage("decline"), "Takes you off the review, and asks someone else."],
      [
        usage("reroll [LOGIN]"),
        "Replaces the bot's picks, or the reviewer that you name. If you are a reviewer and name nobody, it replaces only you.",
      ],
      [usage("why LOGIN"), "Says why someone was picked, or was not."],
      [
        usage("away [LOGIN] [from DATE] [until DATE]"),
        "Stops the bot from asking you, or a colleague, anywhere in the organisation.",
      ],
      [usage("away [LOGIN] for 2 weeks"), "The same, for a number of days, weeks or months."],
      [usage("back [LOGIN]"), "Ends the present absence. If there is none, cancels the next one."],
    ],
  );
  return mistake ? `${MISTAKES[mistake]}\n\n${commands}` : commands;
}

/**
 * Returns the reply to `away` or `back`. It repeats only what the command said, since other absences may have been
 * booked where these readers cannot see.
 */
export function presenceReply(
  login: Login,
  command: Command,
  saved?: { cancelled: boolean },
  zone: string = "UTC",
): string {
  if (saved?.cancelled) return `${code(login)} was not away, so their next booked absence is cancelled.`;
  if (command.kind !== "away") return `${code(login)} is back: their ${usage("away")} has ended.`;
  const { firstDay, lastDay } = command;
  const start = firstDay ? `from ${formatDay(firstDay)}${lastDay ? "" : ` (${zone})`} ` : "";
  const end = lastDay ? `through ${formatDay(lastDay)} (${zone})` : `until they say ${usage("back")}`;
  return `${code(login)} will not be asked ${start}${end}.`;
}

/** Returns the reply to a `reroll` that names someone who is not a requested reviewer. */
export function notReviewersReply(words: readonly string[]): string {
  return `${code(words[0]!)} is not a requested reviewer. ${MISTAKES.reroll}`;
}

/** Returns the reply to a command that names an unknown or secret team. A bare `@name` is most often a person. */
export function unknownTeamReply(command: Extract<Command, { kind: "request" | "suggest" }>): string {
  const team = command.team ?? "";
  if (team.includes("/")) return `The team ${code(team)} was not found.`;
  const advice =
    command.kind === "request" ? MISTAKES["request-person"] : `For one person, write ${usage("why LOGIN")}.`;
  return `${code(team)} is not a team. ${advice}`;
}

/** Returns a paragraph for each of a decision's first five warnings, and one if its list of files was incomplete. */
export function notesOn({ warnings, filesPartial }: RedactedDecision, style: Style): string[] {
  return [
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => describeWarning(warning, style)),
    ...(filesPartial ? ["GitHub lists at most 3,000 files, so the bot ranked reviewers from a partial list."] : []),
  ];
}

/** Returns a paragraph for each unmet requirement, minor ones aside. Those that only wait for room share one. */
export function describeEachUnmet(vacancies: readonly RedactedUnmet[] | undefined, style: Style): string[] {
  const told = (vacancies ?? []).filter(({ isMinor }) => !isMinor);
  const later = told.filter(({ isFull }) => isFull);
  const lines = told.filter(({ isFull }) => !isFull || later.length === 1).slice(0, MAX_UNMET);
  const rest = `${later.length} more teams or rules need a reviewer. The bot asks them as approvals arrive.`;
  return [...new Set(lines.map((vacancy) => describeUnmet(vacancy, style))), ...(later.length > 1 ? [rest] : [])];
}

/** Returns the label that would make this pull request urgent, if it is not yet and the readers may see the config. */
export function urgentLabelFor(pull: PullRequest, config: Config, { seesConfig }: Audience): string | undefined {
  return seesConfig && !isUrgent(config, pull) ? config.urgent.labels.find((name) => !name.includes("*")) : undefined;
}

/** Returns one paragraph on what the author can do about requirements that have nobody, or none if there are none. */
export function adviseAuthor(
  vacancies: readonly RedactedUnmet[],
  urgentLabel: string | undefined,
  style: Style,
): string[] {
  const advice = adviceOn(vacancies);
  const exclusions = vacancies.flatMap((vacancy) => vacancy.exclusions);
  return advice ? [[advice, ...urgencyHint(exclusions, urgentLabel, style)].join(" ")] : [];
}

function urgencyHint(
  exclusions: readonly (Exclusion | undefined)[],
  label: string | undefined,
  style: Style,
): string[] {
  const mayBeLimits = exclusions.some((why) => isOverload(why) || why === "unavailable");
  return label && mayBeLimits ? [`The label ${style.code(label)} lets an urgent change pass the limits.`] : [];
}

/** Returns the reply to a command that added no reviewer. It says why, and what the author can do. */
export function nobodyAddedReply(
  decision: RedactedDecision,
  goal: Goal,
  urgentLabel: string | undefined,
  style: Style,
): string {
  const couldBeAsked = decision.candidates.some(({ exclusion }) => !exclusion);
  const full = coversEveryRequirement(goal)
    ? `There are enough reviewers already. ${usage("request 1")} adds one more.`
    : "This pull request has as many reviewers as the config allows.";
  const vacancies = describeEachUnmet(decision.vacancies, style);
  const verdict = couldBeAsked ? (vacancies.length > 0 ? [] : [full]) : [NOBODY_FOUND];
  const exclusions = couldBeAsked ? [] : decision.candidates.map(({ exclusion }) => exclusion);
  const unmet = decision.vacancies?.filter(({ isMinor }) => !isMinor);
  const advice = unmet ? adviseAuthor(unmet, urgentLabel, style) : urgencyHint(exclusions, urgentLabel, style);
  return [...verdict, ...vacancies, ...advice, ...notesOn(decision, style)].join("\n\n");
}

export function skippedReply(skip: Skip, repository: RepositoryFacts): string {
  const reason = describeSkip(skip, styleFor(repository));
  return `This pull request is skipped because ${reason}. Someone with write access can still ask for reviewers.`;
}

/** Puts a name above a reply, for the one comment that everyone without write access shares. */
export function addressedTo(login: Login, reply: string): string {
  return `In reply to ${code(login)}:\n\n${reply}`;
}

export function noConfigReply(problems: readonly FileProblem[]): string {
  return `The config is broken, and there is no earlier one to use.\n\n${listProblems(problems)}`;
}
