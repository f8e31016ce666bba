// Who should own some files, judged by who has reviewed their changes.
import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Area } from "./areas.js";
import { knowersOf, mostFirst, type PastChange } from "./changes.js";
import type { Survey } from "./survey.js";

/** A change's reviewers, and how much the change counts. */
export interface Vote {
  reviewers: readonly Login[];
  weight: number;
}

export const MOST_OWNERS: number = 3;
const HALF_LIFE = 120 * DAY;
/** A second or third owner is suggested only if they add this share of what the first one reviewed. */
const LEAST_SHARE = 0.2;
/** A gain smaller than this is only floating-point error. */
const ROUNDING = 1e-9;
/** A team fits if half of its members review the files, and together nearly as often as the best three people. */
const TEAM_FIT = { members: 0.5, reviews: 0.9 };

/** Returns how much a change counts at `at`: 1 when it is new, halving every 120 days. */
export function freshness({ pull }: PastChange, at: Time): number {
  return 2 ** ((pull.createdAt - at) / HALF_LIFE);
}

export function totalWeight(votes: readonly Vote[]): number {
  return votes.reduce((sum, { weight }) => sum + weight, 0);
}

/** Returns the total weight of the changes that at least one of these people reviewed. */
export function reviewedBy(people: readonly Login[], votes: readonly Vote[]): number {
  return totalWeight(votes.filter(({ reviewers }) => reviewers.some((login) => people.includes(login))));
}

/**
 * Returns up to three people, best first. Each is the one who reviewed most of what the earlier ones did not, so of two
 * people who always review together, only one is chosen.
 *
 * `worthOf` scales a person's reviews, and 0 leaves them out. After the first person, each must add `leastShare` of
 * what the first reviewed.
 */
export function bestReviewers(votes: readonly Vote[], worthOf: (login: Login) => number, leastShare = 0): Login[] {
  const gains = new Map<Login, { weight: number; votes: Vote[] }>();
  for (const vote of votes) {
    for (const login of vote.reviewers) {
      let gain = gains.get(login);
      if (!gain) {
        gain = { weight: 0, votes: [] };
        gains.set(login, gain);
      }
      gain.weight += vote.weight;
      gain.votes.push(vote);
    }
  }
  const chosen: Login[] = [];
  let least = 0;
  while (chosen.length < MOST_OWNERS) {
    let best: Login | undefined;
    let most = least;
    for (const [login, { weight }] of gains) {
      const gain = weight * worthOf(login);
      if (gain > most) [best, most] = [login, gain];
    }
    if (best === undefined) break;
    for (const { reviewers, weight } of gains.get(best)!.votes) {
      if (reviewers.some((login) => chosen.includes(login))) continue;
      for (const login of reviewers) gains.get(login)!.weight -= weight;
    }
    least ||= Math.max(ROUNDING, leastShare * most);
    chosen.push(best);
  }
  return chosen;
}

/** Returns the smallest team that fits (see `TEAM_FIT`), as `org/slug`, or else the people themselves. */
export function asTeam({ roster }: Survey, people: readonly Login[], votes: readonly Vote[]): string[] {
  const teams = people.length > 1 ? roster.teamsOf(people[0]!) : [];
  if (teams.length === 0) return [...people];
  const reviewers = new Set(votes.flatMap((vote) => vote.reviewers));
  const enough = TEAM_FIT.reviews * reviewedBy(people, votes);
  const team = teams
    .toSorted((first, second) => first.members.length - second.members.length)
    .find(({ members }) => {
      const reviewing = members.filter((login) => reviewers.has(login));
      return (
        reviewing.length >= Math.max(2, TEAM_FIT.members * members.length) && reviewedBy(reviewing, votes) >= enough
      );
    });
  return team ? [roster.nameOf(team)] : [...people];
}

export function votesOf({ facts }: Survey, changes: readonly PastChange[]): Vote[] {
  return changes.map((change) => ({ reviewers: change.reviewers, weight: freshness(change, facts.at) }));
}

/** Returns up to three people who review these changes, best first, other than the `present` owners. */
export function suggestPeople(survey: Survey, votes: readonly Vote[], present?: ReadonlySet<Login>): Login[] {
  const worthOf = (login: Login): number => Number(!present?.has(login) && survey.roster.maySuggest(login));
  return bestReviewers(votes, worthOf, LEAST_SHARE);
}

/** Like `suggestPeople`, but returns a team instead if one fits. */
export function suggestOwners(survey: Survey, changes: readonly PastChange[], present?: ReadonlySet<Login>): string[] {
  const votes = votesOf(survey, changes);
  // Only the changes that the present owners missed count. Otherwise a team that is already on the line would fit.
  const missed = votes.filter(({ reviewers }) => !reviewers.some((login) => present?.has(login)));
  return asTeam(survey, suggestPeople(survey, missed, present), missed);
}

/**
 * Finds who could take over some files: whoever knows them best, or else whoever knows the nearest directory above
 * them.
 */
export class Successors {
  private readonly ranked = new Map<readonly PastChange[], Login[]>();

  constructor(private readonly survey: Survey) {}

  /** Returns the one best successor in a list, or an empty list if the repository has nobody else. */
  of(changes: readonly PastChange[], around: Area | undefined, leaving: ReadonlySet<Login>): Login[] {
    if (!this.ranked.has(changes)) {
      const knowers = mostFirst(knowersOf(changes)).map(([login]) => login);
      this.ranked.set(
        changes,
        knowers.filter((login) => this.survey.roster.maySuggest(login)),
      );
    }
    const best = this.ranked.get(changes)!.find((login) => !leaving.has(login));
    if (best !== undefined) return [best];
    return around ? this.of(around.changes, around.parent, leaving) : [];
  }
}
