import type { Time } from "../../history/time.js";
import type { ConfigProblem } from "../../policy/config/load.js";
import type { Config } from "../../policy/config/schema.js";
import { readStoredConfig } from "../configs.js";
import type { Sql } from "../database/database.js";

export interface ConfigState {
  /** The last valid config. Null if there is no file, or there never was a valid one. */
  config: Config | null;
  /** For a problem in an inherited file, the stored message does not quote the file. */
  problems: (ConfigProblem & { path: string; inherited: boolean })[];
  hasPrivateDefaults: boolean;
}

/** Returns each repository's stored config and its problems, by repository id. */
export async function listConfigStates(sql: Sql, repositoryIds: readonly number[]): Promise<Map<number, ConfigState>> {
  const rows = await sql<ConfigState & { id: number; linguist: Config["linguist"] | null }>(
    `select id, last_valid_config as config, linguist_marks as linguist, config_problems as problems,
       private_defaults as "hasPrivateDefaults"
     from repositories where id = any($1)`,
    [repositoryIds],
  );
  return new Map(
    rows.map(({ linguist, ...row }) => [row.id, { ...row, config: readStoredConfig(row.config, linguist) ?? null }]),
  );
}

export interface Failure {
  repositoryId: number;
  job: string;
  message: string;
  lastAt: Time;
  /** How often it occurs among the repository's latest 100 failures. */
  count: number;
}

const FAILURES_READ = 100;

/** Returns the failures since `since`, newest first. Repeats of one failure make one row. */
export function listFailures(
  sql: Sql,
  repositoryIds: readonly number[],
  since: Time,
  limit: number,
): Promise<Failure[]> {
  return sql<Failure>(
    `select id as "repositoryId", job, message, max(at) as "lastAt", count(*)
     from unnest($1::bigint[]) id, lateral (
       select * from failures where repository_id = id and at >= $2 order by at desc limit ${FAILURES_READ}
     ) latest
     group by id, job, message order by max(at) desc, id, job limit $3`,
    [repositoryIds, new Date(since), limit],
  );
}
