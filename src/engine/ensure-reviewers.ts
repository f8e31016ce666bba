// Runs the plan until the pull request is owed nothing more. Every trigger ends here, so doing it twice does nothing.

import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import type { PeopleFacts } from "../policy/facts.js";
import {
  AUTOMATIC,
  type DecisionRecord,
  isNews,
  type LoggedDecision,
  pickCount,
  type Round,
  unfilledIn,
} from "../policy/plan/decision-log.js";
import { type Plan, type PlanInput, plan } from "../policy/plan/plan.js";
import { skipReason } from "../policy/skip.js";
import type { Skip } from "../policy/types.js";
import type { PullContext } from "./pull-context.js";
import { hasBegun } from "./retries.js";
import { decisionsOn, runRound } from "./round.js";

/** In milliseconds. Requests often come in several calls, and those that trail must be counted. */
export interface Waits {
  /** Tools such as `gh pr create --reviewer` request reviewers a moment after opening, and teams assign members. */
  openingWait: number;
  /** GitHub's own requests to code owners can trail the opening by seconds. */
  codeownersWait: number;
}

export const USUAL_WAITS: Waits = { openingWait: 2_000, codeownersWait: 8_000 };

export interface EnsureOptions extends Pick<PlanInput, "isDue" | "resumedAt"> {
  /** Without them, nothing is waited for. `waited` is how long the caller has already held the event back. */
  waits?: Waits & { waited: number };
  /** The history is still being read, so a first round that finds nobody is postponed. */
  isHistoryPartial?: boolean;
}

export interface Progress extends Pick<Plan, "reliesOn" | "recheckAt"> {
  skip?: Skip;
  /** Milliseconds after which to read the pull request again, and call again without `waits`. */
  wait?: number;
  /** The first round found nobody in a partial history. */
  isPostponed: boolean;
  /** Whether the bot has ever asked or suggested anyone here, or found that it need not. */
  isFollowed: boolean;
  /** Whether a place is left that nobody could fill. */
  isShort: boolean;
  /** Those who could fill it once they are available again. */
  waitsFor: Login[];
}

const NOBODY: PeopleFacts = { directory: { teams: [] }, away: new Set() };

export async function ensureReviewers(context: PullContext, config: Config, options: EnsureOptions): Promise<Progress> {
  const { isDue, resumedAt, waits, isHistoryPartial } = options;
  const decisions = await finishInterrupted(context, config);
  const progress: Progress = {
    isFollowed: isFollowed(decisions),
    isPostponed: false,
    isShort: false,
    reliesOn: [],
    waitsFor: [],
  };
  const { pull } = context;
  // Most events need no facts to be told that nothing is owed, and reading them can cost quota.
  const mayBeOwed =
    pull.closedAt === undefined && (isDue || progress.isFollowed) && !skipReason(config, pull, pull.draft);
  let people = mayBeOwed ? await context.facts.people(pull) : NOBODY;
  let isFresh = false;

  // A round that finds nobody stays in the plan, so each kind is tried once.
  const tried = new Set<string>();
  const kindOf = ({ goal }: Round): string => (goal.kind === "replace" ? goal.reason : goal.kind);
  for (;;) {
    const { rounds, ...outlook } = plan({
      pull: context.pull,
      config,
      people,
      decisions,
      now: context.clock(),
      isDue,
      resumedAt,
    });
    const round = rounds.find((owed) => !tried.has(kindOf(owed)));
    if (!round) {
      const { vacancies, replacements } = unfilledIn(decisions);
      const isShort = rounds.length > 0 && vacancies.length + replacements.length > 0;
      return { ...progress, ...outlook, isShort, isFollowed: isFollowed(decisions) };
    }
    // In a cached directory, someone who was renamed looks like someone who left.
    if (!isFresh && findsAccessLost(round, decisions)) {
      people = await context.facts.people(pull, { fresh: true });
      isFresh = true;
      continue;
    }
    const wait = waits && tried.size === 0 ? waitBefore(round, context, people, waits) - waits.waited : 0;
    if (wait > 0) return { ...progress, wait };
    tried.add(kindOf(round));
    // It would only find the same places vacant again.
    if (round.trigger === AUTOMATIC) tried.add("refill");

    const isWorthKeeping = (record: DecisionRecord): boolean =>
      round.trigger === AUTOMATIC
        ? !isHistoryPartial || pickCount(record.decision) > 0 || !record.decision.vacancies?.length
        : isNews(record, decisions);
    const { record, waitsFor } = await runRound(context, config, round, isWorthKeeping);
    people = await context.facts.people(pull);
    progress.waitsFor.push(...waitsFor);
    if (record) decisions.push(record);
    else if (round.trigger === AUTOMATIC) progress.isPostponed = true;
  }
}

function isFollowed(decisions: readonly LoggedDecision[]): boolean {
  return decisions.some(({ mode }) => mode === "request" || mode === "suggest");
}

/** Returns the completed decisions. A round that was cut off before it changed anything is dropped, to start afresh. */
async function finishInterrupted(context: PullContext, config: Config): Promise<LoggedDecision[]> {
  const decisions: LoggedDecision[] = [];
  for (const decision of await decisionsOn(context)) {
    if (decision.completed) decisions.push(decision);
    else if (decision.mode !== "answer" && hasBegun(decision, context.pull)) {
      const { record } = await runRound(context, config, decision);
      decisions.push(record!);
    } else await context.log.discard(decision);
  }
  return decisions;
}

function findsAccessLost({ goal }: Round, decisions: readonly LoggedDecision[]): boolean {
  const known = unfilledIn(decisions).replacements.filter(({ reason }) => reason === "no-access");
  const isNew = (login: Login): boolean => !known.some((replacement) => replacement.login === login);
  return goal.kind === "replace" && goal.reason === "no-access" && goal.people.some(isNew);
}

function waitBefore(
  { trigger }: Round,
  { pull, clock }: PullContext,
  { codeowners }: PeopleFacts,
  waits: Waits,
): number {
  const untilQuiet = (since: Time, wait: number): number => (clock() - since < wait ? wait : 0);
  if (trigger === AUTOMATIC) {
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
