// The commands that change who reviews: `request`, `reroll` and `decline`.

import { commentExists } from "../../github/comments.js";
import { nameKey } from "../../history/people.js";
import type { Config } from "../../policy/config/schema.js";
import { describeReplacement } from "../../policy/output/follow-up-wording.js";
import { redact } from "../../policy/output/redact.js";
import { type LoggedDecision, pickCount, replacedIn } from "../../policy/review-state/decision-log.js";
import { involvedPeopleIn, withOwnerLines } from "../../policy/review-state/involvement.js";
import { skipReason } from "../../policy/skip.js";
import { isReviewersTurn, lastVerdictAt } from "../../policy/turns.js";
import type { Goal } from "../../policy/types.js";
import { audienceOn, carryOutAction, decisionsOn } from "../carry-out.js";
import { styleFor } from "../messages/markdown.js";
import { nobodyAddedReply, notReviewersReply, REFUSALS, skippedReply, urgentLabelFor } from "../messages/replies.js";
import { hasBegun } from "../retries.js";
import type { Command } from "../syntax/parse.js";
import { type Call, type CommandResult, refusal } from "./call.js";

type Change = Extract<Command, { kind: "request" | "reroll" | "decline" }>;

// Anyone can open a pull request, and must not be able to ping a whole team by rerolling it.
const CHANGES_WITHOUT_WRITE_ACCESS = 2;

export async function changeReviewers(call: Call, config: Config, change: Change): Promise<CommandResult> {
  const { context, trigger, commentId } = call;
  const decisions = await decisionsOn(context);
  const earlier = decisions.find((decision) => decision.trigger === trigger);
  const begun = earlier && (earlier.completed || hasBegun(earlier, context.pull)) ? earlier : undefined;
  // If an earlier try was cut off before it changed anything, the command starts afresh from how things stand now.
  if (earlier && !begun) await context.log.discard(earlier);
  const goal =
    begun?.goal ??
    (await goalOf(
      call,
      config,
      change,
      decisions.filter(({ completed }) => completed),
    ));
  if (typeof goal === "string") return refusal(goal);
  // A command can arrive days late. Whoever deleted it meanwhile has withdrawn it, or written it again, and whoever gave
  // a verdict after declining has taken the review after all.
  const isDecline = goal.kind === "replace" && goal.reason === "declined";
  const isOvertaken = isDecline && goal.people.some((login) => lastVerdictAt(context.pull, login) > call.at);
  if (!begun && (isOvertaken || !(await commentExists(context.client, context.repository, commentId)))) return {};

  const { record } = await carryOutAction(context, config, { trigger, goal, mode: "request" });
  const audience = await audienceOn(context, config);
  const decision = redact(record!.decision, audience);
  const style = styleFor(context.repository);
  const kept = decision.replacements?.filter(({ vacancy }) => vacancy) ?? [];
  if (kept.length > 0)
    return { reply: kept.map((replacement) => describeReplacement(replacement, style)).join("\n\n") };
  return pickCount(record!.decision) + replacedIn(decision).length > 0
    ? {}
    : { reply: nobodyAddedReply(decision, goal, urgentLabelFor(context.pull, config, audience), style) };
}

/** Returns the command's goal or, if the caller may not do this, the text of the refusal. */
async function goalOf(call: Call, config: Config, change: Change, decisions: LoggedDecision[]): Promise<Goal | string> {
  const { context, isWriter, isAuthor } = call;
  const { pull, facts, repository } = context;
  const { closedAt, requested } = pull;
  const own = pull.accounts.find(({ id }) => id === call.person.id)?.login ?? call.person.login;
  const { participants } = involvedPeopleIn(
    withOwnerLines({ pull, config, people: await facts.people(pull), decisions, now: context.clock() }),
  );
  const caller = participants.find(({ login }) => login === own);
  const isReviewer = !isAuthor && caller !== undefined;
  if (change.kind === "decline" || (change.kind === "reroll" && change.people.length === 0 && isReviewer)) {
    if (closedAt !== undefined) return REFUSALS.closed;
    const isOnIt = caller && (isReviewersTurn(caller.status) || caller.status === "changes-requested");
    return isOnIt || requested.includes(own)
      ? { kind: "replace", people: [own], reason: "declined" }
      : REFUSALS.notRequested;
  }

  if (!isWriter && !isAuthor) return REFUSALS.notAllowed;
  if (closedAt !== undefined) return REFUSALS.closed;
  if (!isWriter) {
    // Skip rules are how maintainers keep outsiders' pull requests from pinging anyone before triage.
    const skip = skipReason(config, pull, pull.draft, (await facts.people(pull)).directory);
    if (skip) return skippedReply(skip, repository);
    const changes = decisions.filter(
      ({ trigger, goal, decision }) =>
        trigger.startsWith("command:") &&
        pickCount(decision) > 0 &&
        !(goal.kind === "replace" && goal.reason === "declined"),
    );
    if (changes.length >= CHANGES_WITHOUT_WRITE_ACCESS) return REFUSALS.enoughChanges;
  }
  if (change.kind === "request") {
    const isOpenEnded = change.count !== undefined || change.team !== undefined;
    return isOpenEnded && !isWriter
      ? REFUSALS.beyondCount
      : { kind: "command", count: change.count, team: change.team };
  }
  const awaited = participants.filter(({ status }) => isReviewersTurn(status)).map(({ login }) => login);
  const replaceable = [...new Set([...requested, ...awaited])];
  const strays = change.people.filter((word) => !replaceable.some((login) => nameKey(login) === word));
  if (strays.length > 0) return notReviewersReply(strays);
  const ownPicks = participants.filter(({ chosenBy }) => chosenBy === "bot").map(({ login }) => login);
  // Someone whom a person chose is replaced only by name, and only by someone who could remove them on GitHub.
  const people = replaceable.filter((login) =>
    change.people.length > 0
      ? change.people.includes(nameKey(login)) && (isWriter || ownPicks.includes(login))
      : ownPicks.includes(login) && requested.includes(login),
  );
  return people.length > 0 ? { kind: "replace", people, reason: "reroll" } : REFUSALS.nobodyToReplace;
}
