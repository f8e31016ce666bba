// This folder answers two questions about a pull request: whose turn is it, and what should the bot do next?
//
// `reviewState` is a pure function of the pull request, the facts, the config, the bot's decisions and the time. The
// engine, the load, the sweep, the Action and the dashboard all read its result, and have no such rules of their own.
// `involvement.ts` says where each person stands, `steps.ts` when to chase or replace them, and `next-actions.ts`
// turns what is due into actions.

import { isDeepStrictEqual } from "node:util";
import { nameKey } from "../../history/people.js";
import { DAY, HOUR, type Time } from "../../history/time.js";
import { isByBot } from "../authors.js";
import { isUrgent } from "../conditions.js";
import { type Config, DEFAULT_CONFIG } from "../config/schema.js";
import type { Requirement } from "../requirements.js";
import { coversEveryRequirement, ReviewerSet } from "../reviewer-set.js";
import { skipReason } from "../skip.js";
import { authorsTurnEndedAt } from "../turns.js";
import type { Involvement, PickBasis, Skip } from "../types.js";
import { lastActivityOfPeople, type Observations, observe, observeTurn, readySince } from "./activity.js";
import { AUTOMATIC, unmetRequirementsIn } from "./decision-log.js";
import { type InvolvementInput, involvedPeopleIn, withSuggestions } from "./involvement.js";
import { followReviewers } from "./steps.js";
import type { LeftAlone, RequirementState, Reviewer, ReviewState } from "./types.js";

/** A pull request on which no person has done anything for this long is left alone until someone does. */
export const ABANDONED_AFTER: number = 60 * DAY;
/** An upgrade does not wake a pull request that had been idle for this long. */
export const DORMANT_AFTER: number = 14 * DAY;
/** A request that comes later than this after its cause is a catch-up, as after an outage. */
export const PROMPT_WITHIN: number = HOUR;

export interface ReviewStateInput extends Omit<InvolvementInput, "config"> {
  /** Missing while the config is broken and there is no earlier one. */
  config: Config | undefined;
  /** When the app or the Action came to this repository. */
  installedAt: Time;
  /**
   * When the installation was upgraded from a release that did not follow pull requests until they can merge, if it
   * was.
   */
  upgradedAt?: Time;
  observations?: Observations;
}

/** Returns a pull request's review state, and the observations to pass in next time. */
export function reviewState(given: ReviewStateInput): { state: ReviewState; observations: Observations } {
  const input = { ...given, config: given.config ?? DEFAULT_CONFIG };
  const { pull, config, people, decisions, now, ownerLines } = input;
  const skip = skipReason(config, pull, pull.draft, people.directory);
  const involved = involvedPeopleIn(input);
  const seen = observe(pull, skip !== undefined && skip.kind !== "off", input.observations);
  const observations = observeTurn(pull, involved.isAuthorsTurn, seen);
  const readyAt = readySince(input, observations);
  const activeAt = lastActivityOfPeople(pull, config, observations);
  const isNew = readyAt > input.installedAt || observations.invitedAt !== undefined;
  const leftAlone = whyLeftAlone(given, { skip, isNew, activeAt });

  const setOf = (reviewers: Involvement): ReviewerSet =>
    new ReviewerSet({
      ...involved,
      config,
      ownerLines,
      situation: { ...people, pull, reviewers, goal: { kind: "refill" } },
    });
  const reviewerSet = setOf(involved.reviewers);
  const isOver = pull.closedAt !== undefined || pull.inMergeQueue;
  // Nobody is silent while it is the author's turn, so every wait starts afresh when that ends.
  const logins = involved.participants.map(({ login }) => login);
  const waitsFrom = Math.max(readyAt, authorsTurnEndedAt(pull, logins, config), observations.handedBackAt ?? 0);
  const reviewers = followReviewers({
    ...input,
    ...involved,
    reviewerSet,
    isOver,
    waitsFrom,
    pushedAt: observations.head!.pushedAt,
    scope: leftAlone ? "none" : scopeOf(input),
  });
  const requirements = requirementStates(input, reviewerSet, reviewers);
  const awaitedTeams = isOver || involved.isAuthorsTurn ? [] : teamsAwaited(input, requirements);
  const toFill = config.mode === "suggest" ? setOf(withSuggestions(involved.reviewers, decisions)) : reviewerSet;
  const handledUpTo = observations.handledUpTo ?? decisions.at(-1)?.madeAt ?? 0;
  const changedAt = Math.max(activeAt, readyAt);
  const state: ReviewState = {
    leftAlone,
    ...turnOf({ isOver, isDraft: pull.draft, waitsFrom, requirements, reviewers, awaitedTeams }),
    readyAt,
    activeAt,
    isUrgent: isUrgent(config, pull),
    isByBot: isByBot(config, pull),
    requirements,
    reviewers,
    awaitedTeams,
    search: leftAlone ? undefined : searchFor(input, toFill, isNew),
    isPrompt: now - changedAt < PROMPT_WITHIN && (changedAt > handledUpTo || decisions.length === 0),
  };
  return { state, observations };
}

