// Turns a review state into the actions that are due now, and says which pull request goes first.

import type { Time } from "../../history/time.js";
import { isOverload } from "../eligibility.js";
import type { Goal, UnmetRequirement } from "../types.js";
import type { Action } from "./decision-log.js";
import { PROMPT_WITHIN } from "./review-state.js";
import type { ReviewState, Step } from "./types.js";

export type NextAction = Omit<Action, "trigger">;

/** A requirement or a reviewer, with why the bot's last attempt for it found nobody, if it did not. */
type Attempt = { vacancy?: UnmetRequirement };

const BEFORE_SEARCH: Step["kind"][] = ["replace"];
const AFTER_SEARCH: Step["kind"][] = ["request-again", "blocked", "nobody-left", "remind", "escalate"];

/** Returns what the bot should do now, most pressing first. Each changes the state, so ask again after doing one. */
export function nextActions(state: ReviewState, now: Time): NextAction[] {
  const { reviewers, requirements, search, isPrompt, isUrgent, isByBot } = state;
  // A request that is made during the author's turn does not count towards `limits`, so whoever came free would get
  // every such pull request at once. Those that wait for a free reviewer therefore wait for their author first.
  const isAuthorsTurn = reviewers.some(({ status }) => status === "changes-requested");
  const isHeldBack = ({ vacancy }: Attempt): boolean =>
    isAuthorsTurn && (vacancy?.exclusions.some(isOverload) ?? false);
  const asExtra = (attempts: readonly Attempt[]): Pick<Goal, "isExtra"> => {
    const exclusions = attempts.flatMap(({ vacancy }) => vacancy?.exclusions ?? []);
    const waitedOnLimits = !isByBot && exclusions.includes("at-limit") && !exclusions.includes("enough-today");
    return isUrgent ? {} : { isExtra: waitedOnLimits ? "unless-limited" : true };
  };
  const actionsFor = (kind: Step["kind"]): NextAction[] => {
    const goals = new Map<string, Goal & { people: string[] }>();
    for (const reviewer of reviewers) {
      if (kind === "replace" && isHeldBack(reviewer)) continue;
      for (const { at, ...step } of reviewer.steps.filter((each) => each.kind === kind && each.at <= now)) {
        const isExtra = kind === "replace" || (kind === "request-again" && now - at >= PROMPT_WITHIN);
        const key = JSON.stringify(step);
        if (!goals.has(key)) goals.set(key, { ...step, people: [], ...(isExtra && asExtra([reviewer])) });
        goals.get(key)!.people.push(reviewer.login);
      }
    }
    return Array.from(goals.values(), (goal) => ({ mode: "request", goal }));
  };
  const short = requirements.filter(({ isShort }) => isShort);
  const isSearchDue = search && !(short.length > 0 && short.every(isHeldBack));
  const isCatchUp = search?.mode === "request" && !isPrompt;
  return [
    ...BEFORE_SEARCH.flatMap(actionsFor),
    ...(isSearchDue ? [{ mode: search.mode, goal: { kind: search.kind, ...(isCatchUp && asExtra(short)) } }] : []),
    ...AFTER_SEARCH.flatMap(actionsFor),
  ];
}

/** Later than any pull request's time, so that each class of priority comes wholly before the next. */
const PRIORITY_CLASS = 1e14;

/**
 * Returns a number to sort by when not all pull requests can get reviewers. The lowest goes first: urgent pull
 * requests, then people's, then bots', and within each the newest.
 */
export function priorityOf({ isUrgent, isByBot, readyAt }: ReviewState): number {
  return (isUrgent ? 0 : isByBot ? 2 : 1) * PRIORITY_CLASS - readyAt;
}
