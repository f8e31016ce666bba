import type { Time } from "../../history/time.js";
import type { ConfigProblem } from "../../policy/config/load.js";
import type { Config } from "../../policy/config/schema.js";
import { readStoredConfig } from "../configs.js";
import type { Sql } from "../database/database.js";

export interface ConfigState {
  /** The last valid one. Null where there is no file, or never was a valid one. */
  config: Config | null;
  /** The message of a problem in an inherited file is stored without quoting it. */
  problems: (ConfigProblem & { path: string; inherited: boolean })[];
  hasPrivateDefaults: boolean;
}

/** By repository id. */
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
  /** Among its repository's latest `FAILURES_READ`. */
  count: number;
}

const FAILURES_READ = 100;

/** Newest first, with repeats of one failure as one row. */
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
