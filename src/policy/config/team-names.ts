import { isTeamName } from "../name-resolver.js";
import type { Config } from "./schema.js";

/** Every login and team in a config, by what its place asks of it. */
export interface Names {
  /** They are to be asked, so they need access to the repository. */
  reviewers: string[];
  /** They are spoken of as possible reviewers. */
  colleagues: string[];
  /** Authors and bots, who need no access. */
  anyone: string[];
}

export function namesIn(config: Config): Names {
  const { pool, fallback, rules, assign, exclude, absences, teams, people, limits, locations, skip, bots } = config;
  const groups = [...rules.map((rule) => rule.reviewers), ...assign.groups.map(({ from }) => from)];
  const settings = [people, limits.people, locations].map(Object.keys);
  return {
    reviewers: [pool, fallback, ...groups].flat(),
    colleagues: [exclude, absences.map(({ who }) => who), ...Object.values(teams), ...settings].flat(),
    anyone: [skip.authors, bots, ...rules.map(({ authors = [] }) => authors)].flat(),
  };
}

/** The GitHub teams that the config takes reviewers from, as written. */
export function reviewingTeams(config: Config): string[] {
  return teamsAmong(namesIn(config).reviewers);
}

/** Every GitHub team in the config, as written. */
export function allTeams(config: Config): string[] {
  return teamsAmong(Object.values(namesIn(config)).flat());
}

function teamsAmong(names: string[]): string[] {
  return [...new Set(names.filter(isTeamName))];
}
