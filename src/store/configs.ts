import type { ConfigProblem } from "../policy/config/load.js";
import { asFile, type Config, DEFAULT_CONFIG, withDefaults } from "../policy/config/schema.js";
import type { LinguistMarks } from "../policy/patterns/git-attributes.js";
import type { Sql } from "./database/database.js";

/** Parses a stored config again, since one from an earlier release lacks the keys that were added later. */
export function readStoredConfig(
  stored: Config | null | undefined,
  linguist?: LinguistMarks | null,
): Config | undefined {
  if (!stored) return undefined;
  const config = { ...DEFAULT_CONFIG, ...stored };
  const { inheritedNames } = config;
  // Earlier releases stored one name for an absence.
  const absences = config.absences.map((absence) => ({ ...absence, who: [absence.who].flat() }));
  return {
    ...withDefaults(asFile({ ...config, absences })),
    ...(inheritedNames && { inheritedNames }),
    ...(linguist && { linguist }),
  };
}

/**
 * Stores what was just read from the default branch, and returns the last valid config and `privateDefaults`.
 * - `config` is null if there is no file. It is undefined if the files are broken, and the stored one is then kept.
 * - `privateDefaults` is undefined if nothing is inherited, and the stored value is then kept.
 */
export async function saveConfigReading(
  sql: Sql,
  repositoryId: number,
  reading: {
    config?: Config | null;
    linguist?: LinguistMarks;
    problems: readonly ConfigProblem[];
    privateDefaults?: boolean;
  },
): Promise<{ config?: Config; privateDefaults: boolean }> {
  const { config, linguist = null, problems, privateDefaults } = reading;
  // The row is written only if it changed, so that a decision does not wait for the row lock that a backfill holds.
  const [row] = await sql<{ config: Config | null; privateDefaults: boolean }>(
    `with changed as (
       update repositories
       set last_valid_config = coalesce($2::text::json, last_valid_config), config_problems = $3::text::json,
         private_defaults = coalesce($4, private_defaults), linguist_marks = $5::text::json
       where id = $1
         and (config_problems::text <> $3 or coalesce(last_valid_config::text, 'null') <> $2 or private_defaults <> $4
           or coalesce(linguist_marks::text, 'null') <> $5)
     )
     select last_valid_config as config, coalesce($4, private_defaults) as "privateDefaults"
     from repositories where id = $1`,
    [
      repositoryId,
      JSON.stringify(config && { ...config, linguist: undefined }) ?? null,
      JSON.stringify(problems),
      privateDefaults ?? null,
      JSON.stringify(linguist),
    ],
  );
  return { config: config ?? readStoredConfig(row?.config), privateDefaults: row?.privateDefaults ?? false };
}

/** Whether the repository's decisions may quote a private `.github` repository. */
export async function hasPrivateDefaults(sql: Sql, repositoryId: number): Promise<boolean> {
  return (await sql("select from repositories where id = $1 and private_defaults", [repositoryId])).length > 0;
}

/** Returns the last valid config, with the marks from `.gitattributes`. Undefined if the repository has neither. */
export async function findLastValidConfig(sql: Sql, repositoryId: number): Promise<Config | undefined> {
  const [row] = await sql<{ config: Config | null; linguist: LinguistMarks | null }>(
    "select last_valid_config as config, linguist_marks as linguist from repositories where id = $1",
    [repositoryId],
  );
  return readStoredConfig(row?.config ?? (row?.linguist && DEFAULT_CONFIG), row?.linguist);
}

/** Returns an installation's distinct configs that give anyone a time zone, the one that most repositories have first. */
export async function listConfigsWithTimezones(sql: Sql, installationId: number): Promise<Config[]> {
  const rows = await sql<{ text: string }>(
    `select last_valid_config::text as text from repositories
     where installation_id = $1 and removed_at is null and not archived and last_valid_config::text like '%"timezone"%'
     group by 1 order by count(*) desc, min(id)`,
    [installationId],
  );
  return rows.map(({ text }) => readStoredConfig(JSON.parse(text))!);
}
