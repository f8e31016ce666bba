import type { RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";

export interface Repository extends RepositoryFacts {
  installationId: number;
  isOrganisation: boolean;
  installedAt: Time;
  /** When a release that follows pull requests until they can merge first ran. Null until its first sweep. */
  upgradedAt: Time | null;
  /** Whether a team's members or access have changed since the last periodic sweep. */
  teamsChanged: boolean;
  /** Rises when access or teams change, or anyone is renamed or erased. */
  directoryVersion: number;
  syncStartedAt: Time | null;
  syncCursor: string | null;
  /** How far back the pass in progress has read. Null if there is none. */
  syncReached: Time | null;
  /** When the last complete pass began. Null until the backfill ends. */
  syncedAt: Time | null;
  /** Whether a pass has also read the open pull requests that were last updated over two years ago. */
  idleOpenRead: boolean;
  tunedAt: Time | null;
  /** The logins that the config names. The stored history keeps them as people, even if they look like bots. */
  namedPeople: string[];
}

const SELECT_ACTIVE = `
  select repositories.id, owner, name, url, private, archived, installation_id as "installationId",
    is_organisation as "isOrganisation", installed_at as "installedAt", upgraded_at as "upgradedAt",
    teams_changed as "teamsChanged",
    directory_version + (select version from identity_version) as "directoryVersion",
    sync_started_at as "syncStartedAt", sync_cursor as "syncCursor", sync_reached as "syncReached",
    synced_at as "syncedAt", idle_open_read as "idleOpenRead", tuned_at as "tunedAt", named_people as "namedPeople"
  from repositories join installations on installations.id = installation_id
  where repositories.removed_at is null and installations.removed_at is null and not suspended`;

/** Returns a repository, or undefined if it was removed, or its installation is suspended or gone. */
export async function findRepository(sql: Sql, id: number): Promise<Repository | undefined> {
  return (await sql<Repository>(`${SELECT_ACTIVE} and repositories.id = $1`, [id]))[0];
}

export function listRepositories(sql: Sql, installationId: number): Promise<Repository[]> {
  return sql<Repository>(`${SELECT_ACTIVE} and installation_id = $1 order by lower(name)`, [installationId]);
}

/** `owner` is the login of an organisation or a person, in any letter case. */
export function listRepositoriesOwnedBy(sql: Sql, owner: string): Promise<Repository[]> {
  return sql<Repository>(`${SELECT_ACTIVE} and lower(owner) = lower($1) order by lower(name)`, [owner]);
}

/** Returns each repository's config and problems as one text, by id, so that a caller can tell if they have changed. */
export async function mapStoredConfigs(sql: Sql, ids: readonly number[]): Promise<Map<number, string>> {
  const rows = await sql<{ id: number; text: string }>(
    "select id, concat(last_valid_config, config_problems) as text from repositories where id = any($1)",
    [ids],
  );
  return new Map(rows.map(({ id, text }) => [id, text]));
}

export async function saveSyncProgress(
  sql: Sql,
  id: number,
  progress: { startedAt: Time; cursor: string; reached: Time },
): Promise<void> {
  await sql("update repositories set sync_started_at = $2, sync_cursor = $3, sync_reached = $4 where id = $1", [
    id,
    new Date(progress.startedAt),
    progress.cursor,
    new Date(progress.reached),
  ]);
}

export async function finishSync(sql: Sql, id: number, startedAt: Time): Promise<void> {
  await sql(
    `update repositories
     set synced_at = $2, idle_open_read = true, sync_started_at = null, sync_cursor = null, sync_reached = null
     where id = $1`,
    [id, new Date(startedAt)],
  );
}

/** Stores `Repository.namedPeople`. With `readAgain`, the backfill starts over. */
export async function saveNamedPeople(
  sql: Sql,
  id: number,
  logins: readonly string[],
  readAgain: boolean,
): Promise<void> {
  await sql(
    "update repositories set named_people = $2, synced_at = case when not $3 then synced_at end where id = $1",
    [id, logins, readAgain],
  );
}
