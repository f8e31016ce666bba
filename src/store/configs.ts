import type { ConfigProblem } from "../policy/config/load.js";
import { type Config, withDefaults } from "../policy/config/schema.js";
import type { Sql } from "./database/database.js";

/** What an earlier release stored lacks the keys that were added since, so it is parsed again. */
export function readStoredConfig(stored: Config | null | undefined): Config | undefined {
  return stored ? withDefaults(stored) : undefined;
}

/**
 * Records what was just read from the default branch: `config` is null where there is no file, and missing where the
 * files are broken. Returns the last valid config.
 */
export async function saveConfigReading(
  sql: Sql,
  repositoryId: number,
  reading: { config?: Config | null; problems: readonly ConfigProblem[] },
): Promise<Config | undefined> {
  // Writing only a change keeps decisions from waiting on the row lock that a backfill holds.
  const [row] = await sql<{ config: Config | null }>(
    `with changed as (
       update repositories
       set last_valid_config = coalesce($2::text::json, last_valid_config), config_problems = $3::text::json
       where id = $1 and (config_problems::text <> $3 or coalesce(last_valid_config::text, 'null') <> $2)
     )
     select last_valid_config as config from repositories where id = $1`,
    [repositoryId, JSON.stringify(reading.config) ?? null, JSON.stringify(reading.problems)],
  );
  return reading.config ?? readStoredConfig(row?.config);
}

/** Undefined where the repository has no config file, or has never had a valid one. */
export async function findLastValidConfig(sql: Sql, repositoryId: number): Promise<Config | undefined> {
  const [row] = await sql<{ config: Config | null }>(
    "select last_valid_config as config from repositories where id = $1",
    [repositoryId],
  );
  return readStoredConfig(row?.config);
}
