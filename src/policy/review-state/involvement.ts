// Who is involved in a pull request, and whether each of them can still answer. It adds the bot's own decisions and
// today's access and absences to the turns that the timeline shows.

import { isPerson } from "../../history/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Activity, Login, PullRequest } from "../../history/types.js";
import { coAuthorsOf, isAgent } from "../authors.js";
import { isUrgent } from "../conditions.js";
import type { Config } from "../config/schema.js";
import { Eligibility } from "../eligibility.js";
import type { PeopleFacts } from "../facts.js";
import { NameResolver } from "../name-resolver.js";
import { ownerNamed } from "../repository-context.js";
import { type OwnerLines, ownerLinesOf } from "../requirements.js";
import { coversEveryRequirement } from "../reviewer-set.js";
import {
  anyPushesAfter,
  isReviewersTurn,
  lastVerdictAt,
  lastWorkOn,
  type Turn,
  type TurnStatus,
  turnsOn,
} from "../turns.js";
import type { Involvement, Situation } from "../types.js";
import {
  type DecisionMode,
  type DecisionRecord,
  type PastReplacement,
  replacementsIn,
  standingPicks,
} from "./decision-log.js";

/**
 * The bot does not replace someone who is away for at most this many more of their working days, unless the pull request
 * is urgent.
 */
export const SHORT_ABSENCE_DAYS: number = 2;

export interface InvolvementInput {
  pull: PullSnapshot;
  config: Config;
  people: Omit<PeopleFacts, "codeowners">;
  /** Missing if CODEOWNERS has not been read. */
  ownerLines?: OwnerLines;
  /** The bot's completed decisions on this pull request, oldest first. */
  decisions: readonly DecisionRecord[];
  now: Time;
}

/** Someone who was asked to review this pull request, or has reviewed it. */
export interface InvolvedPerson extends Omit<Turn, "status"> {
  /**
   * `replaced` means that the bot took them off. `withdrawn` means that a person asked them and thought better of it
   * before the bot's first decision.
   */
  status: TurnStatus | "replaced" | "withdrawn";
  /** `somebody` is a person, GitHub or another bot. `nobody` is for someone who reviewed unasked. */
  chosenBy: "bot" | "somebody" | "nobody";
  /** Why they cannot answer, though it is their turn. */
  obstacle?: "away" | "no-access";
}

export interface InvolvedPeople {
  participants: InvolvedPerson[];
  /** The same people, in the form that picking takes. */
  reviewers: Involvement;
  /** Whether the pull request is a draft, or has a change request that its author has not answered. */
  isAuthorsTurn: boolean;
  resolver: NameResolver;
  eligibility: Eligibility;
}

/**
 * Returns who is involved, for a decision in this mode. In `suggest` mode the people who were suggested count as
 * requested, or the bot would suggest others each time.
 */
export function involvementIn(input: LiveInput, mode?: DecisionMode): Involvement {
  const { reviewers } = involvedPeopleIn(withOwnerLines(input));
  return mode === "suggest" ? withSuggestions(reviewers, input.decisions) : reviewers;
}

/** The input of a caller that has the CODEOWNERS file. A stored state has only the lines that matter. */
type LiveInput = Omit<InvolvementInput, "ownerLines"> & { people: PeopleFacts };

export function withOwnerLines(input: LiveInput): InvolvementInput {
  return { ...input, ownerLines: ownerLinesOf(input.people.codeowners, input.pull.files) };
}

export function withSuggestions(reviewers: Involvement, decisions: readonly DecisionRecord[]): Involvement {
  const suggested = decisions.filter(({ mode }) => mode === "suggest").map(({ decision }) => decision);
  return {
    ...reviewers,
    requested: [...reviewers.requested, ...suggested.flatMap(({ picks }) => picks.map(({ login }) => login))],
    requestedTeams: [...reviewers.requestedTeams, ...suggested.flatMap(({ teamPicks }) => teamPicks)],
  };
}

