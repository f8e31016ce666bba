import { nameKey } from "../../history/people.js";
import type { Config } from "../../policy/config/schema.js";
import { MAX_REVIEWERS } from "../../policy/config/values.js";
import { explainPerson } from "../../policy/decide.js";
import { NameResolver } from "../../policy/name-resolver.js";
import { reviewerState } from "../../policy/reviewer-state.js";
import { skipReason } from "../../policy/skip.js";
import type { Considered, Goal } from "../../policy/types.js";
import { suggestionsReply, whyReply } from "../messages/rankings.js";
import { REFUSALS } from "../messages/replies.js";
import type { PullContext } from "../pull-context.js";
import { mergeTries } from "../retries.js";
import { ReviewerSelection, subjectOf } from "../reviewer-selection.js";
import { decisionsOn } from "../round.js";
import { type Answer, type Call, refusal } from "./call.js";
import { discretionFor } from "./discretion.js";
import type { Selection } from "./parse.js";

const USUAL_ROWS = 5;
const MOST_ROWS = 10;

export async function answerSuggest({ context, trigger }: Call, config: Config, wanted: Selection): Promise<Answer> {
  const { log, pull, clock } = context;
  const count = Math.min(wanted.count ?? USUAL_ROWS, MOST_ROWS);
  const goal: Goal = { kind: "command", count, team: wanted.team };
  const discretion = await discretionFor(context, config);
  const { team } = wanted;
  if (team && Object.hasOwn(config.teams, team) && discretion.mustNotList([team])) return refusal(REFUSALS.unlistable);
  // People who are already requested keep their row, so that the table shows where they stand.
  const reviewers = reviewerState(pull);
  const removed = reviewers.removed.filter((login) => !pull.requested.includes(login));
  const subject = subjectOf(pull, { ...reviewers, requested: [], removed });
  const selection = await ReviewerSelection.begin(
    context,
    { ...discretion.config, maxReviewers: MAX_REVIEWERS },
    subject,
  );
  const decision = await selection.preview(goal);
  const available = decision.candidates.filter(({ exclusion }) => !exclusion);
  const recorded = mergeTries(undefined, { ...decision, picks: [], teamPicks: [], assignees: [] });
  await log.complete(await log.save({ trigger, mode: "answer", goal, madeAt: clock(), decision: recorded }));
  return { reply: suggestionsReply({ ...decision, candidates: available.slice(0, count) }, pull.requested, context) };
}

/** Where one person stands on a pull request now. `login` may be typed in any way. Nothing is recorded. */
export async function considerPerson(context: PullContext, config: Config, login: string): Promise<Considered> {
  const subject = subjectOf(context.pull, reviewerState(context.pull, await decisionsOn(context)));
  const selection = await ReviewerSelection.begin(context, config, subject);
  await selection.checkStatus([new NameResolver(config, selection.directory).spell(login)]);
  return explainPerson(await selection.input({ kind: "command" }), login);
}

export async function answerWhy({ context }: Call, config: Config, login: string): Promise<Answer> {
  const { pull, facts } = context;
  const isThem = (other: { login: string }): boolean => nameKey(other.login) === login;
  const discretion = await discretionFor(context, config);
  const rounds = (await decisionsOn(context)).filter(({ mode }) => mode === "request" || mode === "suggest");
  const { directory } = await facts.people(pull);
  return {
    reply: whyReply(
      {
        person: await considerPerson(context, discretion.config, login),
        basis: rounds.flatMap(({ decision }) => decision.picks).findLast(isThem)?.basis,
        passedOverForLoad:
          rounds.flatMap(({ decision }) => decision.candidates).findLast(isThem)?.passedOverForLoad ?? false,
        skip: rounds.length === 0 ? skipReason(config, pull, pull.draft, directory) : undefined,
        hidesConfigReasons: discretion.hidesConfigReasons,
      },
      context,
    ),
  };
}