function whyLeftAlone(
  { pull, config, decisions, now, upgradedAt = 0 }: ReviewStateInput,
  { skip, isNew, activeAt }: { skip?: Skip; isNew: boolean; activeAt: Time },
): LeftAlone | undefined {
  if (pull.closedAt !== undefined) return { kind: "closed" };
  if (pull.inMergeQueue) return { kind: "merge-queue" };
  if (!config) return { kind: "broken-config" };
  if (skip) return { kind: "skipped", skip };
  if (!isNew && decisions.every(({ mode }) => mode === "answer")) return { kind: "before-installation" };
  if (activeAt < now - ABANDONED_AFTER) return { kind: "abandoned" };
  if (activeAt < upgradedAt - DORMANT_AFTER) return { kind: "dormant" };
  const isDecided = decisions.some(({ trigger }) => trigger === AUTOMATIC);
  const isFollowed = config.mode !== "shadow" && (keepsFilled(config, decisions) || hasRequested(config, decisions));
  return isDecided && !isFollowed ? { kind: "other-mode" } : undefined;
}

/**
 * Whether the bot has gone through all the requirements in today's mode, and so keeps them supplied with reviewers. A
 * decision in another mode does not count: nobody acted on it, and people have made their own arrangements since.
 */
function keepsFilled(config: Config, decisions: InvolvementInput["decisions"]): boolean {
  return decisions.some(({ mode, goal }) => mode === config.mode && coversEveryRequirement(goal));
}

function hasRequested(config: Config, decisions: InvolvementInput["decisions"]): boolean {
  return decisions.some(
    ({ mode, trigger }) => mode === "request" && (config.mode === "request" || trigger.startsWith("command:")),
  );
}

/**
 * Returns which reviewers the bot reminds, requests again and replaces. Outside `request` mode, and on a pull request
 * from before the installation, those are only its own picks.
 */
function scopeOf({ config, decisions }: InvolvementInput): "everyone" | "own-picks" | "none" {
  if (config.mode === "request" && keepsFilled(config, decisions)) return "everyone";
  return config.mode !== "shadow" && hasRequested(config, decisions) ? "own-picks" : "none";
}

/** Returns the search for reviewers that is due, or undefined if none is. */
function searchFor(input: InvolvementInput, reviewerSet: ReviewerSet, isNew: boolean): ReviewState["search"] {
  const { config, decisions } = input;
  const mode = config.mode as "request" | "suggest" | "shadow";
  if (isNew && !decisions.some(({ trigger }) => trigger === AUTOMATIC)) return { kind: "fill", mode };
  if (!keepsFilled(config, decisions)) return undefined;
  const recorded = unmetRequirementsIn(decisions).filter(
    ({ isMinor, isFull, places }) => !isMinor || isFull || places !== undefined,
  );
  const short = shortRequirements(input, reviewerSet).length + Number(reviewerSet.missing > 0);
  const isWanted = short > 0 || reviewerSet.teamsToRequest.length > 0;
  // With no room there is nobody to look for, but the comment must still say what is missing, and what no longer is.
  const isOutdated = recorded.length > short || short > recorded.length;
  return (isWanted && reviewerSet.hasRoom) || isOutdated ? { kind: "refill", mode } : undefined;
}

/**
 * Returns the requirements that the bot wants more people for. It leaves out one that has a reviewer and had no more
 * candidates last time, or a rule with `count: all` would be short for ever.
 */
