import { isTeamName, slugOf } from "../name-resolver.js";
import type { Config } from "./schema.js";

/** The GitHub teams that the config takes reviewers from, as written. */
export function reviewingTeams(config: Config): string[] {
  const { pool, fallback, rules, assign } = config;
  return teamsAmong([pool, fallback, ...rules.map((rule) => rule.reviewers), ...assign.groups.map(({ from }) => from)]);
}

/** Every GitHub team in the config, as written. */
export function allTeams(config: Config): string[] {
  const { exclude, skip, absences, teams, rules } = config;
  const absent = absences.map((absence) => absence.who);
  const authors = rules.flatMap((rule) => rule.authors ?? []);
  return teamsAmong([reviewingTeams(config), exclude, skip.authors, authors, absent, ...Object.values(teams)]);
}

/** The slugs of the GitHub teams whose members a decision needs. */
export function teamsNamedIn(config: Config): string[] {
  return [...new Set(allTeams(config).map(slugOf))];
}

function teamsAmong(lists: string[][]): string[] {
  return [...new Set(lists.flat().filter(isTeamName))];
}
