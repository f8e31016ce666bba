import type { PullSnapshot } from "../../history/snapshot.js";
import type { Database, Sql } from "../database/database.js";
import { toJson } from "../database/to-json.js";
import { saveAccounts } from "../people.js";
import { saveOpenPulls } from "../review-states.js";
import { eventRows, replaceEvents } from "./events.js";
import { type IdOf, isStorablePath, raiseVersion, timestamp } from "./rows.js";
import { replaceTimelines } from "./timeline.js";

/**
 * Stores cleaned snapshots. They may arrive in any order, since one that is older than the stored one changes nothing.
 */
export async function saveSnapshots(
  database: Database,
  repositoryId: number,
  snapshots: readonly PullSnapshot[],
): Promise<void> {
  if (snapshots.length === 0) return;
  const accounts = snapshots.flatMap((snapshot) => snapshot.accounts);
  await saveAccounts(database.sql, accounts);
  const ids = new Map(accounts.map((account) => [account.login, account.id]));
  const idOf: IdOf = (login) => (login === undefined ? undefined : ids.get(login));

  return database.transaction(async (sql) => {
    const written = await upsertPulls(sql, repositoryId, snapshots, idOf);
    const current = snapshots.filter((snapshot) => written.has(snapshot.number));
    const added = current.filter((snapshot) => written.get(snapshot.number));
    await replaceFiles(sql, repositoryId, current, new Set(added));
    await replaceEvents(
      sql,
      repositoryId,
      current,
      current.flatMap((snapshot) => eventRows(snapshot.number, snapshot, idOf)),
    );
    await replaceRequests(sql, repositoryId, current, idOf);
    await replaceTeamRequests(sql, repositoryId, current);
    await replaceTimelines(sql, repositoryId, current, idOf);
    await saveOpenPulls(sql, repositoryId, current);
  });
}

/**
 * Returns a function that finds a pull request's stored files. It gives undefined unless they are complete for
 * `diffId`.
 */
export function knownFilesIn(
  sql: Sql,
  repositoryId: number,
): (number: number, diffId: string) => Promise<Pick<PullSnapshot, "files" | "renames" | "fileLines"> | undefined> {
  return async (number, diffId) => {
    const rows = await sql<{ to: string; from: string | null; lines: number }>(
      `select path as "to", previous_path as "from", file.lines
       from pull_files file join pull_requests using (repository_id, number)
       where repository_id = $1 and number = $2 and diff_id = $3 and is_current and file.lines is not null
       order by path`,
      [repositoryId, number, diffId],
    );
    const renames = rows.flatMap(({ from, to }) => (from === null ? [] : [{ from, to }]));
    const fileLines = rows.map(({ to, lines }) => ({ path: to, lines }));
    return rows.length > 0 ? { files: rows.map(({ to }) => to), renames, fileLines } : undefined;
  };
}

/** Maps each pull request that was written to whether it is new. */
async function upsertPulls(
  sql: Sql,
  repositoryId: number,
  snapshots: readonly PullSnapshot[],
  idOf: IdOf,
): Promise<Map<number, boolean>> {
  const version = await raiseVersion(sql, repositoryId);
  const rows = snapshots.map((pull) => ({
    number: pull.number,
    author_id: idOf(pull.author),
    title: pull.title,
    lines: pull.lines,
    base_branch: pull.baseBranch,
    labels: pull.labels,
    draft: pull.draft,
    created_at: timestamp(pull.createdAt),
    updated_at: timestamp(pull.updatedAt),
    fetched_at: timestamp(pull.fetchedAt),
    closed_at: timestamp(pull.closedAt),
    merged: pull.merged ?? false,
    merged_by_id: idOf(pull.mergedBy),
    diff_id: pull.files.length > 0 && pull.files.every(isStorablePath) ? pull.diffId : undefined,
  }));
  const written = await sql<{ number: number; added: boolean }>(
    `insert into pull_requests as stored (repository_id, first_version, version, number, author_id, merged_by_id,
       title, lines, base_branch, labels, draft, created_at, updated_at, fetched_at, closed_at, merged, diff_id)
     select distinct on (number) $1::bigint, $2::bigint, $2::bigint, number, author.id, merger.id,
       title, lines, base_branch, labels, draft, created_at, updated_at, fetched_at, closed_at, merged, diff_id
     from json_populate_recordset(null::pull_requests, $3)
       left join people author on author.id = author_id
       left join people merger on merger.id = merged_by_id
     on conflict (repository_id, number) do update set
       (version, author_id, merged_by_id, title, lines, base_branch, labels, draft, updated_at, fetched_at, closed_at,
         merged, diff_id) =
       (excluded.version, excluded.author_id, excluded.merged_by_id, excluded.title, excluded.lines,
         excluded.base_branch, excluded.labels, excluded.draft, excluded.updated_at, excluded.fetched_at,
         excluded.closed_at, excluded.merged, excluded.diff_id)
     where (excluded.updated_at, excluded.fetched_at) >= (stored.updated_at, stored.fetched_at)
     returning number, first_version = version as added`,
    [repositoryId, version, toJson(rows)],
  );
  return new Map(written.map((row) => [row.number, row.added]));
}

