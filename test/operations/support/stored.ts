import { loadHistory } from "../../../src/store/history/load-history.js";

/** All that is stored of a repository's pull requests, with their final files and who is reviewing them. */
export async function storedPulls(sql, repositoryId) {
  const pulls = await loadHistory(sql, repositoryId, 0);
  const extras = await sql(
    `select number, draft,
       array(select path from pull_files where (repository_id, number) = ($1, pull.number) and is_current order by 1) as files,
       array(
         select login from open_reviews join people on id = person_id
         where (repository_id, number) = ($1, pull.number) order by 1
       ) as reviewing
     from pull_requests pull where repository_id = $1 order by number`,
    [repositoryId],
  );
  const byNumber = new Map(pulls.map(({ laterFiles, ...pull }) => [pull.number, pull]));
  return extras.map((extra) => ({ ...byNumber.get(extra.number), ...extra }));
}

/** Every row of every table as text, the queue's included. */
export async function wholeDatabase(sql) {
  const tables = await sql(
    `select oid::regclass::text as name from pg_class
     where relkind = 'r' and relnamespace::regnamespace::text in ('public', 'graphile_worker')`,
  );
  const rows = [];
  for (const { name } of tables) rows.push(...(await sql(`select '${name} ' || each::text as text from ${name} each`)));
  return rows.map((row) => row.text).join("\n");
}
