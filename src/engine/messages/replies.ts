import type { FileProblem } from "../../bot/caches/config-in-force.js";
import { formatDay } from "../../history/parse-time.js";
import type { RepositoryFacts } from "../../history/snapshot.js";
import type { Login } from "../../history/types.js";
import type { Decision, Goal, Skip } from "../../policy/types.js";
import { describeSkip } from "../../policy/wording.js";
import { COMMAND, type Command, type Mistake } from "../commands/parse.js";
import { listProblems } from "./config-check.js";
import { code, styleFor, table } from "./markdown.js";
import { notesOn } from "./notes.js";
import type { Venue } from "./venue.js";

const usage = (words: string): string => code(`${COMMAND} ${words}`.trim());

export const NOBODY_FOUND: string = "Nobody found who can be asked to review this.";

export const REFUSALS = {
  notAllowed: "Only the author and people with write access can change the reviewers.",
  enoughChanges: "The reviewers have been changed twice already. Someone with write access can change them again.",
  beyondCount: `A count or a team takes write access. ${usage("request")} fills the open places.`,
  teams: "Naming a team takes write access on a public repository.",
  unlistable: "That team cannot be listed on a public repository.",
  closed: "This pull request is closed.",
  nobodyToReplace: `Nobody to replace: ${usage("reroll")} swaps people who are requested and have not yet reviewed.`,
  notReviewer: "You are never asked to review here, so there is nothing to change.",
} as const;

const MISTAKES: Record<Mistake, string> = {
  unknown: "That is not a command that I know.",
  person: "That command takes a login.",
  date: `That date is unclear. Write the year first or name the month: ${code("2027-03-05")} or ${code("5 March")}.`,
  "past-date": "That date has passed.",
  range: `Give only the last day: this absence starts now. A later one goes under ${code("absences")} in the config.`,
};

export function helpReply(mistake: Mistake | undefined): string {
  const commands = table(
    ["Command", "Does"],
    [
      [usage("[COUNT] [ORG/TEAM]"), "Ranks people. Pings nobody."],
      [usage("request [COUNT] [ORG/TEAM]"), "Fills the open places, or asks that many more."],
      [usage("reroll [LOGIN]"), "Replaces my picks, or that reviewer."],
      [usage("why LOGIN"), "Says why someone was picked, or was not."],
      [usage("away [until DATE]"), "Stops requests to you across the organisation."],
      [usage("back"), "Starts them again."],
    ],
  );
  return mistake ? `${MISTAKES[mistake]}\n\n${commands}` : commands;
}

export function presenceReply(login: Login, command: Command): string {
  if (command.kind !== "away") return `${code(login)} is back: their ${usage("away")} has ended.`;
  const end = command.lastDay ? `through ${formatDay(command.lastDay)} (UTC)` : `until they say ${usage("back")}`;
  return `${code(login)} will not be asked ${end}.`;
}

export function nobodyAddedReply(decision: Decision, goal: Goal, venue: Venue): string {
  const couldBeAsked = decision.candidates.some(({ exclusion }) => !exclusion);
  const isWholeRound = goal.kind === "command" && goal.count === undefined && goal.team === undefined;
  const full = isWholeRound
    ? `There are enough reviewers already. ${usage("request 1")} adds one more.`
    : "This pull request has as many reviewers as the config allows.";
  return [couldBeAsked ? full : NOBODY_FOUND, ...notesOn(decision, venue)].join("\n\n");
}

export function skippedReply(skip: Skip, repository: RepositoryFacts): string {
  const reason = describeSkip(skip, styleFor(repository));
  return `This pull request is skipped because ${reason}. Someone with write access can still ask for reviewers.`;
}

/** For the comment that several people share. */
export function addressedTo(login: Login, reply: string): string {
  return `In reply to ${code(login)}:\n\n${reply}`;
}

export function noConfigReply(problems: readonly FileProblem[]): string {
  return `The config is broken, and there is no earlier one to use.\n\n${listProblems(problems)}`;
}
