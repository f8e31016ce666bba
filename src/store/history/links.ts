import type { Time } from "../../history/time.js";
import type { Link } from "../../ranking/hypergraph/similar-pulls.js";
import type { Database, Sql } from "../database/database.js";

/** A pull request that arrives late may be among the nearest neighbours of any that opened in the year after it. */
export async function unlinkAfter(sql: Sql, repositoryId: number, openings: readonly Time[]): Promise<void> {
  await sql(
    `with unlinked as (
       update pull_requests set linked = false
       where repository_id = $1 and created_at between $2 and $3::timestamptz + interval '366 days' and linked
       returning number
     )
     delete from similarity_edges where repository_id = $1 and number in (table unlinked)`,
    [repositoryId, new Date(Math.min(...openings)), new Date(Math.max(...openings))],
  );
}

export async function listUnlinked(sql: Sql, repositoryId: number, since: Time, limit: number): Promise<number[]> {
  const rows = await sql<{ number: number }>(
    `select number from pull_requests where repository_id = $1 and created_at >= $2 and not linked
     order by created_at limit $3`,
    [repositoryId, new Date(since), limit],
  );
  return rows.map((row) => row.number);
}

/** Stores links worked out from the history at `version`, apart from those that a later arrival has outdated. */
export async function saveLinks(
  database: Database,
  repositoryId: number,
  version: number,
  links: ReadonlyMap<number, readonly Link[]>,
): Promise<void> {
  const rows = [...links].map(([number, nearest]) => ({
    number,
    neighbours: nearest.map((link) => link.neighbour.number),
    similarities: nearest.map((link) => link.similarity),
  }));
  await database.transaction(async (sql) => {
    await sql("select from repositories where id = $1 for no key update", [repositoryId]);
    await sql(
      `with marked as (
         update pull_requests set linked = true
         where repository_id = $1 and number = any($4) and not linked and created_at < (
           select coalesce(min(created_at), 'infinity') from (
             select created_at from pull_requests where repository_id = $1 and version > $2 and first_version > $2
             offset 0
           ) late
         )
         returning number
       )
       insert into similarity_edges
       select $1, number, neighbours, similarities
       from json_populate_recordset(null::similarity_edges, $3) join marked using (number)`,
      [repositoryId, version, JSON.stringify(rows), [...links.keys()]],
    );
  });
}
