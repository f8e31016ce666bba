// Carries out one action: picks, asks, removes and explains. The decision is recorded before anything is done on GitHub,
// so an action that was cut off is finished, not repeated.

import type { Reviewers } from "../github/review-requests.js";
import type { Login } from "../history/types.js";
import { isAgent } from "../policy/authors.js";
import type { Config } from "../policy/config/schema.js";
import { decide } from "../policy/decide.js";
import { hasEnoughExtras } from "../policy/eligibility.js";
import type { DecisionInput } from "../policy/facts.js";
import { type Audience, repositoryAudience } from "../policy/output/audience.js";
import {
  type Action,
  type DecisionRecord,
  emptyDecision,
  isReminder,
  type LoggedDecision,
  pickCount,
  replacedIn,
  withPresentLogins,
} from "../policy/review-state/decision-log.js";
import { involvementIn, withRequests } from "../policy/review-state/involvement.js";
import type { Decision, ReviewerPick } from "../policy/types.js";
import { hasSomethingToSay, picksComment, reminderComment } from "./messages/picks-comment.js";
import type { PullContext } from "./pull-context.js";
import { automaticRequests, keepOnly, mergeTries, remainingGoal } from "./retries.js";
import { type LiveSubject, ReviewerSelection, subjectOf } from "./reviewer-selection.js";

export interface ActionResult {
  /** The recorded decision. It is missing if the action was dropped, since it changed nothing. */
  record?: LoggedDecision;
  /** The people who could meet an unmet requirement once they are available again. */
  waitsFor: Login[];
}

// The most times that one action picks. It picks again if GitHub refuses someone, and each try rules out one more
// person.
const MAX_TRIES = 10;

/** Returns the pull request's decisions, oldest first, with people under their present logins. */
export async function decisionsOn({ log, pull }: PullContext): Promise<LoggedDecision[]> {
  return withPresentLogins(await log.list(), pull);
}

/** Returns the audience of the pull request's comments. */
export async function audienceOn(context: PullContext, config: Config): Promise<Audience> {
  return repositoryAudience(context, config, (await context.facts.people(context.pull)).directory);
}

/**
 * Carries out an action, or finishes an earlier try with the same trigger. If `isWorthKeeping` returns false, the
 * decision is discarded before any comment shows it. It must return true for a decision that changed something.
 */
export async function carryOutAction(
  context: PullContext,
  config: Config,
  action: Action,
  isWorthKeeping: (record: DecisionRecord) => boolean = () => true,
): Promise<ActionResult> {
  const { log, effects } = context;
  const decisions = await decisionsOn(context);
  const earlier = decisions.find(({ trigger }) => trigger === action.trigger);
  if (earlier?.completed) return { record: earlier, waitsFor: [] };
  const { trigger, mode, goal } = earlier ?? action;
  if (isReminder(goal)) {
    const decision = emptyDecision(config.ranker);
    const record = earlier ?? (await log.save({ trigger, mode, goal, madeAt: context.clock(), decision }));
    await effects.comment(trigger, reminderComment(goal, await authorOn(context, config)));
    await log.complete(record);
    return { record, waitsFor: [] };
  }
  if (goal.kind === "request-again") return requestAgain(context, config, { trigger, mode, goal }, earlier);

  const finished = decisions.filter(({ completed }) => completed);
  const { record, waitsFor } = await pickAndRequest(context, config, { trigger, mode, goal }, finished, earlier);
  if (!earlier && !isWorthKeeping(record)) {
    await log.discard(record);
    return { waitsFor };
  }
  if (mode === "request") {
    await removeReplaced(context, record.decision);
    await effects.assign(record.decision.assignees);
  }
  if (config.comment && mode !== "shadow" && hasSomethingToSay(record, finished)) {
    await effects.comment(
      "picks",
      picksComment([...finished, record], await audienceOn(context, config), { ...context, config }),
    );
  }
  await log.complete(record);
  return { record, waitsFor };
}

/**
 * Requests earlier reviewers again. In a catch-up it leaves out anyone who has had the day's limit of extra requests,
 * and returns them in `waitsFor`, to be asked on a later day.
 */
async function requestAgain(
  context: PullContext,
  config: Config,
  action: Action & { goal: { kind: "request-again" } },
  earlier: LoggedDecision | undefined,
): Promise<ActionResult> {
  const { log, effects, pull, clock } = context;
  const { people, isExtra } = action.goal;
  const record =
    earlier ??
    (await log.saveExclusively(async (facts) => {
      const { workloads } = isExtra ? await facts.load(pull, clock()) : {};
      const goal = { ...action.goal, people: people.filter((login) => !hasEnoughExtras(workloads?.get(login))) };
      return { ...action, goal, madeAt: clock(), decision: emptyDecision(config.ranker) };
    }));
  const asked = (record.goal as typeof action.goal).people;
  const waitsFor = people.filter((login) => !asked.includes(login));
  if (asked.length === 0) {
    await log.discard(record);
    return { waitsFor };
  }
  const missing = asked.filter((login) => !pull.requested.includes(login));
  const { standing } = await effects.request({ people: missing, teams: [] });
  if (standing) context.pull = withRequests(pull, standing, clock());
  await log.complete(record);
  return { record, waitsFor };
}

/** Returns the pull request with who is involved in it, as a decision in this mode must see them. */
export async function subjectOn(
  context: PullContext,
  config: Config,
  decisions: readonly LoggedDecision[],
  mode?: Action["mode"],
): Promise<LiveSubject> {
  const { pull, facts, clock } = context;
  const input = { pull, config, people: await facts.people(pull), decisions, now: clock() };
  return subjectOf(pull, involvementIn(input, mode));
}

