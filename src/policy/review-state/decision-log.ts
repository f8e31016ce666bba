// What the bot remembers of a pull request: its decisions, and what follows from them.

import { isDeepStrictEqual } from "node:util";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Considered, Decision, Goal, Reminder, Replacement, ReviewerPick, UnmetRequirement } from "../types.js";

/** The trigger of a pull request's first decision. */
export const AUTOMATIC: string = "automatic";

/** The first three are the config's modes. `answer` is a ranking that was only shown, in reply to a command. */
export type DecisionMode = "request" | "suggest" | "shadow" | "answer";

/** Something that the bot is to do on a pull request. Doing it makes a decision. */
export interface Action {
  /**
   * The action's key: `automatic`, `follow-up:N` or `command:…`. It is unique on its pull request, and the same on a
   * retry.
   */
  trigger: string;
  mode: DecisionMode;
  goal: Goal;
}

export interface DecisionRecord extends Action {
  madeAt: Time;
  decision: Decision;
}

export interface LoggedDecision extends DecisionRecord {
  id: number;
  /**
   * The decision. If the log keeps GitHub's ids, each person has theirs, so that they can be followed through a rename.
   */
  decision: Omit<Decision, "candidates" | "picks" | "replacements"> & {
    candidates: (Considered & { id?: number })[];
    picks: (ReviewerPick & { id?: number })[];
    replacements?: (Replacement & { id?: number })[];
  };
  /** Whether everything that it calls for has been done on GitHub. */
  completed: boolean;
}

/** Returns the decisions with each renamed person under their present login. */
export function withPresentLogins(
  decisions: readonly LoggedDecision[],
  pull: Pick<PullSnapshot, "accounts">,
): LoggedDecision[] {
  const loginById = new Map(pull.accounts.map(({ id, login }) => [id, login]));
  const respell = <Person extends { id?: number; login: Login }>(person: Person): Person => ({
    ...person,
    login: loginById.get(person.id ?? 0) ?? person.login,
  });
  const everyone = decisions.flatMap(({ decision }) => [...decision.candidates, ...(decision.replacements ?? [])]);
  const renamed = everyone.filter((person) => respell(person).login !== person.login);
  const presentLogins = new Map(renamed.map((person) => [person.login, respell(person).login]));
  const present = (login: Login): Login => presentLogins.get(login) ?? login;
  return decisions.map(({ goal, decision, ...logged }) => ({
    ...logged,
    goal: "people" in goal ? { ...goal, people: goal.people.map(present) } : goal,
    decision: {
      ...decision,
      candidates: decision.candidates.map(respell),
      picks: decision.picks.map(respell),
      replacements: decision.replacements?.map((replacement) => ({
        ...replacement,
        login: present(replacement.login),
        substitutes: replacement.substitutes.map(present),
      })),
    },
  }));
}

export function emptyDecision(ranker: Decision["ranker"] = "blend"): Decision {
  return { ranker, candidates: [], picks: [], teamPicks: [], assignees: [], warnings: [], filesPartial: false };
}

/** Whether the goal is a comment that mentions someone. Its decision picks nobody. */
export function isReminder(goal: Goal): goal is Goal & Reminder {
  return goal.kind === "remind" || goal.kind === "escalate" || goal.kind === "blocked" || goal.kind === "nobody-left";
}

/** Whether a decision with this goal ranks people, and so has candidates to show. */
export function ranksPeople(goal: Goal): boolean {
  return !isReminder(goal) && goal.kind !== "request-again";
}

export function pickCount(decision: Decision | undefined): number {
  return decision ? decision.picks.length + decision.teamPicks.length : 0;
}

/** Returns the people whom a decision takes off the pull request, with a substitute or because none is needed. */
export function replacedIn({ replacements = [] }: Decision): Login[] {
  return replacements.filter(({ vacancy, stays }) => !vacancy && !stays).map(({ login }) => login);
}

export type PastReplacement = Replacement & { madeAt: Time };

/** Returns the latest attempt to replace each person. A reroll that found nobody changed nothing, and is left out. */
export function replacementsIn(decisions: readonly DecisionRecord[]): PastReplacement[] {
  const all = decisions.flatMap(({ decision, madeAt }) =>
    (decision.replacements ?? []).map((replacement) => ({ ...replacement, madeAt })),
  );
  const attempts = all.filter(({ reason, vacancy }) => reason !== "reroll" || !vacancy);
  return [...new Map(attempts.map((replacement) => [replacement.login, replacement])).values()];
}

/** Returns the requirements that were short after the last decision that went through all of them. */
export function unmetRequirementsIn(decisions: readonly DecisionRecord[]): UnmetRequirement[] {
  return decisions.findLast(({ mode, decision }) => mode !== "answer" && decision.vacancies)?.decision.vacancies ?? [];
}

/** Whether a later decision did or found anything that the earlier ones do not already say. */
export function isNews(record: DecisionRecord, earlier: readonly DecisionRecord[]): boolean {
  const outline = (decisions: readonly DecisionRecord[]): unknown => [
    unmetRequirementsIn(decisions).map(({ basis, places, isMinor = false, isFull = false }) => [
      basis,
      places,
      isMinor,
      isFull,
    ]),
    replacementsIn(decisions).map(({ login, reason, stays = false, vacancy }) => [login, reason, stays, !vacancy]),
  ];
  const { decision } = record;
  const isSettled = decision.replacements?.some(({ vacancy }) => !vacancy) ?? false;
  return isSettled || pickCount(decision) > 0 || !isDeepStrictEqual(outline(earlier), outline([...earlier, record]));
}

/** Returns the people whom the bot has requested and not replaced since. */
export function standingPicks(decisions: readonly DecisionRecord[]): ReviewerPick[] {
  const picks = new Map<Login, ReviewerPick>();
  for (const { mode, decision } of decisions) {
    if (mode !== "request") continue;
    for (const { login, vacancy } of decision.replacements ?? []) if (!vacancy) picks.delete(login);
    for (const pick of decision.picks) picks.set(pick.login, pick);
  }
  return [...picks.values()];
}
