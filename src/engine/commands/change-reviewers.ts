import { commentExists } from "../../github/comments.js";
import { nameKey } from "../../history/people.js";
import type { Config } from "../../policy/config/schema.js";
import type { Goal } from "../../policy/types.js";
import { nobodyAddedReply, REFUSALS, skippedReply } from "../messages/replies.js";
import { decisionsOn, findBegunRound, standingPicks } from "../past-rounds.js";
import { pickCount } from "../retries.js";
import { runRound } from "../round.js";
import { findSkip } from "../skipping.js";
import { type Call, type Outcome, refusal } from "./call.js";
import type { Command } from "./parse.js";

type Change = Extract<Command, { kind: "request" | "reroll" }>;

// Anyone can open a pull request, and must not be able to ping a whole team by rerolling it.
const CHANGES_WITHOUT_WRITE_ACCESS = 2;

export async function changeReviewers(call: Call, config: Config, change: Change): Promise<Outcome> {
  const { context, occasion, commentId, isWriter, isAuthor } = call;
  if (!isWriter && !isAuthor) return refusal(REFUSALS.notAllowed);
  const begun = await findBegunRound(context, occasion);
  // A command can arrive days late. Whoever deleted it meanwhile has withdrawn it, or written it again.
  if (!begun && !(await commentExists(context.client, context.repository, commentId))) return {};
  const goal = begun?.goal ?? (await goalOf(call, config, change));
  if (typeof goal === "string") return refusal(goal);
  const { decision } = await runRound(context, config, { occasion, goal, mode: "request" });
  return pickCount(decision) > 0 ? {} : { reply: nobodyAddedReply(decision, goal, context) };
}

/** The goal, or the words with which the change is refused. */
async function goalOf({ context, isWriter }: Call, config: Config, change: Change): Promise<Goal | string> {
  const { closedAt, requested } = context.pull;
  if (closedAt !== undefined) return REFUSALS.closed;
  // Skip rules are how maintainers keep outsiders' pull requests from pinging anyone before triage.
  const skip = isWriter ? undefined : await findSkip(context, config);
  if (skip) return skippedReply(skip, context.repository);
  const decisions = await decisionsOn(context);
  const changes = decisions.filter(
    ({ occasion, decision }) => occasion.startsWith("command:") && pickCount(decision) > 0,
  );
  if (!isWriter && changes.length >= CHANGES_WITHOUT_WRITE_ACCESS) return REFUSALS.enoughChanges;
  if (change.kind === "request") {
    const isOpenEnded = change.count !== undefined || change.team !== undefined;
    return isOpenEnded && !isWriter
      ? REFUSALS.beyondCount
      : { kind: "command", count: change.count, team: change.team };
  }
  const ownPicks = standingPicks(context.pull, decisions);
  // Someone whom a person chose is replaced only by name, and only by someone who could remove them on GitHub.
  const people = requested.filter((login) =>
    change.people.length > 0
      ? change.people.includes(nameKey(login)) && (isWriter || ownPicks.includes(login))
      : ownPicks.includes(login),
  );
  return people.length > 0 ? { kind: "replace", people } : REFUSALS.nobodyToReplace;
}
