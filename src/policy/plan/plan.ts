// What a pull request is still owed. Every event, command and catch-up asks this one pure function, which looks only
// at how things stand now and at the bot's earlier decisions. Once its rounds have run, it has nothing new to say.

import { isDeepStrictEqual } from "node:util";
import { isPersonIn } from "../../history/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import { DAY, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import { Eligibility } from "../eligibility.js";
import type { PeopleFacts } from "../facts.js";
import { NameResolver } from "../name-resolver.js";
import type { ReviewerGroup } from "../reviewer-groups.js";
import { isWholeRound, ReviewerSet } from "../reviewer-set.js";
import { skipReason } from "../skip.js";
import type { Goal, ReplacementReason, ReviewerState, Skip } from "../types.js";
import { AUTOMATIC, type LoggedDecision, type Round, standingPicks, unfilledIn } from "./decision-log.js";
import { reviewerState } from "./reviewer-state.js";
import { findStalls } from "./stalls.js";

/** A pull request that has been idle for this long is left alone until someone touches it. */
export const GIVEN_UP_AFTER: number = 60 * DAY;

/** After this long, people have made their own arrangements, and a first request would only be noise. */
export const STALE_AFTER: number = 2 * DAY;

export interface PlanInput {
  pull: PullSnapshot;
  config: Config;
  people: PeopleFacts;
  /** Those that are completed, oldest first. */
  decisions: readonly LoggedDecision[];
  now: Time;
  /** Whether it should have its first round, if it has had none and is not skipped. */
  isDue: boolean;
  /** When it last stopped being skipped, if that is known. */
  resumedAt?: Time;
}

export interface Plan {
  /** Why nothing is owed for now. */
  skip?: Skip;
  /** The most pressing first. Each changes what the rest should be, so plan again after it. */
  rounds: Round[];
  /** The bot's unanswered requests, which are handed on if their people leave. */
  reliesOn: Login[];
  /** The earliest time at which silence could call for something. */
  recheckAt?: Time;
}

export function plan(input: PlanInput): Plan {
  const { pull, config, people, decisions, now, isDue } = input;
  const { mode } = config;
  const nothing: Plan = { rounds: [], reliesOn: [] };
  if (pull.closedAt !== undefined || mode === "off") return nothing;
  const skip = skipReason(config, pull, pull.draft, people.directory);
  if (skip) return { ...nothing, skip };
  const owesFirst = isDue && !decisions.some(({ trigger }) => trigger === AUTOMATIC);
  const firstRound: Round[] = owesFirst ? [{ trigger: AUTOMATIC, mode, goal: { kind: "fill" } }] : [];
  // A round in another mode was never acted on, and people have made their own arrangements since.
  const keepsPlaces = decisions.some((earlier) => earlier.mode === mode && isWholeRound(earlier.goal));
  const hasAsked = decisions.some(
    (earlier) => earlier.mode === "request" && (mode === "request" || earlier.trigger.startsWith("command:")),
  );
  if (mode === "shadow" || pull.updatedAt < now - GIVEN_UP_AFTER || !(hasAsked || keepsPlaces))
    return { ...nothing, rounds: firstRound };

  const trigger = `follow-up:${decisions.filter((earlier) => earlier.trigger.startsWith("follow-up:")).length + 1}`;
  const places = placesFor(input, "request", { kind: "command" });
  const { reviewerSet, eligibility } = places;
  const picks = standingPicks(pull, decisions);
  const stalls = findStalls({ ...input, reviewerSet, eligibility, picks });
  const needed = isAbandoned(input)
    ? []
    : [...picks, ...droppedPicks(pull, places.reviewers)].filter((login) => reviewerSet.needsReviewFrom(login));
  const standing = needed.filter((login) => picks.includes(login));
  const replacements = replacementGoals([
    ["declined", decliners(input, places, keepsPlaces && mode === "request")],
    ["no-access", needed.filter((login) => eligibility.lacksAccess(login))],
    ["away", standing.filter((login) => eligibility.isAway(login))],
    ["silent", stalls.toReplace],
  ]);
  const refill = keepsPlaces && refillGoal(input, mode);
  const asRequest = (goal: Goal): Round => ({ trigger, mode: "request", goal });
  return {
    rounds: [
      ...replacements.map(asRequest),
      ...firstRound,
      ...(refill ? [{ trigger, mode, goal: refill }] : []),
      ...stalls.reminders.map(asRequest),
    ],
    reliesOn: standing.filter((login) => !replacements.some((goal) => goal.people.includes(login))),
    recheckAt: stalls.recheckAt,
  };
}

