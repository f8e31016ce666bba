/**
 * This folder is the durable job queue, on graphile-worker. `jobs.ts` stores and counts jobs. A `Lane` runs some kinds
 * of job with workers of its own, so that a backfill cannot hold up a new pull request. `heartbeat.ts` frees the jobs
 * of a process that has died.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../database/database.js";
import { recordHeartbeat, releaseDeadWorkers } from "./heartbeat.js";
import { insertJobs, type JobSpec } from "./jobs.js";
import { Lane, type LaneSpec } from "./lane.js";

const HEARTBEATS_PER_TIMEOUT = 6;
/** When this many callers share one commit, deliveries are arriving in a burst. */
const BURST = 16;
const BURST_PAUSE = 100;

interface Batch {
  jobs: JobSpec[];
  callers: number;
  stored: Promise<void>;
}

export class JobQueue {
  private lanes: Lane[] = [];
  private heartbeat: NodeJS.Timeout | undefined;
  private lastBeatLanded = false;
  private gathering: Batch | undefined;
  private refused: JobSpec[] | undefined;
  private lastBurst = -Infinity;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly log: Logger,
  ) {}

  /** Resolves once the jobs are committed. Those added while a commit is under way share the next one. */
  async add(...jobs: JobSpec[]): Promise<void> {
    if (jobs.length === 0) return;
    this.gathering ??= this.openBatch();
    this.gathering.jobs.push(...jobs);
    if (++this.gathering.callers >= BURST) this.lastBurst = performance.now();
    await this.gathering.stored;
  }

  /**
   * Returns whether a delivery could be stored now. A full disk still answers reads, so after a failed write this tries
   * to store the same jobs again. That is harmless, since any job may run twice.
   */
  async canStore(): Promise<boolean> {
    try {
      if (this.refused) await this.add(...this.refused);
      return (await this.database.sql("select where current_setting('transaction_read_only') = 'off'")).length > 0;
    } catch {
      return false;
    }
  }

  /**
   * Pauses a job for 100 ms during a burst of deliveries. GitHub soon gives up on an answer, while a stored job can
   * wait.
   */
  async giveWay(): Promise<void> {
    if (performance.now() - this.lastBurst < BURST_PAUSE) await sleep(BURST_PAUSE);
  }

  /** `workerTimeout` is how long a worker may stay silent before its jobs go to another. */
  start(lanes: readonly LaneSpec[], workerTimeout: number): void {
    this.lanes = lanes.map((lane) => new Lane(this.database, lane, this.log));
    this.heartbeat = setInterval(() => this.beat(workerTimeout), workerTimeout / HEARTBEATS_PER_TIMEOUT);
  }

  async stop(): Promise<void> {
    await Promise.all(this.lanes.map((lane) => lane.stop()));
    clearInterval(this.heartbeat);
  }

  private openBatch(): Batch {
    const jobs: JobSpec[] = [];
    const stored = this.writing.then(async () => {
      this.gathering = undefined;
      await insertJobs(this.database.sql, jobs).catch((error) => {
        this.refused ??= jobs;
        throw error;
      });
      this.refused = undefined;
      for (const job of jobs) this.wakeLaneFor(job);
    });
    this.writing = stored.catch(() => {});
    return { jobs, callers: 0, stored };
  }

  private wakeLaneFor({ task, runAt }: JobSpec): void {
    const lane = this.lanes.find((each) => each.runs(task));
    if (runAt === undefined) lane?.wake();
    else setTimeout(() => lane?.wake(), Math.max(0, runAt - Date.now())).unref();
  }

  private async beat(workerTimeout: number): Promise<void> {
    try {
      await recordHeartbeat(
        this.database.sql,
        this.lanes.flatMap((lane) => lane.workerIds),
      );
      // Just after an outage every worker looks dead, so the others get one heartbeat in which to show that they are
      // alive.
      if (this.lastBeatLanded) await releaseDeadWorkers(this.database.sql, workerTimeout);
      this.lastBeatLanded = true;
    } catch (error) {
      this.lastBeatLanded = false;
      this.log.warn({ err: error }, "Heartbeat failed");
    }
  }
}