/**
 * Returns where everyone stands who was asked or has reviewed, in order of arrival. Bots and the author are left out.
 */
export function involvedPeopleIn(input: InvolvementInput): InvolvedPeople {
  const { pull, config, people, decisions, now } = input;
  const resolver = new NameResolver(config, people.directory);
  const listed = listedOn(input, resolver);
  const standing = { at: now, goal: { kind: "refill" as const }, pull, reviewers: listed, absences: people.absences };
  const eligibility = new Eligibility(config, standing, resolver);
  const participants = turnsOn(pull, config)
    .map((turn) => withDecisions(turn, input, listed))
    .filter(({ login, chosenBy }) => {
      const exclusion = eligibility.standingExclusionOf(login);
      const isOutsider = exclusion && chosenBy === "nobody" && !people.mayRegainAccess?.includes(login);
      return exclusion !== "bot" && exclusion !== "author" && !isOutsider;
    });
  const outdated = people.branchRules?.lastPush ? applyLastPushRule(input, participants) : undefined;

  const isAuthorsTurn = pull.draft || participants.some(({ status }) => status === "changes-requested");
  // While the author has work to do nobody is waiting, and someone who is away may be back in time.
  const isSettling = isAuthorsTurn && decisions.length > 0;
  const bearableAbsence = isUrgent(config, pull) ? 0 : SHORT_ABSENCE_DAYS;
  for (const participant of isSettling ? [] : participants.filter(({ status }) => isReviewersTurn(status))) {
    const { login, chosenBy } = participant;
    const exclusion = people.mayRegainAccess?.includes(login) ? undefined : eligibility.standingExclusionOf(login);
    if (exclusion === "no-access" || (exclusion === "read-only" && chosenBy === "bot"))
      participant.obstacle = "no-access";
    else if (eligibility.absences.workingDaysLeftAway(login, now) > bearableAbsence) participant.obstacle = "away";
  }

  const loginsOf = (test: (participant: InvolvedPerson) => unknown): Login[] =>
    participants.filter(test).map(({ login }) => login);
  // Someone whom the bot took off because their rule stopped applying can be asked again if it applies again.
  const spared = replacementsIn(decisions).filter(({ reason, stays }) => reason === "unneeded" && !stays);
  const isSpared = ({ login, status }: InvolvedPerson): boolean =>
    status === "replaced" && spared.some((replacement) => replacement.login === login);
  // A review also takes someone off GitHub's list of requests, but they are not gone.
  const isGone = ({ login, status }: InvolvedPerson): boolean =>
    !pull.requested.includes(login) && (status === "removed" || !pull.reviews.some(({ by }) => by === login));
  const reviewers: Involvement = {
    ...listed,
    removed: loginsOf((participant) => isGone(participant) && !isSpared(participant)),
    released: loginsOf(({ status, obstacle }) => obstacle || ["declined", "replaced", "withdrawn"].includes(status)),
    chosenByOthers: loginsOf(({ chosenBy }) => chosenBy === "somebody"),
    outdated,
  };
  return { participants, reviewers, isAuthorsTurn, resolver, eligibility };
}

/**
 * Returns the parts of `Involvement` that GitHub and the decisions list directly. The caller adds those that depend on
 * turns.
 */