/** Returns who counts as the pull request's author: whoever prompted the agent that opened it, or else its opener. */
export async function authorOn(context: PullContext, config: Config): Promise<Login> {
  const { author } = context.pull;
  // Reading the facts can cost quota, and only an agent's pull request needs them.
  return isAgent(config, author) ? ((await subjectOn(context, config, [])).reviewers.prompter ?? author) : author;
}

/**
 * Picks, records the picks, checks them with GitHub and requests them. If GitHub does not take someone, it keeps the
 * others and picks again.
 */
async function pickAndRequest(
  context: PullContext,
  config: Config,
  action: Action,
  finished: readonly LoggedDecision[],
  earlier: LoggedDecision | undefined,
): Promise<Required<ActionResult>> {
  const { log } = context;
  const madeAt = earlier?.madeAt ?? context.clock();
  const selection = await ReviewerSelection.begin(
    context,
    config,
    await subjectOn(context, config, finished, action.mode),
  );
  if (finished.some(({ decision }) => decision.takesOneReviewer)) selection.limitToOne();
  let record = earlier;
  let kept = earlier && keepOnly(earlier.decision, automaticRequests(context.pull, madeAt));
  let latest: Decision | undefined;
  // If every pick had landed, the picking is over. Whoever has left since is replaced by an action of their own, so
  // filling their place here too would ask two people for it.
  if (earlier && pickCount(kept) > 0 && pickCount(kept) === pickCount(earlier.decision))
    return { record: earlier, waitsFor: [] };

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const goal = remainingGoal(action.goal, kept);
    if (!goal || (kept && (context.pull.closedAt !== undefined || kept.takesOneReviewer))) break;
    record = await log.saveExclusively(async (facts) => {
      const input = await selection.input(goal, facts);
      latest = { ...decide(input), ...(action.mode === "shadow" && { unconstrainedPicks: unconstrainedPicks(input) }) };
      return { ...action, madeAt, decision: mergeTries(kept, latest) };
    });
    if (!(await selection.confirm(latest!))) continue;
    const taken = action.mode === "request" ? await request(context, selection, latest!) : latest!;
    if (pickCount(taken) === pickCount(latest) && !taken.takesOneReviewer)
      return { record, waitsFor: latest!.waitsFor ?? [] };
    kept = mergeTries(kept, taken);
  }
  const decision = kept ?? keepOnly(record!.decision, { people: [], teams: [] });
  return { record: await log.save({ ...action, madeAt, decision }), waitsFor: latest?.waitsFor ?? [] };
}

/**
 * Returns whom the bot would pick if nobody were requested yet. Shadow mode is judged on these, since people have often
 * requested the very reviewers whom the bot ranks first.
 */
function unconstrainedPicks(input: DecisionInput): ReviewerPick[] {
  const { pull, reviewers } = input.situation;
  const situation = {
    ...input.situation,
    pull: { ...pull, requests: [], reviews: [], reviewComments: [] },
    reviewers: { ...reviewers, requested: [], removed: [] },
  };
  return decide({ ...input, situation, evidence: false }).picks;
}

/** Returns the decision with the picks that GitHub took, and tells the selection who was taken and who refused. */
async function request(context: PullContext, selection: ReviewerSelection, decision: Decision): Promise<Decision> {
  if (pickCount(decision) === 0) return decision;
  const wanted: Reviewers = { people: decision.picks.map(({ login }) => login), teams: decision.teamPicks };
  const ask = async (): Promise<readonly Login[]> => {
    const { standing, rejected } = await context.effects.request(wanted);
    if (standing) context.pull = withRequests(context.pull, standing, context.clock());
    return rejected;
  };
  const expected = new Set([...context.pull.requested, ...wanted.people]);
  for (const login of await ask()) expected.delete(login);
  const takesOneReviewer = context.repository.private && expected.size > 1 && context.pull.requested.length === 1;
  if (takesOneReviewer && replacedIn(decision).some((login) => context.pull.requested.includes(login))) {
    // There is room for the substitute only once the other has gone.
    await removeReplaced(context, decision);
    await ask();
  }

  const { requested, requestedTeams } = context.pull;
  // GitHub removes a team with auto-assignment at once, and requests one of its members instead.
  const isTaken = (slug: string): boolean =>
    requestedTeams.includes(slug) ||
    selection.directory.teams.some(
      (team) => team.slug === slug && team.members.some((member) => requested.includes(member)),
    );
  const { reviewers } = selection.subject;
  selection.subject = subjectOf(context.pull, {
    ...reviewers,
    requested,
    requestedTeams,
    refused: [...reviewers.refused, ...wanted.people.filter((login) => !requested.includes(login))],
    removedTeams: [...reviewers.removedTeams, ...wanted.teams.filter((slug) => !requestedTeams.includes(slug))],
  });
  const taken = keepOnly(decision, { people: requested, teams: wanted.teams.filter(isTaken) });
  return takesOneReviewer ? { ...taken, takesOneReviewer } : taken;
}

async function removeReplaced(context: PullContext, decision: Decision): Promise<void> {
  const { requested, requestedTeams } = context.pull;
  const leaving = replacedIn(decision).filter((login) => requested.includes(login));
  await context.effects.remove(leaving);
  const people = requested.filter((login) => !leaving.includes(login));
  context.pull = withRequests(context.pull, { people, teams: requestedTeams }, context.clock());
}
