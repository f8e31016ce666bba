import type { Config } from "../../policy/config/schema.js";
import { teamsNamedIn } from "../../policy/config/team-names.js";
import { NameResolver } from "../../policy/name-resolver.js";
import { hidesConfig } from "../messages/venue.js";
import type { PullContext } from "../pull-context.js";

/** What an answer has to keep from its readers. */
export interface Discretion {
  /** The config to answer by. In public it lacks the lists that would make an answer a roll call of a secret team. */
  config: Config;
  /** Whether listing the people that these names stand for would be such a roll call. */
  mustNotList(names: readonly string[]): boolean;
  /** Whether saying that the config rules someone out would tell more than the readers can see for themselves. */
  hidesConfigReasons: boolean;
}

export async function discretionFor(context: PullContext, config: Config): Promise<Discretion> {
  const { facts, pull, repository } = context;
  const { directory } = await facts.people(pull);
  const resolver = new NameResolver(config, directory);
  const openResolver = new NameResolver(config, {
    ...directory,
    teams: directory.teams.filter(({ secret }) => !secret),
  });
  const mustNotList = (names: readonly string[]): boolean =>
    !repository.private && resolver.expand(names).size > openResolver.expand(names).size;
  return {
    config: {
      ...config,
      pool: mustNotList(config.pool) ? [] : config.pool,
      fallback: mustNotList(config.fallback) ? [] : config.fallback,
      rules: config.rules.filter(({ reviewers }) => !mustNotList(reviewers)),
    },
    mustNotList,
    hidesConfigReasons: teamsNamedIn(config).some((slug) => resolver.team(slug)?.secret) || hidesConfig(context),
  };
}
