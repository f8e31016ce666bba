// The store folder holds all of the app's SQL, with one file for each subject, such as people.ts or decisions.ts.
//
// This subfolder opens the database, which is a PostgreSQL server or an embedded one (PGlite) in DATA_DIR. The rest of
// the app sees only the `Database` in this file, and cannot tell which it is. Start at `open.ts` to follow a start-up.
import pg from "pg";

/** Runs one parameterised statement. Ids and counts come back as numbers, and times as epoch milliseconds. */
export type Sql = <Row = unknown>(text: string, values?: unknown[]) => Promise<Row[]>;

export interface Database {
  sql: Sql;
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  pool: pg.Pool;
  /** Lets another thread open the same database. */
  connection: ConnectionSettings;
  close(): Promise<void>;
}

export type ConnectionSettings = Pick<pg.ClientConfig, "connectionString" | "host" | "user" | "database">;

export const POOL_SIZE: number = 16;
// GitHub waits 10 s for an answer, and should get our 5xx rather than its own time-out.
const CONNECT_TIMEOUT = 5_000;
// A server that vanishes in a failover never answers, and TCP would take a quarter of an hour to say so.
const QUERY_TIMEOUT = 60_000;
const KEEP_ALIVE_DELAY = 10_000;
// A replica that vanishes in a transaction must not keep its locks. The embedded database has no such limit, since
// ending its one session would stop it.
const BEGIN_ON_SERVER = "begin; set local idle_in_transaction_session_timeout = '30s'";

const types = new pg.TypeOverrides();
const parseTimestamp = pg.types.getTypeParser(pg.types.builtins.TIMESTAMPTZ);
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text: string) => parseTimestamp(text).getTime());

export function connect(connection: ConnectionSettings, onError: (error: Error) => void): Database {
  const pool = new pg.Pool({
    ...connection,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT,
    query_timeout: QUERY_TIMEOUT,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_DELAY,
    // A server would compile any query that looks costly (JIT), which takes longer than running ours does.
    onConnect: connection.connectionString ? (client) => client.query("set jit = off") : undefined,
  });
  // Without both listeners, a database restart would end the process.
  pool.on("error", onError);
  pool.on("connect", (client) => client.on("error", onError));
  return {
    sql: sqlOn(pool),
    pool,
    connection,
    close: () => pool.end(),
    async transaction(work) {
      const client = await pool.connect();
      let broken = false;
      try {
        await client.query(connection.connectionString ? BEGIN_ON_SERVER : "begin");
        const result = await work(sqlOn(client));
        await client.query("commit");
        return result;
      } catch (error) {
        await client.query("rollback").catch(() => {
          broken = true;
        });
        throw error;
      } finally {
        client.release(broken);
      }
    },
  };
}

/** Runs `work` on a connection of its own, without the pool's one-minute limit on a statement. */
export async function withoutTimeLimit<Result>(
  { connection }: Database,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(connection).on("error", () => {});
  await client.connect();
  return work(client).finally(() => client.end());
}

function sqlOn(client: pg.Pool | pg.PoolClient): Sql {
  return async (text, values) => (await client.query({ text, values, types })).rows;
}