function shortRequirements({ decisions }: InvolvementInput, reviewerSet: ReviewerSet): Requirement[] {
  const spent = unmetRequirementsIn(decisions).filter(({ isMinor, isFull }) => isMinor && !isFull);
  const isSpent = ({ basis, members }: Requirement): boolean =>
    reviewerSet.countIn(members) > 0 && spent.some((vacancy) => isDeepStrictEqual(vacancy.basis, basis));
  return reviewerSet.requirements.filter((each) => each.isFilled && reviewerSet.isShort(each) && !isSpent(each));
}

function requirementStates(
  input: InvolvementInput,
  reviewerSet: ReviewerSet,
  reviewers: readonly Reviewer[],
): RequirementState[] {
  const vacancies = unmetRequirementsIn(input.decisions);
  const short = shortRequirements(input, reviewerSet);
  const stateOf = (basis: PickBasis, approvalsNeeded: number, isShort: boolean, of?: Requirement): RequirementState => {
    const logins = reviewers.map(({ login }) => login).filter((login) => of?.members.has(nameKey(login)) ?? true);
    const hasApproved = (login: string): boolean => reviewerSet.approvers.has(nameKey(login));
    return {
      basis,
      teams: of?.namedTeams ?? of?.teams.map(({ slug }) => slug) ?? [],
      approvalsNeeded,
      approvedBy: logins.filter(hasApproved),
      reviewers: logins.filter((login) => !hasApproved(login)),
      isShort,
      vacancy: isShort ? vacancies.find((vacancy) => isDeepStrictEqual(vacancy.basis, basis)) : undefined,
    };
  };
  // A CODEOWNERS line that GitHub does not demand is a requirement only while one of its owners is on the review.
  const isWanted = ({ isFilled, teams, members }: Requirement): boolean =>
    isFilled || teams.length > 0 || reviewers.some(({ login, isAwaited }) => isAwaited && members.has(nameKey(login)));
  return [
    stateOf({ kind: "rank" }, reviewerSet.approvalsNeeded, reviewerSet.missing > 0),
    ...reviewerSet.requirements
      .filter(isWanted)
      .map((each) => stateOf(each.basis, each.count === Infinity ? 1 : each.count, short.includes(each), each)),
  ];
}

export function isMet({ approvedBy, approvalsNeeded }: RequirementState): boolean {
  return approvedBy.length >= approvalsNeeded;
}

/**
 * Returns the requested teams that the pull request waits for as teams. It leaves out a team that has a member on the
 * review, and one for which the bot found nobody, since the requirement's state explains those.
 */
function teamsAwaited({ pull }: InvolvementInput, requirements: readonly RequirementState[]): string[] {
  const open = requirements.filter((each) => !isMet(each) && !each.vacancy && each.reviewers.length === 0);
  return pull.requestedTeams.filter((slug) => open.some(({ teams }) => teams.includes(slug)));
}

function turnOf(facts: {
  isOver: boolean;
  isDraft: boolean;
  waitsFrom: Time;
  requirements: readonly RequirementState[];
  reviewers: readonly Reviewer[];
  awaitedTeams: readonly string[];
}): Pick<ReviewState, "turn" | "since"> {
  const { isOver, isDraft, waitsFrom, requirements, reviewers, awaitedTeams } = facts;
  const timesOf = (test: (reviewer: Reviewer) => boolean): Time[] => reviewers.filter(test).map(({ since }) => since);
  const lastChange = Math.max(waitsFrom, ...timesOf(() => true));
  if (isOver) return { turn: "nobody", since: lastChange };
  const changeRequests = timesOf(({ status }) => status === "changes-requested");
  if (isDraft || changeRequests.length > 0) return { turn: "author", since: Math.min(lastChange, ...changeRequests) };
  const waits = timesOf(({ isAwaited, obstacle }) => isAwaited && !obstacle);
  if (waits.length > 0 || awaitedTeams.length > 0) return { turn: "reviewers", since: Math.min(lastChange, ...waits) };
  const isBlocked = reviewers.some(({ verdict }) => verdict === "changes_requested");
  if (requirements.every(isMet)) return { turn: isBlocked ? "author" : "nobody", since: lastChange };
  const stuck = timesOf(({ isAwaited }) => isAwaited);
  return { turn: "unassigned", since: Math.min(lastChange, ...stuck) };
}
