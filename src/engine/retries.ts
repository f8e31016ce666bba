import type { Reviewers } from "../github/review-requests.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Decision, Goal } from "../policy/types.js";

const CANDIDATES_RECORDED = 30;

/** The decision with only those picks that took effect. */
export function keepOnly(decision: Decision, landed: Reviewers): Decision {
  return {
    ...decision,
    picks: decision.picks.filter(({ login }) => landed.people.includes(login)),
    teamPicks: decision.teamPicks.filter((slug) => landed.teams.includes(slug)),
  };
}

/** Everyone whom automation has ever requested here, even if they have since reviewed or been removed. */
export function landedOn(pull: PullSnapshot): Reviewers {
  return {
    people: pull.requests.filter((request) => request.automatic).map((request) => request.reviewer),
    teams: [...pull.requestedTeams, ...pull.removedTeams],
  };
}

export function pickCount(decision: Decision | undefined): number {
  return decision ? decision.picks.length + decision.teamPicks.length : 0;
}

/** Those for whom a decision found a substitute. */
export function replacedBy({ goal, decision }: { goal: Goal; decision: Decision }): Login[] {
  return goal.kind === "replace" ? goal.people.slice(0, decision.picks.length) : [];
}

/** What is left of a goal after the picks that are `kept`; undefined if nothing is. */
export function remainingGoal(goal: Goal, kept: Decision | undefined): Goal | undefined {
  const done = kept?.picks.length ?? 0;
  if (goal.kind === "fill" || done === 0) return goal;
  if (goal.kind === "replace")
    return done < goal.people.length ? { ...goal, people: goal.people.slice(done) } : undefined;
  const count = goal.count ?? (goal.team === undefined ? undefined : 1);
  if (count === undefined) return goal;
  return done < count ? { ...goal, count: count - done } : undefined;
}

/** One record for a round that took several tries: earlier picks stay as they were explained then. */
export function mergeTries(kept: Decision | undefined, latest: Decision): Decision {
  const picks = [...(kept?.picks ?? []), ...latest.picks];
  const earlier = new Set(kept?.picks.map(({ login }) => login));
  const picked = new Set(picks.map(({ login }) => login));
  const candidates = [
    ...(kept?.candidates.filter(({ login }) => earlier.has(login)) ?? []),
    ...latest.candidates.filter(({ login }) => !earlier.has(login)),
  ].sort((first, second) => second.score - first.score);
  return {
    ...latest,
    picks,
    teamPicks: [...(kept?.teamPicks ?? []), ...latest.teamPicks],
    assignees: [...new Set([...(kept?.assignees.filter((login) => earlier.has(login)) ?? []), ...latest.assignees])],
    candidates: candidates.filter(({ login }, rank) => rank < CANDIDATES_RECORDED || picked.has(login)),
  };
}
