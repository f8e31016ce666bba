import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { lock } from "proper-lockfile";
import { openDatabase } from "../../src/store/database/open.js";

const CACHE = "node_modules/.cache/reviewgraph";

/** With this set, tests run on that PostgreSQL server; without it, on the embedded database. */
export const SERVER_URL = process.env.TEST_DATABASE_URL;

async function administer(statement) {
  const client = new pg.Client(SERVER_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The environment for an empty database of its own, and how to drop it. */
export async function freshDatabase() {
  if (!SERVER_URL) return { env: {}, drop: async () => {} };
  const name = `reviewgraph_test_${randomBytes(6).toString("hex")}`;
  await administer(`create database ${name}`);
  const url = new URL(SERVER_URL);
  url.pathname = name;
  return { env: { DATABASE_URL: url.href }, drop: () => administer(`drop database ${name} with (force)`) };
}

/** Like `freshDatabase`, but seconds quicker on the embedded database: DATA_DIR starts as a copy of a migrated one. */
export async function quickDatabase() {
  const dataDir = mkdtempSync(join(tmpdir(), "reviewgraph-"));
  if (!SERVER_URL) cpSync(await template(), dataDir, { recursive: true });
  const { env, drop } = await freshDatabase();
  return { env: { ...env, DATA_DIR: dataDir }, drop: () => drop().then(() => rmSync(dataDir, { recursive: true })) };
}

/** Returns an empty, migrated DATA_DIR. It is made again whenever a file that shapes it has changed. */
async function template() {
  const sources = ["migrations", "src/store/database"].flatMap((folder) =>
    readdirSync(folder).map((name) => join(folder, name)),
  );
  const hash = createHash("sha1");
  for (const file of [...sources, "package-lock.json"]) hash.update(file).update(readFileSync(file));
  const folder = join(CACHE, "database", hash.digest("hex"));
  mkdirSync(CACHE, { recursive: true });
  const release = await lock(CACHE, { stale: 60_000, retries: { forever: true, factor: 1, minTimeout: 100 } });
  try {
    if (!existsSync(join(folder, "done"))) {
      rmSync(join(CACHE, "database"), { recursive: true, force: true });
      // It is opened elsewhere, since the checkout's path may be too long for a socket.
      const dataDir = mkdtempSync(join(tmpdir(), "reviewgraph-"));
      await (await openDatabase({ dataDir }, () => {})).close();
      // Nothing cuts the power in a test, so a commit need not wait for the disk.
      appendFileSync(join(dataDir, "postgres/cluster/postgresql.auto.conf"), "fsync = off\n");
      cpSync(dataDir, folder, { recursive: true });
      rmSync(dataDir, { recursive: true });
      mkdirSync(join(folder, "done"));
    }
  } finally {
    await release();
  }
  return folder;
}
