// This folder carries out the `/reviewgraph` commands, once `syntax/parse.ts` has read them. `answer.ts` has the
// commands that only reply, and `change-reviewers.ts` those that request or replace people.
//
// This file checks who is asking, runs the command, and then reacts and replies. It also handles `away` and `back`.

import { createHash } from "node:crypto";
import { react } from "../../github/comments.js";
import { readPermission } from "../../github/people.js";
import { isPersonIn, nameKey } from "../../history/people.js";
import { DAY, type Time } from "../../history/time.js";
import { startOfDate } from "../../policy/calendar.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { namedPeople } from "../../policy/config/team-names.js";
import { NameResolver } from "../../policy/name-resolver.js";
import { commandTeam } from "../../policy/picking/candidate-pool.js";
import { authorOn } from "../carry-out.js";
import {
  addressedTo,
  helpReply,
  noConfigReply,
  presenceReply,
  REFUSALS,
  unknownTeamReply,
} from "../messages/replies.js";
import type { PullContext } from "../pull-context.js";
import { daysIn } from "../syntax/days.js";
import type { Command } from "../syntax/parse.js";
import { answerSuggest, answerWhy } from "./answer.js";
import { type Call, type CommandComment, type CommandResult, refusal } from "./call.js";
import { changeReviewers } from "./change-reviewers.js";

/** Stores what `away` or `back` said. `back` is an absence that ends when it is said. */
export type SaveAbsence = (statement: {
  personId: number;
  from?: Time;
  until: Time | undefined;
  saidAt: Time;
  commentId: number;
}) => Promise<{ cancelled: boolean }>;

const NEEDS_THE_APP =
  "Absences need the Reviewgraph app, which can remember them. Here, list them under `absences` in the config.";

/** Returns undefined if the command is ignored. Running it again repeats nothing. */
export async function runCommand(
  context: PullContext,
  comment: CommandComment,
  saveAbsence?: SaveAbsence,
): Promise<CommandResult | undefined> {
  const { client, repository, pull, config, effects } = context;
  const { person, commentId } = comment;
  if (repository.archived || config?.mode === "off" || config?.mode === "shadow") return undefined;
  const isPerson = isPersonIn({ namedPeople: config && namedPeople(config) }, person.login);
  if (!isPerson || config?.bots.includes(nameKey(person.login))) return undefined;

  const trigger = triggerOf(comment);
  const isWriter = (await readPermission(client, repository, person)) === "write";
  const author = await authorOn(context, config ?? DEFAULT_CONFIG);
  const isAuthor = pull.accounts.some(({ id, login }) => id === person.id && login === author);
  const answer = await carryOut({ ...comment, context, trigger, isWriter, isAuthor }, saveAbsence);
  await react(client, repository, commentId, answer.refused ? "confused" : "+1");
  // Everyone without write access shares one reply, edited in place, so they cannot flood the thread.
  if (answer.reply && isWriter) await effects.comment(trigger, answer.reply);
  else if (answer.reply) await effects.comment("guests", addressedTo(person.login, answer.reply), { repost: true });
  return answer;
}

/**
 * Returns the key under which a command is recorded, so that editing a comment does not run the same command again. The
 * key of `away` and `back` includes the time, since someone may edit one comment back and forth between them.
 */
export function triggerOf({ commentId, command, at }: CommandComment): string {
  const identity = command.kind === "away" || command.kind === "back" ? { ...command, at } : command;
  return `command:${commentId}:${createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 12)}`;
}

async function carryOut(call: Call, saveAbsence: SaveAbsence | undefined): Promise<CommandResult> {
  const { command, context } = call;
  const { config, problems, repository, facts, pull } = context;
  if (command.kind === "help") return { reply: helpReply(command.mistake), refused: command.mistake !== undefined };
  if (command.kind === "away" || command.kind === "back")
    return saveAbsence ? bookAbsence(call, command, saveAbsence) : refusal(NEEDS_THE_APP);
  if (!config) return refusal(noConfigReply(problems));
  if (command.kind === "why") return answerWhy(call, config, command.login);
  if ("team" in command && command.team !== undefined) {
    // A public repository's readers cannot see the organisation's teams.
    if (!call.isWriter && !repository.private) return refusal(REFUSALS.teams);
    const resolver = new NameResolver(config, (await facts.people(pull)).directory);
    const team = commandTeam({ goal: { kind: "command", team: command.team } }, resolver);
    if (!team?.known) return refusal(unknownTeamReply(command));
  }
  return command.kind === "suggest" ? answerSuggest(call, config, command) : changeReviewers(call, config, command);
}

async function bookAbsence(
  { context, person, isWriter, at, commentId }: Call,
  command: Extract<Command, { kind: "away" | "back" }>,
  save: SaveAbsence,
): Promise<CommandResult> {
  const { directory } = await context.facts.people(context.pull);
  const { access, ids } = directory;
  let absent = person;
  if (command.login !== undefined) {
    if (!isWriter || access?.get(person.login) !== "maintain") return refusal(REFUSALS.notMaintainer);
    const colleague = [...(ids ?? [])].find(([login]) => nameKey(login) === command.login);
    if (!colleague) return refusal(REFUSALS.notColleague);
    absent = { login: colleague[0], id: colleague[1] };
  } else if (!isWriter && !access?.has(person.login)) return refusal(REFUSALS.notReviewer);
  const statement = { personId: absent.id, saidAt: at, commentId };
  if (command.kind === "back")
    return { reply: presenceReply(absent.login, command, await save({ ...statement, until: at })) };

  const timezone = context.config && new NameResolver(context.config, directory).settingsOf(absent.login).timezone;
  const days = daysIn(timezone, command, at);
  if (typeof days === "string") return refusal(helpReply(days));
  const { firstDay, lastDay } = days;
  const from = firstDay && startOfDate(firstDay, timezone);
  const saved = await save({ ...statement, from, until: lastDay && startOfDate(lastDay + DAY, timezone) });
  // The zone is not named, since it may come from a private config, or show that they are in a secret team.
  const zone = timezone ? "their local time" : "UTC";
  return { reply: presenceReply(absent.login, { kind: "away", firstDay, lastDay }, saved, zone) };
}
