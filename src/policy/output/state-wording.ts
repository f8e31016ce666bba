// A review state in words: whose turn it is, why, and what happens next. The waiting lists, a person's queue, a pull
// request's page and the API all use them.

import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { isMet } from "../review-state/review-state.js";
import type { LeftAlone, Reviewer, ReviewState, Step } from "../review-state/types.js";
import type { Audience } from "./audience.js";
import { adviceOn, describeUnmet } from "./follow-up-wording.js";
import { redactExclusion, redactUnmet } from "./redact.js";
import { describeSkip, PLAIN } from "./wording.js";

export interface WaitInWords {
  /** The logins and team slugs whose turn it is. It is empty if it is the author's turn, or nobody's. */
  waitsFor: string[];
  /** Whole sentences. */
  why: string[];
  /** Whole sentences. */
  next: string[];
}

type FormatTime = (time: Time) => string;

const LEFT_ALONE: Record<Exclude<LeftAlone["kind"], "skipped">, string> = {
  closed: "It is closed.",
  "merge-queue": "It is in the merge queue.",
  "broken-config": "The bot asks nobody while the config is broken.",
  "before-installation": "It was opened before the bot was installed, so the bot leaves it alone.",
  abandoned: "Nobody has touched it for two months, so the bot leaves it alone.",
  dormant: "It was already idle when the bot was upgraded, so the bot leaves it alone until somebody touches it.",
  "other-mode": "The bot only recorded or suggested its picks here, and asks nobody.",
};

export function describeLeftAlone(leftAlone: LeftAlone, { seesConfig }: Audience): string {
  if (leftAlone.kind !== "skipped") return LEFT_ALONE[leftAlone.kind];
  const { skip } = leftAlone;
  return seesConfig || skip.kind === "draft" ? `It is skipped because ${describeSkip(skip)}.` : "The config skips it.";
}

/**
 * Describes what a pull request is waiting for, as far as the audience may know. With `only`, it covers one reviewer.
 */
export function describeWait(
  state: ReviewState,
  audience: Audience,
  formatTime: FormatTime,
  only?: Login,
): WaitInWords {
  const { leftAlone, turn, requirements, awaitedTeams, search } = state;
  const seesAbsences = redactExclusion("away", audience) === "away";
  const isShown = ({ login, isAwaited, status, verdict }: Reviewer): boolean =>
    only === undefined
      ? isAwaited || verdict === "changes_requested" || (turn === "unassigned" && status !== "approved")
      : login === only;
  const shown = state.reviewers.filter(isShown);
  const short = only === undefined ? requirements.flatMap(({ vacancy }) => vacancy ?? []) : [];
  const vacancies = short
    .filter(({ isMinor }) => !isMinor || turn === "unassigned")
    .map((each) => redactUnmet(each, audience));
  const full = vacancies.filter(({ isFull }) => isFull).length;

  const why = [
    ...shown.map((reviewer) => describeReviewer(reviewer, state, seesAbsences && formatTime)),
    ...(only === undefined ? awaitedTeams.map((slug) => `The team ${slug} is requested.`) : []),
    ...vacancies.filter(({ isFull }) => !isFull).map((vacancy) => describeUnmet(vacancy, PLAIN)),
    ...(full > 0 ? [`${full} more of its requirements will get a reviewer as approvals arrive.`] : []),
  ];
  if (leftAlone) why.push(describeLeftAlone(leftAlone, audience));
  else if (turn === "nobody") why.push("It has its approvals.");
  if (turn === "unassigned" && why.length === Number(leftAlone !== undefined)) {
    const { approvalsNeeded, approvedBy } = requirements.find((requirement) => !isMet(requirement))!;
    why.unshift(`It has ${approvedBy.length} of ${approvalsNeeded} approvals, and nobody is asked for more.`);
  }

  const steps = shown.flatMap(({ login, steps: [step] }) =>
    step ? describeStep(login, step, seesAbsences && formatTime) : [],
  );
  const isUntried = search?.kind === "fill" || requirements.some(({ isShort, vacancy }) => isShort && !vacancy);
  const isSearching = search?.mode === "request" && isUntried && only === undefined;
  const next = [...steps, ...(isSearching ? ["The bot is about to ask someone."] : [])];
  const able = shown.filter(({ isAwaited, obstacle }) => isAwaited && !obstacle).map(({ login }) => login);
  return {
    waitsFor: turn === "reviewers" ? [...able, ...(only === undefined ? awaitedTeams : [])] : [],
    why: [...new Set(why)],
    next: next.length > 0 ? next : [nextForPeople(state, shown, (!leftAlone && adviceOn(vacancies)) || undefined)],
  };
}

function nextForPeople(
  { turn, reviewers }: ReviewState,
  shown: readonly Reviewer[],
  advice: string | undefined,
): string {
  if (turn === "nobody") return "It needs no more review.";
  if (turn === "unassigned") return advice ?? "The author requests a reviewer, or comments /reviewgraph request.";
  if (turn === "author") {
    const isStuck = reviewers.every(({ status }) => status !== "changes-requested");
    const isBlocked = isStuck && reviewers.some(({ verdict }) => verdict === "changes_requested");
    if (isBlocked) return "Someone with write access dismisses the change request.";
    return isStuck ? "The author marks it ready." : "The author pushes, or requests a review again.";
  }
  const isUnrequested = shown.some(({ isAwaited, status }) => isAwaited && status !== "requested");
  return isUnrequested ? "They review, or the author requests them again." : "They review.";
}

/**
 * Returns sentences on one reviewer. Pass false for `formatTime` if the reader may not know who is away or has left.
 */
function describeReviewer(reviewer: Reviewer, { turn }: ReviewState, formatTime: FormatTime | false): string {
  const { login, status, chosenBy, verdict, obstacle, awayUntil, isAwaited } = reviewer;
  const stands = verdict === "changes_requested" ? ", and their change request still blocks the merge" : "";
  const statuses: Record<Reviewer["status"], string> = {
    requested: isAwaited
      ? `was requested${chosenBy === "bot" ? " by the bot" : ""}, and has not reviewed since`
      : `is requested, but ${turn === "author" ? "it is the author's turn" : "their review is not needed"}`,
    commented: "has commented, but given no verdict",
    "changes-requested": "requested changes",
    addressed: "requested changes, and the author has pushed since",
    dismissed: "approved, but the approval no longer stands",
    approved: "approved",
    declined: `declined${stands}`,
    removed: `was removed by hand, so the bot asks nobody instead${stands}`,
    replaced: `was taken off by the bot${stands}`,
    withdrawn: `is no longer asked${stands}`,
  };
  const sentence = `${login} ${statuses[status]}.`;
  if (!formatTime) return obstacle ? `${sentence} They are not available.` : sentence;
  if (obstacle === "no-access") return `${sentence} They have left, or lost access.`;
  if (awayUntil === undefined || !isAwaited) return sentence;
  return `${sentence} They are away${awayUntil === null ? "" : ` until ${formatTime(awayUntil)}`}.`;
}

/**
 * Returns a sentence on one step. Without `formatTime` it gives no time, which would reveal working hours and absences.
 */
function describeStep(login: Login, step: Step, formatTime: FormatTime | false): string {
  const when = formatTime && step.at > 0 ? ` on ${formatTime(step.at)}` : "";
  switch (step.kind) {
    case "request-again":
      return `The bot requests ${login} again${when}.`;
    case "remind":
      return `The bot reminds ${login}${when}.`;
    case "replace":
      return `The bot asks someone else in place of ${login}${when || ", as soon as someone can be asked"}.`;
    default:
      return `The bot tells the author${when}.`;
  }
}