/** Each person is replaced for the first reason that names them. */
function replacementGoals(leaving: [ReplacementReason, Login[]][]): Extract<Goal, { kind: "replace" }>[] {
  const named = new Set<Login>();
  return leaving.flatMap(([reason, logins]) => {
    const people = logins.filter((login) => !named.has(login) && named.add(login));
    return people.length > 0 ? [{ kind: "replace", people, reason }] : [];
  });
}

/** Handing a request on is an update too, which alone would take a forgotten pull request round the whole team. */
function isAbandoned({ pull, decisions, now, resumedAt = 0 }: PlanInput): boolean {
  const byPeople = [...pull.requests, ...pull.teamRequests].filter(({ automatic }) => !automatic);
  const signsOfLife = [
    pull.readyAt,
    resumedAt,
    ...decisions.filter(({ trigger }) => trigger === AUTOMATIC).map(({ madeAt }) => madeAt),
    ...[...pull.commits, ...pull.reviews, ...pull.comments, ...byPeople].map(({ at }) => at),
  ];
  return signsOfLife.every((at) => at < now - GIVEN_UP_AFTER);
}

interface Places {
  reviewers: ReviewerState;
  reviewerSet: ReviewerSet;
  eligibility: Eligibility;
}

function placesFor({ pull, config, people, decisions, now }: PlanInput, mode: Round["mode"], goal: Goal): Places {
  const { directory, away, codeowners } = people;
  const reviewers = reviewerState(pull, decisions, { mode, goal });
  const situation = { at: now, goal, pull, directory, away, reviewers };
  const resolver = new NameResolver(config, directory);
  const eligibility = new Eligibility(config, situation, resolver);
  const reviewerSet = new ReviewerSet({ config, situation, resolver, codeowners, eligibility });
  return { reviewers, eligibility, reviewerSet };
}

/** For a group that has nobody, and for places that were left open or no longer are. */
function refillGoal(input: PlanInput, mode: Round["mode"]): Goal | undefined {
  const { vacancies } = unfilledIn(input.decisions);
  const goal: Goal = { kind: "refill", places: vacancies.reduce((sum, { places = 0 }) => sum + places, 0) };
  const { reviewerSet } = placesFor(input, mode, goal);
  // A group that has given everyone it had is done. A rule for `all` would otherwise be short for ever.
  const spent = vacancies.filter(({ isMinor, places }) => isMinor && places === undefined);
  const isSpent = ({ basis, members }: ReviewerGroup): boolean =>
    reviewerSet.countIn(members) > 0 && spent.some((vacancy) => isDeepStrictEqual(vacancy.basis, basis));
  const isShort = reviewerSet.groups.some((group) => group.required && reviewerSet.isShort(group) && !isSpent(group));
  return isShort || vacancies.length > spent.length || reviewerSet.teamsToRequest.length > 0 ? goal : undefined;
}

/**
 * Those who stepped down and have not been replaced: by removing their own request, or by a command that found nobody.
 * Someone whom a person chose leaves a place only where the bot `fillsPlaces`, and had counted on them.
 */
function decliners({ pull, decisions, people }: PlanInput, places: Places, fillsPlaces: boolean): Login[] {
  const { reviewers, reviewerSet } = places;
  const leavesPlace = (login: Login): boolean =>
    wasPicked(login, reviewers) ||
    (fillsPlaces &&
      (people.directory.access?.has(login) ?? true) &&
      !reviewers.withdrawn?.includes(login) &&
      reviewerSet.needsReviewFrom(login) &&
      !reviewerSet.isCoveredWithout(login));
  const latest = new Map(pull.requests.map((request) => [request.reviewer, request]));
  // An earlier review without an approval settles nothing, or they would not have been asked again.
  const hasAnswered = (login: Login): boolean =>
    pull.reviews.some(({ by, at, state }) => by === login && (state === "approved" || at > latest.get(login)!.at));
  const steppedDown = [...latest.keys()].filter(
    (login) =>
      latest.get(login)!.removedBy === login &&
      isPersonIn(pull, login) &&
      !reviewers.replaced?.includes(login) &&
      !hasAnswered(login) &&
      leavesPlace(login),
  );
  const stayed = unfilledIn(decisions).replacements.filter(
    ({ login, reason, madeAt }) =>
      reason === "declined" && pull.requested.includes(login) && (latest.get(login)?.at ?? 0) <= madeAt,
  );
  return [...steppedDown, ...stayed.map(({ login }) => login)];
}

/** GitHub may drop the request of someone who loses access, and leave no trace of doing so. */
function droppedPicks(pull: PullSnapshot, reviewers: ReviewerState): Login[] {
  return reviewers.removed.filter(
    (login) => wasPicked(login, reviewers) && !pull.removed.includes(login) && !reviewers.replaced?.includes(login),
  );
}

function wasPicked(login: Login, { earlierPicks = [] }: ReviewerState): boolean {
  return earlierPicks.some((pick) => pick.login === login);
}
