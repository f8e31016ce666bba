import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Job,
  Logger as QueueLogger,
  runTaskList,
  type TaskList,
  type WorkerEvents,
  type WorkerPool,
} from "graphile-worker";
import type pg from "pg";
import type { Logger } from "pino";
import type { Database } from "../database/database.js";
import { EVERY_JOB, installationFlag } from "./jobs.js";
import { Turnstile } from "./turnstile.js";

export interface LaneSpec {
  tasks: TaskList;
  /** One installation can use half of these. */
  concurrency: number;
}

/** Finds the jobs that have come due, and those that another replica has no worker for. */
const POLL_INTERVAL = 250;
const RESTART_DELAY = 1_000;
// A job's queue is unlocked a moment after the job ends, and nothing announces that.
const UNLOCK_DELAYS = [4, 25, 150];

/**
 * Workers for one set of tasks. After a database error a pool may hold locks that it no longer knows of, so it is
 * retired and another takes its place: once its heartbeat stops, those locks are released.
 */
export class Lane {
  /** By id, each with the promise of its end. */
  private readonly pools = new Map<string, Promise<unknown>>();
  private turnstile = new Turnstile();
  private readonly stopping = new AbortController();
  private readonly supervising: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly spec: LaneSpec,
    private readonly log: Logger,
  ) {
    this.supervising = this.supervise();
  }

  get workerIds(): string[] {
    return [...this.pools.keys()];
  }

  runs(task: string): boolean {
    return task in this.spec.tasks;
  }

  wake(): void {
    this.turnstile.wake();
  }

  /** Resolves once the running jobs have finished. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.supervising;
    await Promise.all(this.pools.values());
  }

  private async supervise(): Promise<void> {
    const { signal } = this.stopping;
    const polling = setInterval(() => this.wake(), POLL_INTERVAL);
    while (!signal.aborted) {
      const events = new EventEmitter();
      this.turnstile = new Turnstile();
      const pool = this.startPool(events, this.turnstile);
      await once(events, "broken", { signal }).catch(() => {});
      Promise.resolve(pool.gracefulShutdown()).catch(() => {});
      this.turnstile.close();
      await sleep(RESTART_DELAY, undefined, { signal }).catch(() => {});
    }
    clearInterval(polling);
  }

  private startPool(events: EventEmitter, turnstile: Turnstile): WorkerPool {
    const { concurrency, tasks } = this.spec;
    const running = new Set<Job>();
    const pool = runTaskList(
      {
        concurrency,
        // A worker calls this each time before it looks for a job, so this is where an idle one waits.
        async forbiddenFlags() {
          await turnstile.enter();
          return turnstile.closed ? [EVERY_JOB] : atTheirShare([...running], concurrency);
        },
        pollInterval: 1,
        noHandleSignals: true,
        // Statement names would clash in the embedded database's one session, and be lost behind a connection pooler.
        noPreparedStatements: true,
        events: events as WorkerEvents,
        logger: new QueueLogger(() => (_level, message) => this.log.trace(message)),
        // Unbatched, a failure to record a job's end is an unhandled rejection.
        preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
      },
      tasks,
      withoutListening(this.database.pool),
    );
    const retire = (): boolean => events.emit("broken");
    events.on("worker:getJob:error", retire).on("pool:fatalError", retire).on("pool:gracefulShutdown", retire);
    events.on("worker:getJob:empty", () => turnstile.leave());
    events.on("job:start", ({ job }) => {
      running.add(job);
      turnstile.wake();
      turnstile.leave();
    });
    events.on("job:complete", ({ job }) => {
      running.delete(job);
      turnstile.wake();
      for (const delay of UNLOCK_DELAYS) setTimeout(() => this.wake(), delay).unref();
    });
    // Once a job's end has gone unrecorded, graphile-worker miscounts its pending writes and may never settle the promise.
    const brokeAndDrained = Promise.all([
      once(events, "pool:fatalError"),
      once(events, "pool:gracefulShutdown:complete"),
    ]);
    const ended = Promise.race([pool.promise.catch(() => {}), brokeAndDrained]);
    this.pools.set(
      pool.id,
      ended.then(() => this.pools.delete(pool.id)),
    );
    return pool;
  }
}

/**
 * The flags of the installations that must wait. One gets another worker only while it holds fewer than are idle, so
 * of sixteen, slow ones take eight, four, two and one, and the next still finds a worker.
 */
function atTheirShare(running: readonly Job[], workers: number): string[] {
  const flags = running.map(({ payload }) => installationFlag(payload as object));
  const held = (flag: string): number => flags.filter((each) => each === flag).length;
  return [...new Set(flags)].filter((flag) => held(flag) >= workers - running.length);
}

/**
 * LISTEN needs a session of its own, which neither the embedded database nor a pooler in transaction mode can give.
 * graphile-worker has no option to do without, but only its listener passes `connect` a callback.
 */
function withoutListening(pool: pg.Pool): pg.Pool {
  return { connect: (listener?: unknown) => (listener ? undefined : pool.connect()) } as pg.Pool;
}
