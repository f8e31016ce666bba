// This folder is about an organisation's GitHub teams. This file finds them and what waits for each, for both the pages
// and the API.

import type { TeamTimes } from "../../../bot/caches/team-times.js";
import type { Services } from "../../../bot/services.js";
import { nameKey } from "../../../history/people.js";
import { DAY } from "../../../history/time.js";
import { dateAt } from "../../../policy/calendar.js";
import { slugOf } from "../../../policy/name-resolver.js";
import { isMet } from "../../../policy/review-state/review-state.js";
import type { Team } from "../../../policy/types.js";
import type { Owner } from "../../auth/viewers.js";
import { partOf, type WaitingPull } from "../open-work.js";

export interface TeamSummary {
  team: Team;
  /** The pull requests that wait for its review now. */
  waiting: WaitingPull[];
  /** Its times to review. They are missing if the team had no request in the last 90 days. */
  times?: TeamTimes;
}

export const COMPARED_DAYS: number = 90;

/** Returns the teams that every member can see on GitHub, in order of slug. Secret teams are left out. */
export async function readTeams({ directories }: Services, owner: Owner): Promise<Team[]> {
  const { teams } = await directories.of(owner.repositories[0]!);
  return teams.filter(({ secret }) => !secret).sort((first, second) => first.slug.localeCompare(second.slug));
}

/** Returns the team called `name` ("payments" or "acme/payments"), or undefined if it is unknown or secret. */
export async function findTeam(services: Services, owner: Owner, name: string): Promise<Team | undefined> {
  return (await readTeams(services, owner)).find(({ slug }) => slugOf(slug) === slugOf(nameKey(name)));
}

/**
 * Returns each team's pull requests, in the order of `waiting`. A pull request is a team's if it waits for the team or
 * for a member. It is also the team's if it needs an approval that the team could give, and nobody is asked for that.
 */
export function groupByTeam(teams: readonly Team[], waiting: readonly WaitingPull[]): Map<Team, WaitingPull[]> {
  const bySlug = new Map(teams.map((team) => [slugOf(team.slug), team]));
  const byMember = new Map<string, Team[]>();
  for (const team of teams) {
    for (const key of team.members.map(nameKey)) byMember.set(key, [...(byMember.get(key) ?? []), team]);
  }
  const groups = new Map(teams.map((team) => [team, [] as WaitingPull[]]));
  for (const pull of waiting) {
    const { reviewers, requirements, awaitedTeams } = pull.state;
    const awaited = reviewers.filter(({ isAwaited }) => isAwaited).map(({ login }) => login);
    const lacking = requirements.filter((each) => !isMet(each) && !each.reviewers.some((one) => awaited.includes(one)));
    const slugs = [...awaitedTeams, ...lacking.flatMap((each) => each.teams)];
    const own = new Set([
      ...slugs.flatMap((slug) => bySlug.get(slugOf(slug)) ?? []),
      ...awaited.flatMap((login) => byMember.get(nameKey(login)) ?? []),
    ]);
    for (const team of own) groups.get(team)!.push(pull);
  }
  return groups;
}

/** Returns these teams, the slowest to give a first review first. Those without a time follow, the busiest first. */
export async function compareTeams(
  services: Services,
  owner: Owner,
  teams: readonly Team[],
  waiting: readonly WaitingPull[],
): Promise<TeamSummary[]> {
  if (teams.length === 0) return [];
  const now = services.clock();
  const times = await services.teamTimes.of(owner.repositories, teams, [dateAt(now) - COMPARED_DAYS * DAY]);
  const bySlug = new Map(times.map((each) => [each.slug, each]));
  const groups = groupByTeam(
    teams,
    waiting.filter((pull) => partOf(pull, now) === "reviewer"),
  );
  return teams
    .map((team) => ({ team, waiting: groups.get(team)!, times: bySlug.get(nameKey(team.slug)) }))
    .sort(
      (first, second) => slowness(second) - slowness(first) || (second.times?.pulls ?? 0) - (first.times?.pulls ?? 0),
    );
}

function slowness({ times }: TeamSummary): number {
  const time = times?.firstReview;
  return time === "unanswered" ? Number.MAX_VALUE : typeof time === "number" ? time : -1;
}
