// A decision takes several tries if GitHub refuses someone, or if it is cut off. Its tries make one record.

import type { Reviewers } from "../github/review-requests.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import { isReminder, type LoggedDecision, pickCount, replacedIn } from "../policy/review-state/decision-log.js";
import { peopleWanted } from "../policy/reviewer-set.js";
import type { Decision, Goal } from "../policy/types.js";

/** A stored decision keeps this many of the best candidates, and anyone else whom it names. */
const CANDIDATES_RECORDED = 30;

/** Returns the decision with only those picks that GitHub took, which are given in `landed`. */
export function keepOnly(decision: Decision, landed: Reviewers): Decision {
  return {
    ...decision,
    picks: decision.picks.filter(({ login }) => landed.people.includes(login)),
    teamPicks: decision.teamPicks.filter((slug) => landed.teams.includes(slug)),
    replacements: decision.replacements?.flatMap((replacement) => {
      const substitutes = replacement.substitutes.filter((login) => landed.people.includes(login));
      return substitutes.length > 0 || replacement.substitutes.length === 0 ? [{ ...replacement, substitutes }] : [];
    }),
  };
}

/** Returns everyone whom automation has requested here, unless the request was removed before `since`. */
export function automaticRequests({ requests, teamRequests }: PullSnapshot, since: Time): Reviewers {
  const made = requests.filter(({ automatic, removedAt = since }) => automatic && removedAt >= since);
  return {
    people: made.map(({ reviewer }) => reviewer),
    teams: teamRequests.filter(({ automatic }) => automatic).map(({ slug }) => slug),
  };
}

/** Whether an action that was cut off may have changed something on GitHub, and so must be finished as it began. */
export function hasBegun({ goal, decision, madeAt }: LoggedDecision, pull: PullSnapshot): boolean {
  if (isReminder(goal)) return true;
  if (goal.kind === "request-again") return goal.people.some((login) => pull.requested.includes(login));
  const isRemoved = replacedIn(decision).some((login) => pull.removed.includes(login));
  return isRemoved || pickCount(keepOnly(decision, automaticRequests(pull, madeAt))) > 0;
}

/** Returns what is left of a goal after the picks that are `kept`, or undefined if nothing is. */
export function remainingGoal(goal: Goal, kept: Decision | undefined): Goal | undefined {
  if (!kept) return goal;
  const done = kept.picks.length;
  switch (goal.kind) {
    case "replace": {
      const people = goal.people.filter((login) => !kept.replacements?.some((settled) => settled.login === login));
      return people.length > 0 ? { ...goal, people } : undefined;
    }
    case "command": {
      const count = peopleWanted(goal);
      if (count === undefined) return goal;
      return done < count ? { ...goal, count: count - done } : undefined;
    }
    default:
      return goal;
  }
}

/**
 * Merges the latest try with the earlier ones into the decision to store. Earlier picks keep the reasons they had then.
 */
export function mergeTries(kept: Decision | undefined, { waitsFor: _, ...latest }: Decision): Decision {
  const picks = [...(kept?.picks ?? []), ...latest.picks];
  const earlier = new Set(kept?.picks.map(({ login }) => login));
  const replacements = latest.replacements && [...(kept?.replacements ?? []), ...latest.replacements];
  const named = new Set(
    [...picks, ...(replacements ?? []), ...(latest.unconstrainedPicks ?? [])].map(({ login }) => login),
  );
  const candidates = [
    ...(kept?.candidates.filter(({ login }) => earlier.has(login)) ?? []),
    ...latest.candidates.filter(({ login }) => !earlier.has(login)),
  ].sort((first, second) => second.score - first.score);
  return {
    ...latest,
    picks,
    replacements,
    teamPicks: [...(kept?.teamPicks ?? []), ...latest.teamPicks],
    assignees: [...new Set([...(kept?.assignees.filter((login) => earlier.has(login)) ?? []), ...latest.assignees])],
    candidates: candidates.filter(({ login }, rank) => rank < CANDIDATES_RECORDED || named.has(login)),
    takesOneReviewer: kept?.takesOneReviewer || latest.takesOneReviewer,
  };
}