async function replaceFiles(
  sql: Sql,
  repositoryId: number,
  pulls: readonly PullSnapshot[],
  added: ReadonlySet<PullSnapshot>,
): Promise<void> {
  const rows = pulls.flatMap((pull) => {
    const previous = new Map(pull.renames?.map((rename) => [rename.to, rename.from]));
    const lines = new Map(pull.fileLines?.map((file) => [file.path, file.lines]));
    const at_opening = added.has(pull);
    return [...new Set(pull.files)].filter(isStorablePath).map((path) => ({
      number: pull.number,
      path,
      previous_path: previous.get(path),
      at_opening,
      lines: lines.get(path),
    }));
  });
  await sql(
    `with listed as (select * from json_populate_recordset(null::pull_files, $3)),
       dropped as (
         update pull_files set is_current = false
         where repository_id = $1 and number = any($2) and is_current
           and (number, path) not in (select number, path from listed)
       )
     insert into pull_files as stored select $1, number, path, previous_path, at_opening, true, lines from listed
     on conflict (repository_id, number, path) do update
     set (is_current, previous_path, lines) = (true, excluded.previous_path, excluded.lines)
     where not stored.is_current or (stored.previous_path, stored.lines) is distinct from (excluded.previous_path, excluded.lines)`,
    [repositoryId, pulls.map((pull) => pull.number), toJson(rows)],
  );
}

async function replaceRequests(
  sql: Sql,
  repositoryId: number,
  pulls: readonly PullSnapshot[],
  idOf: IdOf,
): Promise<void> {
  const rows = pulls.flatMap(({ number, author, requests }) =>
    requests.map((request) => ({
      number,
      reviewer_id: idOf(request.reviewer),
      // An app is named only on its own pull request, where its request may show who prompted it.
      by_id: request.automatic && request.by !== author ? undefined : idOf(request.by),
      automatic: request.automatic,
      at: timestamp(request.at),
      removed_at: timestamp(request.removedAt),
      removed_by_id: idOf(request.removedBy),
    })),
  );
  await sql(
    `with cleared as (delete from review_requests where repository_id = $1 and number = any($2))
     insert into review_requests
     select $1, number, reviewer.id, asker.id, automatic, at, removed_at, remover.id
     from json_populate_recordset(null::review_requests, $3)
       join people reviewer on reviewer.id = reviewer_id
       left join people asker on asker.id = by_id
       left join people remover on remover.id = removed_by_id`,
    [repositoryId, pulls.map((pull) => pull.number), JSON.stringify(rows)],
  );
}

async function replaceTeamRequests(sql: Sql, repositoryId: number, pulls: readonly PullSnapshot[]): Promise<void> {
  const rows = pulls.flatMap(({ number, teamRequests }) =>
    teamRequests.map(({ slug, at, removedAt }) => ({
      number,
      slug,
      at: timestamp(at),
      removed_at: timestamp(removedAt),
    })),
  );
  await sql(
    `with cleared as (delete from team_requests where repository_id = $1 and number = any($2))
     insert into team_requests
     select $1, number, lower(slug), at, removed_at from json_populate_recordset(null::team_requests, $3)`,
    [repositoryId, pulls.map((pull) => pull.number), JSON.stringify(rows)],
  );
}
