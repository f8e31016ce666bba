// What a pull request is still owed. Every event, command and catch-up asks this one pure function, which looks only
// at how things stand now and at the bot's earlier decisions. Once its rounds have run, it has nothing new to say.

import { isPersonIn } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { AUTOMATIC, type LoggedDecision, type Round, standingPicks, unfilledIn } from "./decision-log.js";
import { Eligibility } from "./eligibility.js";
import type { PeopleFacts } from "./facts.js";
import { NameResolver } from "./name-resolver.js";
import { ReviewerSet } from "./reviewer-set.js";
import { reviewerState } from "./reviewer-state.js";
import { skipReason } from "./skip.js";
import { findStalls } from "./stalls.js";
import type { Goal, ReplacementReason, Skip } from "./types.js";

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
  const nothing: Plan = { rounds: [], reliesOn: [] };
  if (pull.closedAt !== undefined || config.mode === "off") return nothing;
  const skip = skipReason(config, pull, pull.draft, people.directory);
  if (skip) return { ...nothing, skip };
  const first = decisions.find(({ trigger }) => trigger === AUTOMATIC);
  const firstRound: Round[] =
    !first && isDue ? [{ trigger: AUTOMATIC, mode: config.mode, goal: { kind: "fill" } }] : [];
  const hasAsked = decisions.some(({ mode }) => mode === "request");
  // A first round in another mode was never acted on, and people have made their own arrangements since.
  const followsFirst = first?.mode === config.mode;
  if (config.mode === "shadow" || pull.updatedAt < now - GIVEN_UP_AFTER || !(hasAsked || followsFirst))
    return { ...nothing, rounds: firstRound };

  const trigger = `follow-up:${decisions.filter((earlier) => earlier.trigger.startsWith("follow-up:")).length + 1}`;
  const { reviewerSet, eligibility } = placesFor(input, "request", { kind: "command" });
  const picks = standingPicks(pull, decisions);
  const needed = picks.filter((login) => reviewerSet.needsReviewFrom(login));
  const stalls = findStalls({ ...input, reviewerSet, eligibility, picks });
  const leaving: [ReplacementReason, Login[]][] = [
    ["declined", decliners(input, reviewerSet)],
    [
      "no-access",
      unansweredPicks(input).filter((login) => eligibility.lacksAccess(login) && reviewerSet.needsReviewFrom(login)),
    ],
    ["away", needed.filter((login) => eligibility.isAway(login))],
    ["silent", stalls.toReplace],
  ];
  const named = new Set<Login>();
  const replacements = leaving.flatMap(([reason, logins]): Round[] => {
    const people = logins.filter((login) => !named.has(login) && named.add(login));
    return people.length > 0 ? [{ trigger, mode: "request", goal: { kind: "replace", people, reason } }] : [];
  });
  const refill = followsFirst && refillGoal(input, config.mode);
  const reminders = stalls.reminders.map((goal): Round => ({ trigger, mode: "request", goal }));
  return {
    rounds: [
      ...replacements,
      ...firstRound,
      ...(refill ? [{ trigger, mode: config.mode, goal: refill }] : []),
      ...reminders,
    ],
    reliesOn: needed.filter((login) => !named.has(login)),
    recheckAt: stalls.recheckAt,
  };
}

function placesFor(
  { pull, config, people, decisions, now }: PlanInput,
  mode: Round["mode"],
  goal: Goal,
): { reviewerSet: ReviewerSet; eligibility: Eligibility } {
  const { directory, away, codeowners } = people;
  const situation = { at: now, goal, pull, directory, away, reviewers: reviewerState(pull, decisions, { mode, goal }) };
  const resolver = new NameResolver(config, directory);
  const eligibility = new Eligibility(config, situation, resolver);
  return { eligibility, reviewerSet: new ReviewerSet({ config, situation, resolver, codeowners, eligibility }) };
}

/** For a group that has nobody, and for places that were left open or no longer are. */
function refillGoal(input: PlanInput, mode: Round["mode"]): Goal | undefined {
  const { vacancies } = unfilledIn(input.decisions);
  const goal: Goal = { kind: "refill", places: vacancies.reduce((sum, { places = 0 }) => sum + places, 0) };
  const { reviewerSet } = placesFor(input, mode, goal);
  const isShort = reviewerSet.groups.some((group) => group.required && reviewerSet.isShort(group));
  return isShort || vacancies.length > 0 || reviewerSet.teamsToRequest.length > 0 ? goal : undefined;
}

/** Those who stepped down and have not been replaced: by removing their own request, or by a command that found nobody. */
function decliners({ pull, decisions, people }: PlanInput, reviewerSet: ReviewerSet): Login[] {
  const { replaced, earlierPicks } = reviewerState(pull, decisions);
  const firstAt = decisions.find(({ trigger }) => trigger === AUTOMATIC)?.madeAt ?? Infinity;
  const latest = new Map(pull.requests.map((request) => [request.reviewer, request]));
  const steppedDown = [...latest.values()].filter(({ reviewer, removedBy, removedAt }) => {
    if (
      removedBy !== reviewer ||
      !isPersonIn(pull, reviewer) ||
      replaced?.includes(reviewer) ||
      reviewerSet.has(reviewer)
    )
      return false;
    if (earlierPicks?.some(({ login }) => login === reviewer)) return true;
    // Someone whom a person chose leaves a place only if the first round had counted on them.
    const isKnown = people.directory.access?.has(reviewer) ?? true;
    return (
      isKnown &&
      removedAt! >= firstAt &&
      reviewerSet.needsReviewFrom(reviewer) &&
      !reviewerSet.isCoveredWithout(reviewer)
    );
  });
  const stayed = unfilledIn(decisions).replacements.filter(
    ({ login, reason, madeAt }) =>
      reason === "declined" && pull.requested.includes(login) && latest.get(login)!.at <= madeAt,
  );
  return [...steppedDown.map(({ reviewer }) => reviewer), ...stayed.map(({ login }) => login)];
}

/** GitHub may drop the request of someone who loses access, and leave no trace of doing so. */
function unansweredPicks({ pull, decisions }: PlanInput): Login[] {
  const { removed, replaced, earlierPicks = [] } = reviewerState(pull, decisions);
  const vanished = removed.filter(
    (login) => !pull.removed.includes(login) && earlierPicks.some((pick) => pick.login === login),
  );
  return [...standingPicks(pull, decisions), ...vanished].filter((login) => !replaced?.includes(login));
}
