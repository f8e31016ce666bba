import type { PullContext } from "../bot/pull-context.js";
import type { Config } from "../policy/config/schema.js";
import { skipReason } from "../policy/skip.js";
import type { Skip } from "../policy/types.js";

/** Why the config keeps the bot from acting unasked on this pull request now. */
export async function findSkip({ services, repository, pull }: PullContext, config: Config): Promise<Skip | undefined> {
  const directory = config.skip.authors.length > 0 ? await services.directories.of(repository) : undefined;
  return skipReason(config, pull, pull.draft, directory);
}
