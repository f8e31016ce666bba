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
  // Otherwise a bot's backlog could use up the day's extra requests, and its new pull requests take every free turn.
  const isOwed = !isByBot && requirements.some(({ vacancy }) => vacancy?.exclusions.includes("at-limit"));
  const isExtra = search?.mode === "request" && !isPrompt && !isUrgent && !isOwed;
  return [
    ...BEFORE_SEARCH.flatMap(actionsFor),
    ...(search ? [{ mode: search.mode, goal: { kind: search.kind, ...(isExtra && { isExtra }) } }] : []),
    ...AFTER_SEARCH.flatMap(actionsFor),
  ];
}

/** Later than any pull request's time, so that each class of priority comes wholly before the next. */
const PRIORITY_CLASS = 1e14;

/** The lowest gets reviewers first when not all can: urgent pull requests, then people's, then bots', newest first. */
export function priorityOf({ isUrgent, isByBot, readyAt }: ReviewState): number {
  return (isUrgent ? 0 : isByBot ? 2 : 1) * PRIORITY_CLASS - readyAt;
}
