// The commands that change nothing and only reply: the ranked table, and `why`.

import type { Config } from "../../policy/config/schema.js";
import { MAX_REVIEWERS } from "../../policy/config/values.js";
import { explainPerson } from "../../policy/decide.js";
import { NameResolver } from "../../policy/name-resolver.js";
import { type Audience, configForAnswers, listsSecretTeam, repositoryAudience } from "../../policy/output/audience.js";
import { hidesWhoWasPassedOver, redact, redactPerson } from "../../policy/output/redact.js";
import { skipReason } from "../../policy/skip.js";
import { reviewersOn } from "../../policy/turns.js";
import type { Considered, Goal } from "../../policy/types.js";
import { decisionsOn, subjectOn } from "../carry-out.js";
import { styleFor } from "../messages/markdown.js";
import { type Standing, suggestionsReply, whyReply } from "../messages/rankings.js";
import { REFUSALS } from "../messages/replies.js";
import type { PullContext } from "../pull-context.js";
import { mergeTries } from "../retries.js";
import { ReviewerSelection, subjectOf } from "../reviewer-selection.js";
import type { Selection } from "../syntax/parse.js";
import { type Call, type CommandResult, refusal } from "./call.js";

const USUAL_ROWS = 5;
const MOST_ROWS = 10;

export async function answerSuggest(
  { context, trigger }: Call,
  config: Config,
  wanted: Selection,
): Promise<CommandResult> {
  const { log, pull, clock, facts, repository } = context;
  const count = Math.min(wanted.count ?? USUAL_ROWS, MOST_ROWS);
  const goal: Goal = { kind: "command", count, team: wanted.team };
  const { directory } = await facts.people(pull);
  const audience = repositoryAudience(context, config, directory);
  const configTeams = wanted.team && Object.hasOwn(config.teams, wanted.team) ? [wanted.team] : [];
  if (audience.readers === "public" && listsSecretTeam(configTeams, config, directory))
    return refusal(REFUSALS.unlistable);
  // People who are already requested keep their row, so that the table shows where they stand.
  const { reviewers } = await subjectOn(context, config, []);
  const removed = reviewers.removed.filter((login) => !pull.requested.includes(login));
  const subject = subjectOf(pull, { ...reviewers, requested: [], removed });
  const selection = await ReviewerSelection.begin(
    context,
    { ...configForAnswers(config, directory, audience), maxReviewers: MAX_REVIEWERS },
    subject,
  );
  const decision = await selection.preview(goal);
  const available = decision.candidates.filter(({ exclusion }) => !exclusion);
  const recorded = mergeTries(undefined, { ...decision, picks: [], teamPicks: [], assignees: [] });
  await log.complete(await log.save({ trigger, mode: "answer", goal, madeAt: clock(), decision: recorded }));
  const shown = redact({ ...decision, candidates: available.slice(0, count) }, audience);
  return { reply: suggestionsReply(shown, pull.requested, styleFor(repository)) };
}

/** Returns how a decision would see one person now, and records nothing. `login` may be in any letter case. */
export async function considerPerson(context: PullContext, config: Config, login: string): Promise<Considered> {
  const subject = await subjectOn(context, config, await decisionsOn(context));
  const selection = await ReviewerSelection.begin(context, config, subject);
  await selection.checkStatus([new NameResolver(config, selection.directory).spell(login)]);
  return explainPerson(await selection.input({ kind: "command" }), login);
}

export async function answerWhy({ context }: Call, config: Config, login: string): Promise<CommandResult> {
  const { pull, facts, repository } = context;
  const { directory } = await facts.people(pull);
  const audience = repositoryAudience(context, config, directory);
  const person = await considerPerson(context, configForAnswers(config, directory, audience), login);
  return { reply: whyReply(await standingOf(context, config, person, audience), styleFor(repository)) };
}

/** Returns what `why` and the dashboard's look-up tell of one person. Only a completed decision counts as a pick. */
export async function standingOf(
  context: PullContext,
  config: Config,
  person: Considered,
  audience: Audience,
): Promise<Standing> {
  const { pull, facts } = context;
  const { directory } = await facts.people(pull);
  const isThem = (other: { login: string }): boolean => other.login === person.login;
  const decisions = (await decisionsOn(context))
    .filter(({ mode, completed }) => completed && (mode === "request" || mode === "suggest"))
    .map(({ decision }) => decision);
  const theirDecision = decisions.findLast(({ picks }) => picks.some(isThem));
  const isEarlierWithheld = !theirDecision && hidesWhoWasPassedOver(audience);
  const stood = decisions
    .filter(({ picks }) => picks.length > 0)
    .flatMap(({ candidates }) => candidates.filter(isThem));
  const earlier = theirDecision?.candidates.find(isThem) ?? stood.findLast(({ reason }) => reason) ?? stood.at(-1);
  return {
    person: redactPerson(person, audience),
    earlier: earlier && !isEarlierWithheld ? redactPerson(earlier, audience) : undefined,
    isEarlierWithheld,
    picks: decisions.length > 0 ? decisions.flatMap((decision) => redact(decision, audience).picks) : undefined,
    reviewing: [...new Set([...pull.requested, ...reviewersOn(pull)])],
    skip: skipReason(config, pull, pull.draft, directory),
  };
}
