import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { until } from "./waiting.js";

const run = promisify(execFile);
const NOBODY = 65_534;
/** PostgreSQL and PgBouncer refuse to run as root. */
export const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

/** Below the range of outgoing ports, so that nothing takes it while the server is down. */
export async function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch {
    return freePort();
  }
  await once(probe.close(), "close");
  return port;
}

/** A PostgreSQL server of the test's own, which it may crash. */
export async function startCluster() {
  const folder = await mkdtemp(join(tmpdir(), "reviewgraph-cluster-"));
  const binaries = await run("pg_config", ["--bindir"]).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
  if (UNPRIVILEGED) await chown(folder, NOBODY, NOBODY);
  const options = { ...UNPRIVILEGED, cwd: folder };
  const layout = ["--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  await run(join(binaries, "initdb"), ["-D", folder, ...layout], options);
  const port = await freePort();
  const urlOf = (name) => `postgres://test@127.0.0.1:${port}/${name}`;
  const administer = async (statement) => {
    const client = new pg.Client(urlOf("postgres"));
    await client.connect();
    await client.query(statement).finally(() => client.end());
    return true;
  };

  let server: ChildProcess | undefined;
  const cluster = {
    async start() {
      const address = ["-h", "127.0.0.1", "-p", String(port), "-k", ""];
      server = spawn(join(binaries, "postgres"), ["-D", folder, ...address], { ...options, stdio: "ignore" });
      await until(() => administer("select").catch(() => false));
    },
    /** An immediate shutdown: the next start recovers from the write-ahead log. */
    async crash() {
      if (server?.kill("SIGQUIT")) await once(server, "exit");
    },
    async createDatabase(name) {
      await administer(`create database ${name}`);
      return urlOf(name);
    },
    async remove() {
      await cluster.crash();
      await rm(folder, { recursive: true });
    },
  };
  await cluster.start();
  return cluster;
}
