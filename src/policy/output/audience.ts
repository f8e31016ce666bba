// Who will read an output, and what they can already see for themselves. `redact.ts` acts on it.
import type { Login } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import { allTeams } from "../config/team-names.js";
import { NameResolver, slugOf } from "../name-resolver.js";
import type { Directory } from "../types.js";

export type Readers =
  /** Anyone at all: a comment, a check run or a workflow's log on a public repository. */
  | "public"
  /** Someone on the dashboard who is no member of the organisation. */
  | "outside-collaborator"
  /** A member on the dashboard, or the readers of a private repository. */
  | "members"
  /** Whoever runs the command line, who has read every fact with their own token. */
  | "operator";

export interface Audience {
  readers: Readers;
  /** Whether they can open every file that the config comes from. */
  seesConfig: boolean;
  /** Whether they may know how often people are asked. That figure counts requests in the whole organisation. */
  seesLoad: boolean;
  /** Lower-case slugs of the teams that are secret today. */
  secretTeams: ReadonlySet<string>;
  /** Whether the config names a secret team. If so, saying that someone is excluded or away could reveal a member. */
  configNamesSecretTeam: boolean;
  /** Whether `pool` holds a secret team, so that a list of who could be asked is a list of its members. */
  poolIsSecret: boolean;
  /**
   * The candidates without access here who may still be listed, since the readers know them from other repositories.
   */
  knownStrangers?: ReadonlySet<Login>;
}

export const OPERATOR: Audience = {
  readers: "operator",
  seesConfig: true,
  seesLoad: true,
  secretTeams: new Set(),
  configNamesSecretTeam: false,
  poolIsSecret: false,
};

export function audienceOf(
  { readers, seesConfig }: Pick<Audience, "readers" | "seesConfig">,
  config: Config,
  directory: Directory,
): Audience {
  const secretTeams = new Set(directory.teams.filter(({ secret }) => secret).map(({ slug }) => slugOf(slug)));
  return {
    readers,
    seesConfig,
    seesLoad: readers === "members" || readers === "operator",
    secretTeams,
    configNamesSecretTeam: allTeams(config).some((name) => secretTeams.has(slugOf(name))),
    poolIsSecret: listsSecretTeam(config.pool, config, directory),
  };
}

/** Returns the audience of a repository's comments, check runs and workflow logs: whoever can read the repository. */
export function repositoryAudience(
  source: { repository: { private: boolean }; hasPrivateDefaults: boolean },
  config: Config,
  directory: Directory,
): Audience {
  const isPublic = !source.repository.private;
  const isInternal = !isPublic && !directory.hasOutsiders;
  const seesConfig = isInternal || !source.hasPrivateDefaults;
  const audience = audienceOf({ readers: isPublic ? "public" : "members", seesConfig }, config, directory);
  return { ...audience, seesLoad: isInternal };
}

/** Whether listing the people that these names stand for would show someone who is there only through a secret team. */
export function listsSecretTeam(names: readonly string[], config: Config, directory: Directory): boolean {
  const visible = { ...directory, teams: directory.teams.filter(({ secret }) => !secret) };
  return new NameResolver(config, directory).expand(names).size > new NameResolver(config, visible).expand(names).size;
}

/**
 * Returns the config to use for `why` and the ranked table. Anyone can ask on a public repository, so there it lacks
 * any `pool`, `fallback` or rule that would reveal a secret team's members.
 */
export function configForAnswers(config: Config, directory: Directory, { readers }: Audience): Config {
  const isSecret = (names: readonly string[]): boolean =>
    readers === "public" && listsSecretTeam(names, config, directory);
  return {
    ...config,
    pool: isSecret(config.pool) ? [] : config.pool,
    fallback: isSecret(config.fallback) ? [] : config.fallback,
    rules: config.rules.filter(({ reviewers }) => !isSecret(reviewers)),
  };
}

/**
 * Returns only the people and teams that a repository's readers could find out about anyway. The public sees no teams,
 * but can learn from `why` who has write access.
 */
export function directoryKnownTo({ readers }: Audience, directory: Directory): Directory {
  if (readers !== "public") return { ...directory, teams: directory.teams.filter(({ secret }) => !secret) };
  const access = new Map([...(directory.access ?? [])].filter(([, level]) => level !== "read"));
  const formerLogins = new Map([...(directory.formerLogins ?? [])].filter(([, login]) => access.has(login)));
  return { owner: directory.owner, access, formerLogins, teams: [] };
}
