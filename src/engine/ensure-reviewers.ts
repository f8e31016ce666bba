// This folder acts on one pull request, for the app and for a token alike. This file does the next actions of its
// review state until none is left. Every event ends here, so handling one twice does nothing more.

import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import type { PeopleFacts } from "../policy/facts.js";
import { ownerLinesOf } from "../policy/requirements.js";
import type { Observations } from "../policy/review-state/activity.js";
import {
  AUTOMATIC,
  type DecisionRecord,
  isNews,
  type LoggedDecision,
  pickCount,
  replacementsIn,
} from "../policy/review-state/decision-log.js";
import { type NextAction, nextActions } from "../policy/review-state/next-actions.js";
import { type ReviewStateInput, reviewState } from "../policy/review-state/review-state.js";
import type { ReviewState } from "../policy/review-state/types.js";
import { carryOutAction, decisionsOn } from "./carry-out.js";
import type { PullContext } from "./pull-context.js";
import { hasBegun } from "./retries.js";

/**
 * How long to wait before picking, in milliseconds. Other requests often arrive just after the event, and must count.
 */
export interface Waits {
  /** Tools such as `gh pr create --reviewer` request reviewers a moment after opening, and teams assign members. */
  openingWait: number;
  /** GitHub's own requests to code owners can trail the opening by seconds. */
  codeownersWait: number;
}

export const USUAL_WAITS: Waits = { openingWait: 2_000, codeownersWait: 8_000 };

export interface EnsureOptions extends Pick<ReviewStateInput, "installedAt" | "upgradedAt" | "observations"> {
  /** If it is missing, the bot acts at once. `waited` is how long the caller has already held the event back. */
  waits?: Waits & { waited: number };
  /** The history is still being read, so a first decision that finds nobody is postponed. */
  isHistoryPartial?: boolean;
  /**
   * Leaves catch-ups (see `PROMPT_WITHIN`) undone. The caller does them later, for many pull requests in order of
   * priority.
   */
  leavesCatchUps?: boolean;
}

export interface Progress {
  /** The state after all that was done. */
  state: ReviewState;
  observations: Observations;
  /** The completed decisions, oldest first. */
  decisions: LoggedDecision[];
  /** The facts that the state rests on. They are missing if the pull request is plainly left alone. */
  people?: PeopleFacts;
  /** Why some actions were not tried, if so. After a `wait`, which is in milliseconds, call again without `waits`. */
  untried?: { wait: number } | "partial-history" | "catch-up";
  /** The people who could meet an unmet requirement, or be requested again, once they are available. */
  waitsFor: Login[];
}

const NOBODY: PeopleFacts = { directory: { teams: [] } };

/** Carries out each action that is due on the pull request, and returns its state afterwards. */
export async function ensureReviewers(context: PullContext, config: Config, options: EnsureOptions): Promise<Progress> {
  const { waits, isHistoryPartial, leavesCatchUps } = options;
  const decisions = await finishInterrupted(context, config);
  const evaluate = (known?: PeopleFacts): ReturnType<typeof reviewState> => {
    const { pull, clock } = context;
    const [people, ownerLines] = known ? [known, ownerLinesOf(known.codeowners, pull.files)] : [NOBODY];
    return reviewState({ ...options, pull, config, people, ownerLines, decisions, now: clock() });
  };
  // Many events need no facts to tell that there is nothing to do, and reading them can cost quota.
  const plain = evaluate();
  if (plain.state.leftAlone) return { ...plain, decisions, waitsFor: [] };

  let people = await context.facts.people(context.pull);
  let isFresh = false;
  let untried: Progress["untried"];
  const waitsFor: Login[] = [];
  // An action that finds nobody stays due, so each is tried once.
  const tried = new Set<string>();
  for (;;) {
    const evaluated = evaluate(people);
    const progress = { ...evaluated, decisions, people, waitsFor, untried };
    const action = nextActions(evaluated.state, context.clock()).find((due) => !tried.has(keyOf(due)));
    if (!action) return progress;
    if (leavesCatchUps && action.goal.isExtra && action.goal.kind !== "replace")
      return { ...progress, untried: "catch-up" };
    // In a cached directory, someone who was renamed looks like someone who left.
    if (!isFresh && findsAccessLost(action, decisions)) {
      people = await context.facts.people(context.pull, { fresh: true });
      isFresh = true;
      continue;
    }
    const wait = waits && tried.size === 0 ? waitBefore(action, context, people, waits) - waits.waited : 0;
    if (wait > 0) return { ...progress, untried: { wait } };
    const isFirst = action.goal.kind === "fill";
    tried.add(keyOf(action));
    // A refill straight after the first decision would only find the same requirements short again.
    if (isFirst) tried.add("refill");

    const isWorthKeeping = (record: DecisionRecord): boolean =>
      isFirst
        ? !isHistoryPartial || pickCount(record.decision) > 0 || !record.decision.vacancies?.length
        : isNews(record, decisions);
    const followUps = decisions.filter(({ trigger }) => trigger.startsWith("follow-up:")).length;
    const trigger = isFirst ? AUTOMATIC : `follow-up:${followUps + 1}`;
    const result = await carryOutAction(context, config, { ...action, trigger }, isWorthKeeping);
    people = await context.facts.people(context.pull);
    waitsFor.push(...result.waitsFor);
    if (result.record) decisions.push({ ...result.record, completed: true });
    else if (isFirst) untried = "partial-history";
  }
}

function keyOf({ goal }: NextAction): string {
  return goal.kind === "replace" ? goal.reason : goal.kind;
}

/** Returns the completed decisions. An action that was cut off before it changed anything is dropped, to start afresh. */
async function finishInterrupted(context: PullContext, config: Config): Promise<LoggedDecision[]> {
  const decisions: LoggedDecision[] = [];
  for (const decision of await decisionsOn(context)) {
    if (decision.completed) decisions.push(decision);
    else if (decision.mode !== "answer" && hasBegun(decision, context.pull)) {
      const { record } = await carryOutAction(context, config, decision);
      decisions.push(record!);
    } else await context.log.discard(decision);
  }
  return decisions;
}

function findsAccessLost({ goal }: NextAction, decisions: readonly LoggedDecision[]): boolean {
  const known = replacementsIn(decisions).filter(({ reason, vacancy }) => vacancy && reason === "no-access");
  const isNew = (login: Login): boolean => !known.some((replacement) => replacement.login === login);
  return goal.kind === "replace" && goal.reason === "no-access" && goal.people.some(isNew);
}

/**
 * Returns how many milliseconds to wait before this action, so that others' requests can arrive first. It is often 0.
 */
function waitBefore(
  { goal }: NextAction,
  { pull, clock }: PullContext,
  { codeowners }: PeopleFacts,
  waits: Waits,
): number {
  const untilQuiet = (since: Time, wait: number): number => (clock() - since < wait ? wait : 0);
  if (goal.kind === "fill") {
    const hasOwners = pull.files.some((file) => codeowners?.ownersOf(file).length);
    return untilQuiet(pull.readyAt, hasOwners ? waits.codeownersWait : waits.openingWait);
  }
  // Whoever takes themselves off may be about to ask someone else.
  const changes = [
    ...pull.teamRequests.map(({ at }) => at),
    ...pull.requests.map(({ reviewer, removedBy, removedAt }) => (removedBy === reviewer ? removedAt! : 0)),
  ];
  return untilQuiet(Math.max(0, ...changes), waits.openingWait);
}
