// What the bot will do about each reviewer, and when: request them again, remind them, replace them, or tell the author.
// Each step is taken once for its cause, which the bot's decisions record.

import { isPersonIn } from "../../history/people.js";
import { HOUR, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { isTemporary } from "../eligibility.js";
import type { ReviewerSet } from "../reviewer-set.js";
import { isReviewersTurn, pushesAfter } from "../turns.js";
import type { Goal, ReplacementReason } from "../types.js";
import { type PastReplacement, replacementsIn } from "./decision-log.js";
import type { InvolvedPeople, InvolvedPerson, InvolvementInput } from "./involvement.js";
import type { Reviewer, Step } from "./types.js";

/** The working days of silence after which the dashboard marks a reviewer, unless the config gives a number. */
export const USUAL_PATIENCE: number = 2;
/**
 * A step for silence is dropped once it is this many working days overdue. Otherwise switching reminders on would stir
 * up every request that was given up on long ago.
 */
const OVERDUE_AT_MOST = 5;

interface StepInput extends InvolvementInput, InvolvedPeople {
  reviewerSet: ReviewerSet;
  /** Whether the pull request is closed or in the merge queue. */
  isOver: boolean;
  /** No reviewer's wait began before this. */
  waitsFrom: Time;
  /** When its head commit was pushed. */
  pushedAt: Time;
  /** The reviewers for whom the bot takes steps. */
  scope: "everyone" | "own-picks" | "none";
}

/** Returns each involved person, with whether the pull request waits for them and what the bot will do about them. */
export function followReviewers(input: StepInput): Reviewer[] {
  const { config, decisions, now, scope } = input;
  const { absences } = input.eligibility;
  const patience = config.remindAfterWorkingDays ?? config.replaceAfterWorkingDays ?? USUAL_PATIENCE;
  const replacements = replacementsIn(decisions);
  return input.participants.map((participant) => {
    const { login, chosenBy } = participant;
    const isAwaited = isWaitedFor(participant, input);
    const absence = absences.absenceAt(login, now);
    const replacement = replacements.find((each) => each.login === login);
    const reviewer: Reviewer = { ...participant, isAwaited, steps: [] };
    if (absence) reviewer.awayUntil = absence.to === Infinity ? null : absence.to;
    if (isAwaited) {
      reviewer.since = waitBegan(participant, input);
      const overdueAt = absences.after(login, reviewer.since, patience);
      if (overdueAt < Infinity) reviewer.overdueAt = overdueAt;
    }
    const handOver = handOverReason(reviewer, replacement, input);
    if (replacement?.vacancy && replacement.reason === handOver) reviewer.vacancy = replacement.vacancy;
    // The bot follows someone whom it replaced too, since their change request may still block the merge.
    if (scope === "none" || (scope === "own-picks" && chosenBy !== "bot" && !replacement)) return reviewer;
    reviewer.steps = [
      ...(handOver ? [{ kind: "replace" as const, reason: handOver, at: 0 }] : chase(reviewer, input)),
      ...tellAuthor(reviewer, input),
    ].sort((first, second) => first.at - second.at);
    return reviewer;
  });
}

function isWaitedFor({ login, status, verdict }: InvolvedPerson, input: StepInput): boolean {
  const { pull, isOver, isAuthorsTurn, reviewerSet } = input;
  if (isOver || isAuthorsTurn || !isReviewersTurn(status)) return false;
  // A change request blocks the merge whatever others approve, and a person who asks again wants an answer.
  const request = pull.requests.findLast(({ reviewer }) => reviewer === login);
  const isAskedAgain = status === "requested" && !request?.automatic && pull.reviews.some(({ by }) => by === login);
  return verdict === "changes_requested" || isAskedAgain || reviewerSet.needsReviewFrom(login);
}

/**
 * Returns when the wait for this reviewer began. A comment or commit of theirs shows that they have seen the pull
 * request, and starts the wait afresh.
 */
function waitBegan({ login, since }: InvolvedPerson, { pull, waitsFrom }: StepInput): Time {
  const own = [...pull.reviews, ...pull.comments, ...pull.reviewComments, ...pull.commits].filter(
    ({ by }) => by === login,
  );
  return own.reduce((latest, { at }) => Math.max(latest, at), Math.max(since, waitsFrom));
}

/** Returns why someone else should take over from this person now, apart from silence. */
function handOverReason(
  reviewer: Reviewer,
  earlier: PastReplacement | undefined,
  { pull, decisions, now, reviewerSet, eligibility }: StepInput,
): ReplacementReason | undefined {
  const { login, status, chosenBy, obstacle, isAwaited, since } = reviewer;
  const isWanted = (): boolean => reviewerSet.needsReviewFrom(login) && !reviewerSet.isCoveredWithout(login);
  if (status === "declined") {
    if (earlier?.reason === "declined" && earlier.madeAt >= since) return earlier.vacancy && "declined";
    return chosenBy === "bot" || isWanted() ? "declined" : undefined;
  }
  if (status === "replaced") return earlier?.vacancy && isWanted() ? "no-access" : undefined;
  if (obstacle === "no-access" && isAwaited) return "no-access";
  if (obstacle === "away" && isAwaited) {
    const isKnown = earlier?.stays && earlier.madeAt >= eligibility.absences.absenceAt(login, now)!.from;
    return isKnown && !earlier.vacancy && earlier.reason !== "silent" ? undefined : "away";
  }
  const isUnanswered = status === "requested" && chosenBy === "bot" && !pull.reviews.some(({ by }) => by === login);
  // A label that comes and goes must not ask and unask someone each time.
  const wasSpared = decisions.some(({ decision }) =>
    decision.replacements?.some((each) => each.login === login && each.reason === "unneeded"),
  );
  return isUnanswered && !wasSpared && reviewerSet.isPickedInVain(login) ? "unneeded" : undefined;
}

/** Returns the steps that get an answer from someone who can give one. */
function chase(reviewer: Reviewer, input: StepInput): Step[] {
  if (!reviewer.isAwaited || reviewer.obstacle || input.eligibility.standingExclusionOf(reviewer.login)) return [];
  const requestAgainAt = timeToRequestAgain(reviewer, input);
  return requestAgainAt === undefined ? silenceSteps(reviewer, input) : [{ kind: "request-again", at: requestAgainAt }];
}

/**
 * Returns when to request this reviewer again, or undefined if the bot will not. Each review leads to at most one
 * request, once the author has stopped pushing and the reviewer is not away.
 */
function timeToRequestAgain({ login }: Reviewer, input: StepInput): Time | undefined {
  const { status, since } = input.participants.find((participant) => participant.login === login)!;
  const { pull, config, now, pushedAt, eligibility } = input;
  if (config.requestAgainAfterHours === false || status === "requested" || eligibility.isExcluded(login))
    return undefined;
  // The decision counts too, since GitHub may have refused the request. GitHub's times are in whole seconds.
  const triedAt = lastDone("request-again", login, input) ?? 0;
  const requestedAt = pull.requests.findLast(({ reviewer }) => reviewer === login)?.at ?? 0;
  const askedAt = Math.max(requestedAt, triedAt - (triedAt % 1_000));
  const reviews = pull.reviews.filter(({ by }) => by === login);
  const latestFull = reviews.findLastIndex(({ state, isReply }) => state !== "commented" || isReply === false);
  const unanswered = reviews.slice(Math.max(0, latestFull)).filter(({ at }) => at >= askedAt);
  const isDismissed = status === "dismissed" && since >= askedAt;
  const isDue = unanswered.some((review) => isDismissed || pushesAfter(pull, review, config).length > 0);
  if (!isDue) return undefined;
  const quietAt = Math.max(pushedAt, status === "dismissed" ? since : 0) + config.requestAgainAfterHours * HOUR;
  const at = eligibility.absences.absenceAt(login, Math.max(now, quietAt))?.to ?? quietAt;
  return at < Infinity ? at : undefined;
}

function silenceSteps({ login, since, chosenBy }: Reviewer, input: StepInput): Step[] {
  const { config, decisions, now } = input;
  const { absences } = input.eligibility;
  const { remindAfterWorkingDays: remindAfter, replaceAfterWorkingDays: replaceAfter } = config;
  const after = (days: number | undefined): Time[] => {
    if (days === undefined || absences.after(login, since, days + OVERDUE_AT_MOST) < now) return [];
    const due = absences.after(login, since, days);
    const at = absences.absenceAt(login, Math.max(now, due))?.to ?? due;
    return at < Infinity ? [at] : [];
  };
  const isReminded = (lastDone("remind", login, input) ?? 0) > since;
  const steps: Step[] = after(isReminded ? undefined : remindAfter).map((at) => ({ kind: "remind", at }));
  if (chosenBy !== "bot") return steps;

  const replacements = decisions.flatMap(({ decision }) => decision.replacements ?? []);
  const tookOver = replacements.find(({ substitutes }) => substitutes.includes(login));
  // The bot replaces a silent reviewer only once, or an unwanted pull request would be passed to everyone in turn.
  if (replaceAfter !== undefined && tookOver?.reason !== "silent")
    return [...steps, ...after(replaceAfter).map((at): Step => ({ kind: "replace", reason: "silent", at }))];
  if (!tookOver || decisions.some(({ goal }) => goal.kind === "escalate")) return steps;
  const escalateAfter = replaceAfter ?? (remindAfter && 2 * remindAfter);
  return [...steps, ...after(escalateAfter).map((at): Step => ({ kind: "escalate", at }))];
}

/** Returns a step that mentions the author, but only if the pull request cannot move without them. */
function tellAuthor(reviewer: Reviewer, input: StepInput): Step[] {
  const { pull, config, decisions, reviewers, reviewerSet, isAuthorsTurn } = input;
  const { login, status, verdict, obstacle } = reviewer;
  if (!config.comment || !isPersonIn(pull, reviewers.prompter ?? pull.author)) return [];
  const isOff = status === "replaced" || status === "declined";
  if (verdict === "changes_requested" && (isOff || obstacle) && lastDone("blocked", login, input) === undefined)
    return [{ kind: "blocked", at: 0 }];
  // A public comment's header withholds why people could not be asked, and they may only be away.
  const mayReturn = reviewer.vacancy?.exclusions.some((why) => isTemporary(why) || why === "unavailable") ?? true;
  const isHopeless = isOff && !mayReturn;
  const isDeserted = [...reviewerSet.people].every((key) => reviewerSet.approvers.has(key));
  const wasTold = decisions.some(({ goal }) => goal.kind === "nobody-left");
  return isHopeless && isDeserted && !isAuthorsTurn && !wasTold ? [{ kind: "nobody-left", at: 0 }] : [];
}

/** Returns when the bot last took this kind of step about this person, or undefined if it never has. */
function lastDone(kind: Goal["kind"], login: Login, { decisions }: StepInput): Time | undefined {
  return decisions.findLast(({ goal }) => goal.kind === kind && "people" in goal && goal.people.includes(login))
    ?.madeAt;
}
