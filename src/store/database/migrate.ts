import { readdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Logger, runMigrations } from "graphile-worker";
import { runner } from "node-pg-migrate";
import { type Database, type Sql, withoutTimeLimit } from "./database.js";
import { DatabaseSetupError } from "./setup-error.js";

const MIGRATIONS = fileURLToPath(new URL("../../../migrations", import.meta.url));
const FIRST_MIGRATION = "0001_history-and-decisions";
const MIGRATION_LOCK = 72_418_654;
const LOCK_POLL = 100;
// Turns JIT off for our role, if the host allows. Each connection does so too, but a pooler may not pass that on.
const JIT_OFF = `do $$ begin
  execute format('alter role session_user in database %I set jit = off', current_database());
exception when insufficient_privilege then end $$`;
const quiet = (): void => {};

/** Brings the app's tables and the queue's up to date. Several replicas may run this at once. */
export function migrate(database: Database): Promise<void> {
  const work = async (): Promise<void> => {
    await refuseNewerSchema(database.sql);
    await withoutTimeLimit(database, (dbClient) =>
      runner({
        dbClient,
        dir: MIGRATIONS,
        direction: "up",
        migrationsTable: "migrations",
        singleTransaction: true,
        noLock: true,
        logger: { info: quiet, warn: quiet, error: quiet },
      }),
    );
    await runMigrations({ pgPool: database.pool, logger: new Logger(() => quiet) });
  };
  return database.connection.connectionString ? whileLocked(database, work) : work();
}

/** Whether the app has ever migrated this database. Refuses one that is another application's. */
export async function isSetUp(sql: Sql): Promise<boolean> {
  const columns = await sql<{ name: string }>(
    "select attname as name from pg_attribute where attrelid = to_regclass('migrations') and attnum > 0 order by attnum",
  );
  if (columns.length === 0) return false;
  if (columns.map(({ name }) => name).join() === "id,name,run_on") {
    const [first] = await sql<{ name: string }>("select name from migrations order by id limit 1");
    if (!first || first.name === FIRST_MIGRATION) return first !== undefined;
  }
  throw new DatabaseSetupError(
    'The database has a "migrations" table of another application. Give Reviewgraph a database of its own.',
  );
}

/**
 * Runs `work` while no other replica is migrating. The lock belongs to a transaction, since a pooler would hand a
 * session's lock on to its next client. We poll for it, so that waiting replicas do not use up the pooler's
 * connections.
 */
function whileLocked(database: Database, work: () => Promise<void>): Promise<void> {
  return withoutTimeLimit(database, async (holder) => {
    for (;;) {
      await holder.query("begin; set local idle_in_transaction_session_timeout = 0");
      const { rows } = await holder.query("select pg_try_advisory_xact_lock($1) as locked", [MIGRATION_LOCK]);
      if (rows[0].locked) break;
      await holder.query("rollback");
      await sleep(LOCK_POLL);
    }
    await work();
    await holder.query(JIT_OFF);
    await holder.query("commit");
  });
}

async function refuseNewerSchema(sql: Sql): Promise<void> {
  if (!(await isSetUp(sql))) return;
  const [unknown] = await sql<{ name: string }>("select name from migrations where name || '.sql' <> all($1)", [
    await readdir(MIGRATIONS),
  ]);
  if (unknown) {
    throw new DatabaseSetupError(
      `The database was migrated by a newer Reviewgraph (${unknown.name}). Upgrade, or restore an earlier backup.`,
    );
  }
}
