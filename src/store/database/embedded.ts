/** Runs PGlite in a thread, behind a Unix socket, so that `pg` is the only driver and the SQL is a server's. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdir, open, readdir, rename, rm, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { lock } from "proper-lockfile";
import { POOL_SIZE } from "./database.js";
import type { EmbeddedOrder, EmbeddedReport } from "./embedded-thread.js";
import { DatabaseSetupError } from "./setup-error.js";
import { isServed, socketPath } from "./socket.js";

// These are always the built files, since a thread cannot load TypeScript.
const THREAD = new URL("../../../dist/store/database/embedded-thread.js", import.meta.url);
const CREATE_CLUSTER = fileURLToPath(new URL("create-cluster.js", THREAD));
const WAIT_FOR_LOCK = { retries: 160, factor: 1, minTimeout: 250 };
const RESTART_DELAY = 3_000;
const STOP_WITHIN = 20_000;
/** The write-ahead log grows by this much at a time. */
const LEAST_FREE_BYTES = 16 * 1024 * 1024;

// Node.js lets a write past `ulimit -f` fail like any other, but the lock library would end the process without a word.
process.on("SIGXFSZ", () => {});

interface Running {
  thread: Worker;
  /** Resolves when the thread ends, to the reason why it did. */
  ended: Promise<string>;
}

export function hasCluster(folder: string): boolean {
  return existsSync(join(folder, "cluster"));
}

/**
 * Serves the database in `folder`, and returns how to stop it. After a fault such as a full disk, it is started again
 * until that succeeds, and recovers from its log as a server would.
 */
export async function startEmbedded(folder: string, onError: (error: Error) => void): Promise<() => Promise<void>> {
  await mkdir(folder, { recursive: true });
  // The socket has no authentication.
  await chmod(folder, 0o700);
  let running = await start(folder);
  const stopping = new AbortController();
  const { signal } = stopping;
  const supervising = (async () => {
    while (!signal.aborted) {
      const stop = (): void => stopThread(running.thread);
      signal.addEventListener("abort", stop);
      const fault = await running.ended;
      signal.removeEventListener("abort", stop);
      if (!signal.aborted) onError(await explainFault(folder, fault));
      while (await sleep(RESTART_DELAY, true, { signal }).catch(() => false)) {
        const restarted = await start(folder).catch(onError);
        if (!restarted) continue;
        running = restarted;
        break;
      }
    }
    // It may have been started just as the order to stop came.
    stopThread(running.thread);
    await running.ended;
  })();
  return () => {
    stopping.abort();
    return supervising;
  };
}

/** Returns an error that quotes PostgreSQL's message, and gives its likely cause and the fix. */
export async function explainFault(folder: string, fault: string): Promise<DatabaseSetupError> {
  const { bavail, bsize } = await statfs(folder);
  const isFull = bavail * bsize < LEAST_FREE_BYTES || /No space left|File too large|quota exceeded/i.test(fault);
  return new DatabaseSetupError(
    isFull
      ? `The embedded database has no room in ${folder} (${fault}). Free some disk space; nothing stored is lost.`
      : `The embedded database in ${folder} is damaged or unreadable (${fault}). Restore DATA_DIR from a backup, or move it aside to start afresh.`,
  );
}

/**
 * Refuses to start if another process answers on the socket, which closes when its owner dies. The lock keeps a second
 * process out until the socket is open.
 */
async function start(folder: string): Promise<Running> {
  const options = { stale: 30_000, lockfilePath: join(folder, "lock") };
  const release = await lock(folder, options).catch((error) =>
    error.code === "ELOCKED" ? lock(folder, { ...options, retries: WAIT_FOR_LOCK }) : Promise.reject(error),
  );
  try {
    if (await isServed(folder)) {
      throw new DatabaseSetupError(
        `Another Reviewgraph process is using ${folder}. Stop it, or set DATABASE_URL to share a PostgreSQL server.`,
      );
    }
    await rm(socketPath(folder), { force: true });
    const cluster = join(folder, "cluster");
    if (!hasCluster(folder)) await createCluster(cluster);
    // PGlite would take the folder for a new one, and write an empty database over it.
    if (!existsSync(join(cluster, "PG_VERSION"))) throw await explainFault(folder, "PG_VERSION is missing");
    return await startThread(folder, { cluster, socket: socketPath(folder), maxConnections: 4 * POOL_SIZE });
  } finally {
    await release();
  }
}

async function startThread(folder: string, order: EmbeddedOrder): Promise<Running> {
  const thread = new Worker(THREAD, { workerData: order, execArgv: [] });
  let fault = "it ended without a word";
  thread.on("error", (error) => {
    fault = error.message;
  });
  const ended = new Promise<string>((resolve) => thread.once("exit", () => resolve(fault)));
  const serving = new Promise<undefined>((resolve) =>
    thread.on("message", (report: EmbeddedReport) => {
      if (report === "serving") resolve(undefined);
      else fault = report.fault;
    }),
  );
  if ((await Promise.race([serving, ended])) !== undefined) throw await explainFault(folder, fault);
  return { thread, ended };
}

function stopThread(thread: Worker): void {
  thread.postMessage("stop");
  setTimeout(() => thread.terminate(), STOP_WITHIN).unref();
}

/**
 * Creates the database beside its final place and then moves it there, so that a first start that is cut off leaves no
 * half-made database. Creating one takes more memory than running one, so it has a process of its own.
 */
async function createCluster(cluster: string): Promise<void> {
  const draft = `${cluster}.new`;
  await rm(draft, { recursive: true, force: true });
  try {
    await promisify(execFile)(process.execPath, ["--liftoff-only", "--max-semi-space-size=1", CREATE_CLUSTER, draft]);
  } catch (error) {
    const { stderr, signal } = error as { stderr?: string; signal?: string };
    const cause = stderr?.match(/(?:FATAL|PANIC|error): +(.*)/)?.[1] ?? signal ?? stderr?.trim();
    await rm(draft, { recursive: true, force: true });
    throw new DatabaseSetupError(
      `The embedded database could not be created in ${dirname(cluster)} (${cause}). It needs 100 MB of disk and 600 MB of memory.`,
    );
  }
  for (const file of await readdir(draft, { recursive: true })) await flush(join(draft, file));
  await rename(draft, cluster);
  await flush(dirname(cluster));
}

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}
