import type { PullSnapshot } from "../../history/snapshot.js";
import { DAY, HOUR, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import type { Eligibility } from "../eligibility.js";
import type { PeopleFacts } from "../facts.js";
import { NameResolver } from "../name-resolver.js";
import type { ReviewerSet } from "../reviewer-set.js";
import type { Goal } from "../types.js";
import { workingDaysBetween } from "../working-time.js";
import type { LoggedDecision } from "./decision-log.js";
import { isReminder } from "./decision-log.js";

// Switching an option on must not stir up every request that was given up on long ago.
const OVERDUE_AT_MOST = 5;

interface StallInput {
  pull: PullSnapshot;
  config: Config;
  people: PeopleFacts;
  decisions: readonly LoggedDecision[];
  now: Time;
  resumedAt?: Time;
  reviewerSet: ReviewerSet;
  eligibility: Eligibility;
  /** Those who are requested on the bot's word alone. */
  picks: readonly Login[];
}

export interface Stalls {
  toReplace: Login[];
  reminders: Goal[];
  /** Missing if nobody's silence can call for anything more. */
  recheckAt?: Time;
}

/** What silence calls for now. It counts in each person's own working days, from their latest request. */
export function findStalls(input: StallInput): Stalls {
  const { pull, config, decisions, now, resumedAt = 0, reviewerSet, eligibility, picks } = input;
  const { remindAfterWorkingDays: remindAfter, replaceAfterWorkingDays: replaceAfter } = config;
  const resolver = new NameResolver(config, input.people.directory);
  const replacements = decisions.flatMap(({ decision }) => decision.replacements ?? []);
  const told = decisions.flatMap(({ goal, madeAt }) => (isReminder(goal) ? [{ ...goal, madeAt }] : []));
  const escalateAfter = told.some(({ kind }) => kind === "escalate")
    ? undefined
    : (replaceAfter ?? (remindAfter && 2 * remindAfter));
  const due = { replace: [] as Login[], remind: [] as Login[], escalate: [] as Login[] };
  const rechecks: Time[] = [];

  for (const { login, askedAt } of pull.draft ? [] : silentReviewers(pull)) {
    const isRequestedAgain = pull.reviews.some(({ by }) => by === login);
    if (eligibility.standingExclusionOf(login) || !(isRequestedAgain || reviewerSet.needsReviewFrom(login))) continue;
    // So that the first catch-up after an option is switched on looks at it. Until then, nothing does.
    if (remindAfter === undefined && replaceAfter === undefined) rechecks.push(now);
    const silence = (until: Time): number =>
      workingDaysBetween(Math.max(askedAt, pull.readyAt, resumedAt), until, resolver.settingsOf(login));
    const check = (list: Login[], allowed: number | undefined): void => {
      if (allowed === undefined) return;
      const overdue = silence(now) - allowed;
      if (overdue < 0) rechecks.push(firstHourWhen(now, (time) => silence(time) >= allowed));
      else if (overdue <= OVERDUE_AT_MOST) list.push(login);
    };
    const tookOver = replacements.find(({ substitutes }) => substitutes.includes(login));
    const isPick = picks.includes(login);
    // A place changes hands once for silence, or an unwanted pull request would go round the whole team.
    const isReplaceable = isPick && replaceAfter !== undefined && tookOver?.reason !== "silent";
    if (isReplaceable) check(due.replace, replaceAfter);
    else if (isPick && tookOver) check(due.escalate, escalateAfter);
    const isReminded = told.some(({ people, madeAt }) => people.includes(login) && madeAt > askedAt);
    if (!isReminded && !eligibility.isAway(login)) check(due.remind, remindAfter);
    else if (!isReminded && remindAfter !== undefined) rechecks.push(now + DAY);
  }
  return {
    toReplace: due.replace,
    reminders: (["remind", "escalate"] as const).flatMap((kind) =>
      due[kind].length > 0 ? [{ kind, people: due[kind] }] : [],
    ),
    recheckAt: rechecks.length > 0 ? Math.min(...rechecks) : undefined,
  };
}

/** A review ends the request itself, and a comment or a commit shows that it was seen. */
function silentReviewers({
  requested,
  requests,
  comments,
  commits,
  createdAt,
}: PullSnapshot): { login: Login; askedAt: Time }[] {
  return requested
    .map((login) => ({ login, askedAt: requests.findLast(({ reviewer }) => reviewer === login)?.at ?? createdAt }))
    .filter(({ login, askedAt }) => ![...comments, ...commits].some(({ by, at }) => by === login && at >= askedAt));
}

/** The start of the hour in which `holds` comes true, or a day from now if that is sooner. */
function firstHourWhen(now: Time, holds: (time: Time) => boolean): Time {
  let time = now;
  while (time < now + DAY && !holds(time + HOUR)) time += HOUR;
  return time;
}
