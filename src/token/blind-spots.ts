// The messages that say what a token could not see. These gaps are why a token's picks can differ from the app's.

import { formatDay } from "../history/parse-time.js";
import type { Codeowners } from "../policy/codeowners.js";
import type { Config } from "../policy/config/schema.js";
import { allTeams } from "../policy/config/team-names.js";
import { isTeamName, NameResolver } from "../policy/name-resolver.js";
import type { Directory } from "../policy/types.js";
import type { SeenDirectory } from "./facts.js";
import type { History } from "./history.js";

export const STRONGER_TOKEN: string =
  "Teams need a token that can read the organisation's members (`read:org`), which a workflow's GITHUB_TOKEN cannot.";

/**
 * Returns notes on the teams in the config and CODEOWNERS whose members the token cannot read. With `hidesNames` they
 * do not name the teams, for readers who may not see the config.
 */
export function notesOnTeams(
  { config, codeowners, files }: { config: Config; codeowners?: Codeowners; files: readonly string[] },
  directory: SeenDirectory,
  hidesNames = false,
): string[] {
  const owners = files.flatMap((file) => codeowners?.ownersOf(file) ?? []).filter((owner) => owner.startsWith("@"));
  const named = [
    ["The config", allTeams(config)],
    ["CODEOWNERS", owners.map((owner) => owner.slice(1)).filter(isTeamName)],
  ] as const;
  const resolver = new NameResolver(config, directory);
  return named.flatMap(([source, teams]) => {
    const unseen = [...new Set(teams)].filter((team) => !resolver.team(team));
    if (unseen.length === 0) return [];
    const cause = directory.seesTeams ? "The name is wrong, or the team is hidden from it." : STRONGER_TOKEN;
    return `${source} names ${hidesNames ? "a team" : unseen.join(", ")}, whose members the token could not read. ${cause}`;
  });
}

/** Returns the teams in `exclude`, `skip.authors` and `absences` whose members the token cannot read. */
export function unseenExclusions(config: Config, directory: Directory): string[] {
  const resolver = new NameResolver(config, directory);
  // A set visits what is added while it is read, so the config's own teams are followed to any depth.
  const names = new Set([...config.exclude, ...config.skip.authors, ...config.absences.flatMap(({ who }) => who)]);
  for (const name of names)
    if (resolver.isConfigTeam(name)) for (const member of config.teams[name]!) names.add(member);
  return [...names].filter((name) => isTeamName(name) && !resolver.team(name));
}

export const NO_ACCESS_LIST: string =
  "The token could not list the repository's collaborators, which takes write access. " +
  "Someone who has left, or who cannot approve, may be named.";

export function describeReading({ snapshots, partialBefore }: History): string {
  const pulls = `${snapshots.length} pull request${snapshots.length === 1 ? "" : "s"}`;
  return partialBefore === undefined
    ? `Read ${pulls}: all of the last two years.`
    : `Read ${pulls}: the newest, back to ${formatDay(partialBefore)}.`;
}
