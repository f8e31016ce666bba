import { isApp, isBot } from "../../history/people.js";
import { isTeamName } from "../name-resolver.js";
import type { Config } from "./schema.js";

/** Every login and team that a config names, sorted by whether they need access to the repository. */
export interface Names {
  /** The names in `pool`, `fallback`, `rules` and `assign`. The bot asks them, so they need access. */
  reviewers: string[];
  /** The names in keys such as `exclude`, `absences` and `people`. They should exist, but these keys ask nobody. */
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
    colleagues: [exclude, absences.flatMap(({ who }) => who), ...Object.values(teams), ...settings].flat(),
    anyone: [skip.authors, bots, ...rules.map(({ authors = [] }) => authors)].flat(),
  };
}

/**
 * Returns the lower-case logins that look like a bot's, but that the config names as reviewers. They then count as
 * people, unless `bots` lists them too.
 */
export function namedPeople(config: Config): string[] {
  const { teams, people, limits, bots } = config;
  const named = [namesIn(config).reviewers, ...Object.values(teams), Object.keys(people), Object.keys(limits.people)];
  const logins = named.flat().filter((name) => !isTeamName(name) && !Object.hasOwn(teams, name) && !isApp(name));
  // "JeanBot" looks like a bot's only in its own letter case, which the config does not keep.
  const inDoubt = logins.filter((login) => isBot(login) || login.endsWith("bot"));
  return [...new Set(inDoubt)].filter((login) => !bots.includes(login)).sort();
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
