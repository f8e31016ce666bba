import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { connect } from "../../src/store/database/database.js";
import { openDatabase } from "../../src/store/database/open.js";
import { startStandIn } from "../../stand-in/index.js";
import { run, scratchFolder } from "../cli/spawn.js";
import { freshDatabase, SERVER_URL } from "../support/database.js";
import { selfSignedCertificate } from "./support/certificate.js";
import { freePort, UNPRIVILEGED } from "./support/cluster.js";
import { killProcesses, REPLICA, startProcess } from "./support/processes.js";
import { newOrganisation, outcomeOf, pathOf, SERVED_ONCE } from "./support/scenes.js";
import { until, untilIdle } from "./support/waiting.js";

const PGBOUNCER = ["/usr/sbin", ...process.env.PATH.split(":")].map((dir) => join(dir, "pgbouncer")).find(existsSync);
const open = (databaseUrl) => openDatabase({ databaseUrl, dataDir: "" }, () => {});

async function emptyDatabase() {
  const { env, drop } = await freshDatabase();
  const { sql, close } = connect({ connectionString: env.DATABASE_URL }, () => {});
  onTestFinished(() => close().then(drop));
  return { env, sql, url: new URL(env.DATABASE_URL) };
}

it.each([["erase", "id:7"], ["doctor"], ["move-database"]])(
  "%s makes no database in the wrong folder",
  async (...words) => {
    const cwd = scratchFolder();
    const env = words[0] === "move-database" ? { DATABASE_URL: "postgres://127.0.0.1:1/none" } : {};
    const { status, stdout, stderr } = await run(words, { cwd, env });
    expect(stdout + stderr).toContain("There is no database in");
    expect([status, readdirSync(cwd)]).toEqual([1, []]);
  },
);

it("names the fix for a certificate that is not trusted", async () => {
  const { key, cert } = selfSignedCertificate(scratchFolder());
  const server = createServer((socket) =>
    socket.once("data", () => {
      socket.write("S");
      new TLSSocket(socket, { isServer: true, key, cert }).on("error", () => {}).resume();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await expect(open(`postgres://127.0.0.1:${server.address().port}/app?sslmode=verify-full`)).rejects.toThrow(
    /certificate is not trusted.*sslrootcert/,
  );
});

describe.skipIf(!SERVER_URL)("on a server", () => {
  it.each([[["erase", "id:7"]], [["doctor"]]])("%j sets up no empty database", async (words) => {
    const { env, sql } = await emptyDatabase();
    const { status, stdout, stderr } = await run(words, { cwd: scratchFolder(), env });
    expect(stdout + stderr).toContain("holds no Reviewgraph tables");
    expect([status, await sql("select from pg_tables where schemaname = 'public'")]).toEqual([1, []]);
  });

  it.each([
    "create table migrations (id serial, migration text, batch integer)",
    "create table migrations (id serial, name text, run_on timestamp); insert into migrations (name) values ('1_shop')",
  ])("leaves another application's migrations alone: %s", async (statement) => {
    const { env, sql } = await emptyDatabase();
    await sql(statement);
    await expect(open(env.DATABASE_URL)).rejects.toThrow(/table of another application/);
    expect(await sql("select from pg_tables where schemaname = 'public'")).toHaveLength(1);
  });

  it("says what to grant a user who may not create tables, and that is enough", async () => {
    const { sql, url } = await emptyDatabase();
    const name = url.pathname.slice(1);
    await sql(`create role ${name} login password 'secret'`);
    onTestFinished(async () => void (await sql(`drop owned by ${name}; drop role ${name}`)));
    const limited = Object.assign(new URL(url), { username: name, password: "secret" }).href;
    for (const where of ["schema public", `database ${name}`]) {
      await expect(open(limited)).rejects.toThrow(/may not create tables.*grant it CREATE/);
      await sql(`grant create on ${where} to ${name}`);
    }
    await (await open(limited)).close();
  });

  it.skipIf(!PGBOUNCER)(
    "replicas work behind PgBouncer in transaction mode, and leave nothing in its sessions",
    async () => {
      const { sql, url } = await emptyDatabase();
      const pooled = await startPgBouncer(url);
      const github = await startStandIn();
      onTestFinished(() => killProcesses().then(github.close));
      const start = () => startProcess(REPLICA, { ...github.env, DATABASE_URL: pooled });
      const replicas = [...(await Promise.all([start(), start()])), await start()];
      github.webhooks.setTargets(replicas.map(({ webhookUrl }) => webhookUrl));
      const { owner, repository } = newOrganisation(github, Date.now());
      github.install(owner);
      await untilIdle(github, sql);
      const pulls = [1, 2, 3, 4, 5, 6].map((file) => repository.openPull({ author: "ana", files: [pathOf(file)] }));
      await untilIdle(github, sql);
      expect(pulls.map((pull) => outcomeOf(github, pull))).toEqual(pulls.map(() => SERVED_ONCE));

      // Open transactions each pin one of the pooler's sessions.
      const clients = Array.from({ length: POOLED_SESSIONS }, () => new pg.Client(pooled));
      for (const client of clients) {
        await client.connect();
        await client.query("begin");
        const { rows } = await client.query(
          `select array(select pg_listening_channels()) as channels, current_setting('jit') as jit,
           (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locks`,
        );
        expect(rows).toEqual([{ channels: [], jit: "off", locks: "0" }]);
      }
      await Promise.all(clients.map((client) => client.end()));
    },
  );
});

const POOLED_SESSIONS = 3;

async function startPgBouncer({ hostname, port, username, password, pathname }) {
  const folder = scratchFolder();
  const listenPort = await freePort();
  const login = `user=${username} ${password && `password=${password}`}`;
  writeFileSync(
    join(folder, "pgbouncer.ini"),
    `[databases]\napp = host=${hostname} port=${port || 5432} dbname=${pathname.slice(1)} ${login}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${listenPort}\nunix_socket_dir =\nauth_type = any
pool_mode = transaction\ndefault_pool_size = ${POOLED_SESSIONS}\n`,
  );
  chmodSync(folder, 0o755);
  const pooler = spawn(PGBOUNCER, ["pgbouncer.ini"], { ...UNPRIVILEGED, cwd: folder });
  onTestFinished(() => void pooler.kill("SIGKILL"));
  let log = "";
  pooler.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await until(() => log.includes("process up"));
  return `postgres://${username}@127.0.0.1:${listenPort}/app`;
}
