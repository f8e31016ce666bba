import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Job,
  Logger as QueueLogger,
  type RunOnceOptions,
  runTaskListOnce,
  type TaskList,
  type WorkerEvents,
  type WorkerPool,
} from "graphile-worker";
import type pg from "pg";
import type { Logger } from "pino";
import type { Database } from "../database/database.js";
import { installationFlag } from "./jobs.js";

export interface LaneSpec {
  tasks: TaskList;
  /** How many jobs run at once. One installation can use half of these. */
  concurrency: number;
}

/** Polling finds the retries that have come due, and the jobs that another replica has no room for. */
const POLL_INTERVAL = 500;
const WAIT_AFTER_ERROR = 1_000;

/**
 * Runs the jobs of one set of tasks. It takes jobs from the queue one at a time, so that no installation can exceed
 * its share, and starts a graphile-worker pool of one for each.
 *
 * The library's long-lived pools do not suit: they need LISTEN, which neither the embedded database nor a connection
 * pooler can give, and their workers all look for jobs at once.
 */
export class Lane {
  /** Each running job, by its pool. A job stays here until its end has been recorded, or has failed to be. */
  private readonly running = new Map<WorkerPool, Job>();
  private readonly events = new EventEmitter();
  private options: RunOnceOptions;
  private mayBeWork = true;
  private isStopping = false;
  private readonly dispatching: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly spec: LaneSpec,
    private readonly log: Logger,
  ) {
    this.options = this.createOptions();
    this.dispatching = this.dispatch();
  }

  /** The ids under which this lane holds locks. Once an id is missing from the heartbeat, its locks are released. */
  get workerIds(): string[] {
    return Array.from(this.running.keys(), ({ id }) => id);
  }

  runs(task: string): boolean {
    return task in this.spec.tasks;
  }

  /** Makes the lane look for a job now, and not at its next poll. */
  wake(): void {
    this.mayBeWork = true;
    this.events.emit("wake");
  }

  /** Resolves once the running jobs have finished. */
  async stop(): Promise<void> {
    this.isStopping = true;
    this.wake();
    await this.dispatching;
    await Promise.allSettled(Array.from(this.running.keys(), (pool) => pool.gracefulShutdown()));
  }

  private async dispatch(): Promise<void> {
    const polling = setInterval(() => this.wake(), POLL_INTERVAL);
    while (!this.isStopping) {
      if (this.mayBeWork && this.running.size < this.spec.concurrency) await this.startNextJob();
      else await once(this.events, "wake");
    }
    clearInterval(polling);
  }

  /** Resolves once a job has started, or none was found. */
  private async startNextJob(): Promise<void> {
    this.mayBeWork = false;
    // The library only calls `query`, so the whole pool can serve, and no job holds a connection while it runs.
    const pool = runTaskListOnce(this.options, this.spec.tasks, this.database.pool as pg.Pool & pg.PoolClient);
    const ended = pool.promise.catch(() => {});
    const [found] = (await once(this.events, "looked")) as [Job | Error | undefined];
    if (found instanceof Error) {
      // The library remembers a failure to read the tasks' ids for as long as it is given the same options.
      this.options = this.createOptions();
      await sleep(WAIT_AFTER_ERROR);
    } else if (found) {
      this.running.set(pool, found);
      this.mayBeWork = true;
      ended.then(() => {
        this.running.delete(pool);
        this.wake();
      });
    }
  }

  private createOptions(): RunOnceOptions {
    const events = new EventEmitter() as WorkerEvents;
    events.on("worker:getJob:empty", () => this.events.emit("looked"));
    events.on("job:start", ({ worker, job }) => {
      // A released worker finishes its job, and takes no other.
      worker.release();
      this.events.emit("looked", job);
    });
    events.on("worker:getJob:error", ({ worker, error }) => {
      // A worker that ends by itself prints its error to the console, outside the log.
      worker.release(true);
      this.events.emit("looked", error);
    });
    return {
      events,
      forbiddenFlags: () => atTheirShare([...this.running.values()], this.spec.concurrency),
      noHandleSignals: true,
      // Statement names would clash in the embedded database's one session, and be lost behind a connection pooler.
      noPreparedStatements: true,
      logger: new QueueLogger(() => (_level, message) => this.log.trace(message)),
      // Only with batching does a pool wait for a job's end to be recorded, and handle a failure to record it.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
    };
  }
}

/**
 * Returns the flags of the installations that must wait. An installation gets another worker only while it holds fewer
 * than are idle. So with 16 workers, four slow installations take 8, 4, 2 and 1, and a fifth still finds one.
 */
function atTheirShare(running: readonly Job[], workers: number): string[] {
  const flags = running.map(({ payload }) => installationFlag(payload as object));
  const held = (flag: string): number => flags.filter((each) => each === flag).length;
  return [...new Set(flags)].filter((flag) => held(flag) >= workers - running.length);
}