function listedOn(input: InvolvementInput, resolver: NameResolver): Involvement {
  const { pull, config, people, decisions } = input;
  const gone = pull.teamRequests.filter(({ slug }) => !pull.requestedTeams.includes(slug));
  const requesting = decisions.flatMap(({ mode, decision }) => (mode === "request" ? decision : []));
  const candidates = requesting.flatMap((decision) => decision.candidates);
  return {
    requested: pull.requested,
    requestedTeams: pull.requestedTeams,
    answeredTeams: [...new Set(gone.filter(({ removedAt }) => removedAt === undefined).map(({ slug }) => slug))],
    codeOwnerTeams: pull.codeOwnerRequests.teams,
    removed: [],
    removedTeams: [
      ...pull.removedTeams.filter((slug) => !pull.requestedTeams.includes(slug)),
      ...gone.map(({ slug }) => slug),
    ],
    refused: candidates.filter(({ exclusion }) => exclusion === "refused").map(({ login }) => login),
    earlierPicks: standingPicks(decisions),
    earlierTeamPicks: requesting
      .flatMap(({ teamPicks }) => teamPicks)
      .filter((slug) => pull.teamRequests.findLast((request) => request.slug === slug)?.automatic),
    mayRegainAccess: people.mayRegainAccess,
    assignees: pull.assignees,
    prompter: prompterOf(input, resolver),
    coAuthors: coAuthorsOf(config, pull),
    stackedOn: pull.stackedOn,
  };
}

/** Adds to a turn what only the bot's decisions tell: who chose this reviewer, and whether the bot replaced them. */
function withDecisions(turn: Turn, { pull, decisions }: InvolvementInput, listed: Involvement): InvolvedPerson {
  const { login } = turn;
  const requests = pull.requests.filter(({ reviewer }) => reviewer === login);
  const reviews = pull.reviews.filter(({ by }) => by === login);
  // Asking a reviewer to look again is no new choice of reviewer.
  const answeredAt = reviews.find(({ at }) => at > (requests[0]?.at ?? 0))?.at ?? Infinity;
  const isChosenByHand = requests.some(({ automatic, at }) => !automatic && at < answeredAt);
  const isPick = listed.earlierPicks!.some((pick) => pick.login === login);
  const wasAsked = requests.length > 0 || pull.requested.includes(login);
  const chosenBy = isPick && !isChosenByHand ? "bot" : wasAsked ? "somebody" : "nobody";

  const replacement = replacementsIn(decisions).find((each) => each.login === login);
  const isRequested = turn.status === "requested" && pull.requested.includes(login);
  if (replacement && !isOvertaken(replacement, turn, pull)) {
    const { reason, stays, madeAt: since } = replacement;
    if (reason === "declined" && (stays || !isRequested)) return { ...turn, chosenBy, status: "declined", since };
    if (!stays && !isRequested) return { ...turn, chosenBy, status: "replaced", since };
  }
  const firstDecision = decisions.find(({ mode, goal }) => mode !== "answer" && coversEveryRequirement(goal));
  const isOff = turn.status === "removed" || turn.status === "declined";
  const isEarly = requests.every(({ automatic }) => !automatic) && turn.since < (firstDecision?.madeAt ?? Infinity);
  return { ...turn, chosenBy, status: isOff && isEarly ? "withdrawn" : turn.status };
}

/** Whether the reviewer has approved, or was asked or gave a verdict after the bot set out to replace them. */
function isOvertaken({ reason, madeAt }: PastReplacement, { login, status, since }: Turn, pull: PullSnapshot): boolean {
  const verdictAt = lastVerdictAt(pull, login);
  const requestedAt = pull.requests.findLast(({ reviewer }) => reviewer === login)?.at ?? 0;
  if (status === "approved" || Math.max(verdictAt, requestedAt) > madeAt) return true;
  // Unless they decline, the bot replaces people only during their own turn. So a verdict in the same second came later
  // if it was not their turn again by then.
  const wasTheirTurn = status !== "changes-requested" && !(isReviewersTurn(status) && since > madeAt);
  return madeAt - verdictAt < 1_000 && reason !== "declined" && !wasTheirTurn;
}

/**
 * Applies the branch rule that someone other than who pushed last must approve after that push. If that approval is
 * missing and no review is on its way, the latest approver who is still on the pull request has their turn again.
 * Returns that person, an empty list if there is no such person, or undefined if the approval is not missing.
 */
