// Turns a review state into the actions that are due now, and says which pull request goes first.

import type { Time } from "../../history/time.js";
import type { Goal } from "../types.js";
import type { Action } from "./decision-log.js";
import { PROMPT_WITHIN } from "./review-state.js";
import type { ReviewState, Step } from "./types.js";

export type NextAction = Omit<Action, "trigger">;

const BEFORE_SEARCH: Step["kind"][] = ["replace"];
const AFTER_SEARCH: Step["kind"][] = ["request-again", "blocked", "nobody-left", "remind", "escalate"];

/** Returns what the bot should do now, most pressing first. Each changes the state, so ask again after doing one. */
export function nextActions(state: ReviewState, now: Time): NextAction[] {
  const { reviewers, requirements, search, isPrompt, isUrgent, isByBot } = state;
  const due = reviewers.flatMap(({ login, steps }) =>
    steps.filter(({ at }) => at <= now).map((step) => ({ login, ...step })),
  );
  const actionsFor = (kind: Step["kind"]): NextAction[] => {
    const goals = new Map<string, Goal & { people: string[] }>();
    for (const { login, at, ...step } of due.filter((each) => each.kind === kind)) {
      const isExtra = kind === "replace" || (kind === "request-again" && now - at >= PROMPT_WITHIN);
      const key = JSON.stringify(step);
      if (!goals.has(key)) goals.set(key, { ...step, people: [], ...(isExtra && !isUrgent && { isExtra }) });
      goals.get(key)!.people.push(login);
    }
    return Array.from(goals.values(), (goal) => ({ mode: "request", goal }));
  };
  // A person's pull request that waited on `limits` is no extra request. Otherwise a bot's backlog could use up the
  // day's extra requests, and its new pull requests would then take every reviewer who comes free.
  const waitedOnLimits = !isByBot && requirements.some(({ vacancy }) => vacancy?.exclusions.includes("at-limit"));
  const isExtra = search?.mode === "request" && !isPrompt && !isUrgent && !waitedOnLimits;
  return [
    ...BEFORE_SEARCH.flatMap(actionsFor),
    ...(search ? [{ mode: search.mode, goal: { kind: search.kind, ...(isExtra && { isExtra }) } }] : []),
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
