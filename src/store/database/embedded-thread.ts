/**
 * The thread in which `embedded.ts` runs the database. It posts "serving" once it is ready, and any fault that ends it.
 */
import { fsyncSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";

export interface EmbeddedOrder {
  cluster: string;
  socket: string;
  maxConnections: number;
}

export type EmbeddedReport = "serving" | { fault: string };

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  // The default, fdatasync, does nothing in WebAssembly.
  ...["-c", "wal_sync_method=fsync"],
  // All of this memory is used from the start, and the operating system caches the files anyway.
  ...["-c", "shared_buffers=32MB"],
  // A log file that is kept for reuse still holds what was erased since.
  ...["-c", "wal_recycle=off"],
];
// The pattern is anchored, since the log also quotes stored text.
const FATAL = /^(?:(?:[\d :.-]+\w+ \[\d+\] )?(?:PANIC|FATAL): +|(?=Aborted\())(.+)/;
// Parse, Bind, Describe, Execute, Close and Flush: the messages that come before an exchange's closing Sync.
const MID_EXCHANGE = new Set(Buffer.from("PBDECH"));

/**
 * All connections share PGlite's one session, and the socket server keeps them apart only within transactions. This
 * class reports an unfinished exchange as a transaction, so that no other connection can replace a statement before it
 * is bound.
 */
class SharedSession extends PGlite {
  private midExchange = false;

  override execProtocolRawStream(...call: Parameters<PGlite["execProtocolRawStream"]>): Promise<void> {
    this.midExchange = MID_EXCHANGE.has(call[0][0] ?? 0);
    return super.execProtocolRawStream(...call);
  }

  override isInTransaction(): boolean {
    return this.midExchange || super.isInTransaction();
  }
}

const report = (message: EmbeddedReport): void => parentPort!.postMessage(message);

/** Ends the thread when PostgreSQL logs a fatal error. PGlite would ignore the error and retry for ever. */
function endOnFault(line: string): boolean {
  const fault = FATAL.exec(line)?.[1];
  if (fault) {
    report({ fault });
    process.exit(1);
  }
  return false;
}

const { cluster, socket, maxConnections } = workerData as EmbeddedOrder;
const session = new SharedSession(cluster, { startParams: START_PARAMS, onStderr: endOnFault });
await session.waitReady;
// Emscripten's file system accepts fsync and does nothing, unless it is given this operation.
const { NODEFS } = session.Module as unknown as { NODEFS: { stream_ops: object } };
Object.assign(NODEFS.stream_ops, { fsync: (stream: { nfd: number }) => fsyncSync(stream.nfd) });
await new PGLiteSocketServer({ db: session, path: socket, maxConnections }).start();
parentPort!.once("message", async () => {
  // The socket is removed last, since it is what keeps other processes out.
  await session.close();
  rmSync(socket, { force: true });
  process.exit(0);
});
report("serving");