function applyLastPushRule({ pull, decisions }: InvolvementInput, participants: InvolvedPerson[]): Login[] | undefined {
  const approvals = participants
    .filter(({ login, verdict }) => verdict === "approved" && login !== lastWorkOn(pull)?.by)
    .map((participant) => {
      const review = pull.reviews.findLast(({ by, state }) => by === participant.login && state === "approved")!;
      return { participant, review, push: anyPushesAfter(pull, review)[0] };
    });
  if (approvals.some(({ push }) => !push)) return undefined;
  const isOnItsWay = ({ status, verdict }: InvolvedPerson): boolean =>
    verdict !== "approved" && (status === "changes-requested" || isReviewersTurn(status));
  const hasLeft = ({ by, at }: Activity): boolean =>
    !pull.requested.includes(by) &&
    (pull.requests.some(({ reviewer, removedAt = 0 }) => reviewer === by && removedAt >= at) ||
      replacementsIn(decisions).some(({ login, madeAt }) => login === by && madeAt >= at));
  const [latest] = approvals
    .filter(({ review }) => !hasLeft(review))
    .sort((one, other) => other.review.at - one.review.at);
  if (!latest || participants.some(isOnItsWay)) return [];
  const { participant, push } = latest;
  participant.verdict = undefined;
  if (participant.status === "approved") Object.assign(participant, { status: "dismissed", since: push!.at });
  return [participant.login];
}

/**
 * Returns the pull request with its prompter, if it has one, as its author. Ranking then looks for who usually reviews
 * that person, and not their coding agent.
 */
export function withPrompterAsAuthor({ pull, reviewers }: Pick<Situation, "pull" | "reviewers">): PullRequest {
  return reviewers.prompter ? { ...pull, author: reviewers.prompter } : pull;
}

/**
 * Returns whoever prompted the coding agent that opened this pull request, or undefined if there is none or no sign of
 * who. An agent assigns its prompter, and requests them when it is done. GitHub's requests to code owners bear the
 * agent's name too, so those are the weakest sign. GitHub marks them only while they are open, so CODEOWNERS is read
 * as well. Otherwise an owner would turn into the prompter by reviewing.
 */
function prompterOf(
  { pull, config, people, ownerLines = [] }: InvolvementInput,
  resolver: NameResolver,
): Login | undefined {
  const { author, requests, assignees, codeOwnerRequests } = pull;
  if (!isAgent(config, author)) return undefined;
  const byAgent = requests.filter(({ by }) => by === author).map(({ reviewer }) => reviewer);
  const owners = [
    ...codeOwnerRequests.people,
    ...ownerLines.flat().map((name) => ownerNamed(name, resolver, people.directory)),
  ];
  const isAsked = (login: Login): boolean => requests.some(({ reviewer }) => reviewer === login);
  return (
    byAgent.find((login) => assignees.includes(login)) ??
    byAgent.find((login) => !owners.includes(login)) ??
    assignees.find((login) => isPerson(login) && login !== author && !isAsked(login)) ??
    byAgent[0]
  );
}

/**
 * Returns the pull request as it is after the bot's own change, when `standing` is the whole list of requests. This
 * saves reading it from GitHub again.
 */
export function withRequests(
  pull: PullSnapshot,
  standing: { people: readonly Login[]; teams: readonly string[] },
  at: Time,
): PullSnapshot {
  const event = { by: "reviewgraph[bot]", at, automatic: true };
  const added = standing.people.filter((login) => !pull.requested.includes(login));
  const gone = pull.requested.filter((login) => !standing.people.includes(login));
  const addedTeams = standing.teams.filter((slug) => !pull.requestedTeams.includes(slug));
  const earlier = pull.requests.map((request) =>
    gone.includes(request.reviewer) ? { removedAt: at, removedBy: event.by, ...request } : request,
  );
  return {
    ...pull,
    requested: [...standing.people],
    requestedTeams: [...standing.teams],
    removed: [...pull.removed, ...gone],
    requests: [...earlier, ...added.map((reviewer) => ({ ...event, reviewer }))],
    teamRequests: [...pull.teamRequests, ...addedTeams.map((slug) => ({ ...event, slug }))],
  };
}
