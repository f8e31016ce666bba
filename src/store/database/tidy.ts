import { type Database, type Sql, withoutTimeLimit } from "./database.js";

/**
 * Vacuums and checkpoints the embedded database, which has no background processes to do that. Without it, dead rows
 * and the write-ahead log would grow until the disk is full.
 */
export async function tidyEmbedded(sql: Sql): Promise<void> {
  // One table at a time, so that deliveries are stored in between.
  for (const table of await listTables(sql)) await sql(`vacuum (analyze) ${table}`);
  await sql("checkpoint");
}

/**
 * Deleted rows linger in the tables' files, the planner's statistics and the write-ahead log. This clears all three
 * from the embedded database. A server lets its user renew only the statistics.
 */
export async function clearTraces(database: Database): Promise<void> {
  const tables = await listTables(database.sql);
  await withoutTimeLimit(database, async (client) => {
    if (database.connection.connectionString) return client.query(`analyze ${tables.join()}`);
    // Analysing a table that is now empty would keep its old statistics.
    await client.query("delete from pg_statistic");
    for (const table of [...tables, "pg_statistic"]) await client.query(`vacuum (full, analyze) ${table}`);
    // We write past every file of the log, including those kept for reuse, so that the checkpoint deletes them.
    const { rows } = await client.query("select max(name) as last from pg_ls_waldir()");
    const passing = "select pg_logical_emit_message(false, '', ''), pg_walfile_name(pg_switch_wal() - 1) < $1 as more";
    while ((await client.query(passing, [rows[0].last])).rows[0].more);
    return client.query("checkpoint");
  });
}

async function listTables(sql: Sql): Promise<string[]> {
  const tables = await sql<{ name: string }>(
    `select oid::regclass::text as name from pg_class where relkind = 'r' and pg_has_role(relowner, 'usage')
     and relnamespace::regnamespace::text in (current_schema(), 'graphile_worker')`,
  );
  return tables.map(({ name }) => name);
}
