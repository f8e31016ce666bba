import type { Database, Sql } from "./database/database.js";
import { DatabaseSetupError } from "./database/setup-error.js";
import { insertJobs, WAITING_JOBS } from "./queue/jobs.js";

const BATCH = 5_000;

// Lists the tables so that each comes after all those that its foreign keys refer to.
const TABLES_IN_ORDER = `
  with recursive depths (id, depth) as (
    select oid, 0 from pg_class
    where relkind = 'r' and relnamespace = current_schema()::regnamespace and relname not in ('migrations', 'workers')
    union
    select conrelid, depth + 1 from pg_constraint join depths on confrelid = id where contype = 'f' and conrelid <> id
  )
  select id::regclass::text as name from depths group by id order by max(depth), 1`;

/**
 * Copies all data, including waiting jobs, into an empty migrated database, and returns the number of rows. pg_dump
 * cannot do this, since the embedded database runs a newer PostgreSQL than most servers.
 */
export function copyDatabase(source: Database, target: Database): Promise<number> {
  return target.transaction((write) =>
    source.transaction(async (read) => {
      if ((await write("select from installations union all select from erased_people")).length > 0) {
        throw new DatabaseSetupError("The database at DATABASE_URL already holds Reviewgraph data. Use an empty one.");
      }
      // Migrations put one row in each of these, which the copy replaces.
      await write("truncate identity_version, delivery_log");
      let rows = 0;
      for (const { name } of await read<{ name: string }>(TABLES_IN_ORDER)) {
        const insert = `insert into ${name} overriding system value select * from json_populate_recordset(null::${name}, $1)`;
        rows += await copyRows(read, `table ${name}`, (batch) => write(insert, [batch]));
      }
      await write("select setval(pg_get_serial_sequence('decisions', 'id'), max(id)) from decisions");
      await write("select setval('listings', greatest(1, max(listing))) from repositories");
      return rows + (await copyRows(read, WAITING_JOBS, (batch) => insertJobs(write, JSON.parse(batch))));
    }),
  );
}

/** Rows travel as JSON text, which keeps every number and time exact. */
async function copyRows(read: Sql, query: string, insert: (batch: string) => Promise<unknown>): Promise<number> {
  await read(`declare copied cursor for select to_json(source)::text as json from (${query}) source`);
  for (let count = 0; ; ) {
    const rows = await read<{ json: string }>(`fetch ${BATCH} from copied`);
    if (rows.length === 0) return read("close copied").then(() => count);
    await insert(`[${rows.map(({ json }) => json).join()}]`);
    count += rows.length;
  }
}
