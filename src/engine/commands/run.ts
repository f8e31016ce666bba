import { createHash } from "node:crypto";
import type { Payloads } from "../../bot/jobs/catalogue.js";
import { admit } from "../../bot/jobs/command.js";
import { readPullContext } from "../../bot/pull-context.js";
import type { Services } from "../../bot/services.js";
import { react } from "../../github/comments.js";
import { readPermission } from "../../github/people.js";
import { DAY } from "../../history/time.js";
import { saveAbsence } from "../../store/absences.js";
import { markAnswered } from "../../store/commands.js";
import { ensureComment } from "../ensure-comment.js";
import { addressedTo, helpReply, noConfigReply, presenceReply, REFUSALS } from "../messages/replies.js";
import { answerSuggest, answerWhy } from "./answer.js";
import { type Call, type Outcome, refusal } from "./call.js";
import { changeReviewers } from "./change-reviewers.js";

type Remark = Payloads["command"];

export async function runCommand(services: Services, remark: Remark): Promise<void> {
  const { sql } = services.database;
  const occasion = occasionOf(remark);
  if (!(await admit(services, remark, occasion))) return;
  const context = await readPullContext(services, remark);
  if (!context || context.repository.archived || context.config?.mode === "off" || context.config?.mode === "shadow")
    return;
  if (context.config?.bots.includes(remark.person.login.toLowerCase())) return;

  const { client, repository, pull } = context;
  const isWriter = (await readPermission(client, repository, remark.person)) === "write";
  const isAuthor = pull.accounts.some(({ id, login }) => id === remark.person.id && login === pull.author);
  const { commentId } = remark;
  const { reply, refused } = await carryOut({ context, occasion, commentId, isWriter, isAuthor }, remark);
  await react(client, repository, commentId, refused ? "confused" : "+1");
  // Everyone without write access shares one reply, edited in place, so they cannot flood the thread.
  if (reply && isWriter) await ensureComment(context, occasion, reply);
  else if (reply) await ensureComment(context, "guests", addressedTo(remark.person.login, reply), { repost: true });
  await markAnswered(sql, repository.id, occasion);
}

/** A comment runs each command once, however it is edited. Only `away` and `back` may take turns in it. */
function occasionOf({ commentId, command, at }: Remark): string {
  const identity = command.kind === "away" || command.kind === "back" ? { ...command, at } : command;
  return `command:${commentId}:${createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 12)}`;
}

async function carryOut(call: Call, remark: Remark): Promise<Outcome> {
  const { command } = remark;
  const { config, problems } = call.context;
  if (command.kind === "help") return { reply: helpReply(command.mistake), refused: command.mistake !== undefined };
  if (command.kind === "away") return setAbsence(call, remark, command.lastDay && command.lastDay + DAY);
  if (command.kind === "back") return setAbsence(call, remark, remark.at);
  if (!config) return refusal(noConfigReply(problems));
  if (command.kind === "why") return answerWhy(call, config, command.login);
  // A public repository's readers cannot see the organisation's teams.
  if ("team" in command && command.team && !call.isWriter && !call.context.repository.private)
    return refusal(REFUSALS.teams);
  return command.kind === "suggest" ? answerSuggest(call, config, command) : changeReviewers(call, config, command);
}

async function setAbsence({ context, isWriter }: Call, remark: Remark, until: number | undefined): Promise<Outcome> {
  const { services, repository } = context;
  const { person, at, commentId, command } = remark;
  if (!isWriter && !(await services.directories.of(repository)).access.has(person.login))
    return refusal(REFUSALS.notReviewer);
  await saveAbsence(services.database.sql, repository.installationId, {
    personId: person.id,
    until,
    saidAt: at,
    commentId,
  });
  return { reply: presenceReply(person.login, command) };
}
