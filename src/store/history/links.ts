import type { Time } from "../../history/time.js";
import type { Link } from "../../ranking/hypergraph/similar-pulls.js";
import type { Database, Sql } from "../database/database.js";

/** Pull requests that closed before the app was installed have no decision to show links for. */
export async function listUnlinked(sql: Sql, repositoryId: number, since: Time, limit: number): Promise<number[]> {
  const rows = await sql<{ number: number }>(
    `select number from pull_requests where repository_id = $1 and created_at >= $2 and not linked
       and (closed_at is null or closed_at >= (select installed_at from repositories where id = $1))
     order by created_at limit $3`,
    [repositoryId, new Date(since), limit],
  );
  return rows.map((row) => row.number);
}

/** A pull request's links are a record of its opening, so the first that are stored stay. */
export async function saveLinks(
  database: Database,
  repositoryId: number,
  links: ReadonlyMap<number, readonly Link[]>,
): Promise<void> {
  const rows = [...links].map(([number, nearest]) => ({
    number,
    neighbours: nearest.map((link) => link.neighbour.number),
    similarities: nearest.map((link) => link.similarity),
  }));
  await database.transaction(async (sql) => {
    // Every writer of pull requests takes this lock first, which keeps them from deadlocking.
    await sql("select from repositories where id = $1 for no key update", [repositoryId]);
    await sql(
      `with marked as (
         update pull_requests set linked = true where repository_id = $1 and number = any($3) and not linked
         returning number
       )
       insert into similarity_edges
       select $1, number, neighbours, similarities
       from json_populate_recordset(null::similarity_edges, $2) join marked using (number)`,
      [repositoryId, JSON.stringify(rows), [...links.keys()]],
    );
  });
}
