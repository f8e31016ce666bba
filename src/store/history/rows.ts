import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../database/database.js";

/** Returns the id for a login, or undefined for a deleted user. */
export type IdOf = (login: Login | undefined) => number | undefined;

export function timestamp(time: Time | undefined): Date | undefined {
  return time === undefined ? undefined : new Date(time);
}

/**
 * Raises the version of a repository's history, and returns it. Other writers then wait until this transaction ends.
 */
export async function raiseVersion(sql: Sql, repositoryId: number): Promise<number> {
  const [row] = await sql<{ version: number }>(
    "update repositories set version = version + 1 where id = $1 returning version",
    [repositoryId],
  );
  if (!row) throw new Error(`Repository ${repositoryId} is no longer stored`);
  return row.version;
}

// PostgreSQL cannot index a value over about 2,700 bytes. No real path comes near that, so longer ones are left out.
const MAX_PATH_BYTES = 2_000;

export function isStorablePath(path: string): boolean {
  return Buffer.byteLength(path) <= MAX_PATH_BYTES;
}

/** Whether PostgreSQL failed on a value: it is malformed, breaks a constraint or is too large. Trying again is no use. */
export function isRefusedValue(error: unknown): boolean {
  return /^(22|23|54)/.test((error as { code?: string }).code ?? "");
}
