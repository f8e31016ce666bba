import type { InstallationFacts, RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";

export async function saveInstallation(sql: Sql, installation: InstallationFacts): Promise<void> {
  const { id, account, isOrganisation, suspended } = installation;
  await sql(
    `insert into installations (id, account_id, is_organisation, suspended) values ($1, $2, $3, $4)
     on conflict (id) do update set suspended = $4, removed_at = null`,
    [id, account.id, isOrganisation, suspended],
  );
}

export async function markInstallationRemoved(sql: Sql, id: number, at: Time): Promise<void> {
  await sql("update installations set removed_at = coalesce(removed_at, $2) where id = $1", [id, new Date(at)]);
}

export async function listInstallationIds(sql: Sql): Promise<number[]> {
  return (await sql<{ id: number }>("select id from installations where removed_at is null")).map((row) => row.id);
}

/**
 * Returns a rising number, by which an older list of repositories is kept from overwriting a newer one. Take it before
 * asking GitHub for the list, and pass it to `saveRepositories`.
 */
export async function beginListing(sql: Sql): Promise<number> {
  return (await sql<{ listing: number }>("select nextval('listings') as listing"))[0]!.listing;
}

/**
 * Makes `repositories` the installation's whole set, except for rows that a later `listing` has written.
 *
 * A repository that comes back, or arrives from another installation, keeps its history. After a transfer it loses what
 * belonged to the old owner: the stored config, and the candidates whom its decisions did not pick.
 */
export async function saveRepositories(
  sql: Sql,
  installationId: number,
  repositories: readonly RepositoryFacts[],
  at: Time,
  listing: number,
): Promise<void> {
  await sql(
    `with listed as (
       select distinct on (id) * from json_to_recordset($2)
         as (id bigint, owner text, name text, url text, private boolean, archived boolean)
     ), gone as (
       update repositories set removed_at = $3, listing = $4
       where installation_id = $1 and removed_at is null and listing <= $4 and id not in (select id from listed)
     ), transferred as (
       select listed.id from listed join repositories using (id) join installations on installations.id = installation_id
       where listing <= $4 and account_id <> (select account_id from installations where id = $1)
     ), trimmed as (
       update decisions set decision = jsonb_set(decision::jsonb, '{candidates}', jsonb_path_query_array(
         decision::jsonb, '$.candidates[*] ? (@.login == $.picks[*].login)'
       ))::json
       where repository_id in (table transferred)
     )
     insert into repositories as stored (id, owner, name, url, private, archived, installation_id, installed_at, listing)
     select *, $1, $3, $4 from listed order by id
     on conflict (id) do update set
       (owner, name, url, private, archived, installation_id, removed_at, listing) =
         (excluded.owner, excluded.name, excluded.url, excluded.private, excluded.archived, $1, null, $4),
       installed_at = case when stored.installation_id = $1 and stored.removed_at is null
         then stored.installed_at else $3 end,
       last_valid_config = case when stored.installation_id = $1 then stored.last_valid_config end
     where stored.listing <= $4`,
    [installationId, JSON.stringify(repositories), new Date(at), listing],
  );
}

/** A part of the cached access and teams that an event can outdate. A member is named by id, and a team by slug. */
export type DirectoryPart =
  "everything" | "members" | "teams" | `member:${number}` | `team:${string}` | `repository:${number}`;

/** The version of each part that has ever changed. It rises with each change. */
export type DirectoryChanges = ReadonlyMap<DirectoryPart, number>;

/** Makes every replica read these parts again. */
export async function raiseDirectoryVersion(
  sql: Sql,
  installationId: number,
  parts: readonly DirectoryPart[] = ["everything"],
): Promise<void> {
  await sql(
    `with raised as (
       update installations set directory_version = directory_version + 1 where id = $1 returning directory_version
     )
     insert into directory_changes select $1, unnest($2::text[]), directory_version from raised
     on conflict (installation_id, part) do update set version = excluded.version`,
    [installationId, parts],
  );
}

/**
 * Records that a team changed. Until the next periodic sweep, a member who has lost access keeps their requests, since
 * the loss may be a mistake that is about to be undone.
 */
export async function markTeamsChanged(sql: Sql, installationId: number): Promise<void> {
  await sql("update installations set teams_changed = true where id = $1", [installationId]);
}

export async function listDirectoryChanges(sql: Sql, installationId: number): Promise<DirectoryChanges> {
  const rows = await sql<{ part: DirectoryPart; version: number }>(
    "select part, version from directory_changes where installation_id = $1",
    [installationId],
  );
  return new Map(rows.map(({ part, version }) => [part, version]));
}
