// What the bot remembers of a pull request: one decision for each round, and what follows from them.

import { isDeepStrictEqual } from "node:util";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Considered, Decision, Goal, Replacement, ReviewerPick, Vacancy } from "../types.js";

/** The trigger of a pull request's first round. */
export const AUTOMATIC: string = "automatic";

/** `answer` is a ranking shown in reply to a command. */
export type DecisionMode = "request" | "suggest" | "shadow" | "answer";

/** One go at changing a pull request's reviewers. */
export interface Round {
  /** Unique on its pull request, and the same on a retry: `automatic`, `follow-up:N` or `command:…`. */
  trigger: string;
  mode: DecisionMode;
  goal: Goal;
}

export interface DecisionRecord extends Round {
  madeAt: Time;
  decision: Decision;
}

export interface LoggedDecision extends DecisionRecord {
  id: number;
  /** People have GitHub's id where the log keeps it, by which they are followed through a rename. */
  decision: Omit<Decision, "candidates" | "picks" | "replacements"> & {
    candidates: (Considered & { id?: number })[];
    picks: (ReviewerPick & { id?: number })[];
    replacements?: (Replacement & { id?: number })[];
  };
  /** Whether everything that it calls for has been done on GitHub. */
  completed: boolean;
}

/** The decisions with their people under the logins that they have now. */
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

/** Such a round picks nobody, and has a comment of its own. */
export function isReminder(goal: Goal): goal is Extract<Goal, { kind: "remind" | "escalate" }> {
  return goal.kind === "remind" || goal.kind === "escalate";
}

export function pickCount(decision: Decision | undefined): number {
  return decision ? decision.picks.length + decision.teamPicks.length : 0;
}

/** Those whom a decision takes off the pull request, with a substitute or because none is needed. */
export function replacedIn({ replacements = [] }: Decision): Login[] {
  return replacements.filter(({ vacancy }) => !vacancy).map(({ login }) => login);
}

export interface Unfilled {
  vacancies: Vacancy[];
  /** Those for whom no substitute has been found. */
  replacements: (Replacement & { madeAt: Time })[];
}

/** What the decisions, oldest first, have left open. */
export function unfilledIn(decisions: readonly DecisionRecord[]): Unfilled {
  const rounds = decisions.filter(({ mode }) => mode !== "answer");
  const latest = new Map(
    rounds.flatMap(({ decision, madeAt }) =>
      (decision.replacements ?? []).map((each) => [each.login, { ...each, madeAt }]),
    ),
  );
  return {
    vacancies: rounds.findLast(({ decision }) => decision.vacancies)?.decision.vacancies ?? [],
    replacements: [...latest.values()].filter(({ vacancy }) => vacancy),
  };
}

/** Whether a follow-up did or found anything that the earlier decisions do not already say. */
export function isNews(record: DecisionRecord, earlier: readonly DecisionRecord[]): boolean {
  const outline = ({ vacancies, replacements }: Unfilled): unknown => [
    vacancies.map(({ basis, places, isMinor = false }) => [basis, places, isMinor]),
    replacements.map(({ login, reason, stays = false }) => [login, reason, stays]),
  ];
  const { decision } = record;
  const isSame = isDeepStrictEqual(outline(unfilledIn(earlier)), outline(unfilledIn([...earlier, record])));
  return !isSame || pickCount(decision) + replacedIn(decision).length > 0;
}

/** Those who are requested on the bot's word alone. Anyone whom a person has asked for too is that person's choice. */
export function standingPicks(pull: PullSnapshot, decisions: readonly LoggedDecision[]): Login[] {
  const picks = decisions.filter(({ mode }) => mode === "request").flatMap(({ decision }) => decision.picks);
  return pull.requested.filter(
    (login) =>
      picks.some((pick) => pick.login === login) &&
      pull.requests.every(({ reviewer, automatic }) => automatic || reviewer !== login),
  );
}
