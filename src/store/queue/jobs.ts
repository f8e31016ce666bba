import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";
import { toJson } from "../database/to-json.js";

export interface JobSpec {
  task: string;
  payload: object;
  /** Jobs that share a queue run one at a time, across all replicas. */
  queue?: string;
  /** A waiting job with the same key is replaced. */
  key?: string;
  /** If true, the job goes ahead of any backlog, since someone is waiting for it. */
  urgent?: boolean;
  /** The earliest time to run it, by this process's real clock. If missing, it runs at once. */
  runAt?: Time;
}

export interface QueueCounts {
  /** Those that are running, or due to run. */
  due: number;
  /** Those that are waiting for a later time, including retries. */
  scheduled: number;
  /** Those that have run out of attempts. */
  failed: number;
  oldestDueSeconds: number;
}

// With the queue's exponential back-off, the last attempt comes about ten hours after the first.
const MAX_ATTEMPTS = 11;
const GAVE_UP = "attempts >= max_attempts and locked_at is null";
// When a new job takes the key of a running one, the queue strips the old job of its key and attempts. It has not
// failed.
const REPLACED = "coalesce(flags ? 'keyed', false) and key is null";
// The one use of a private table: no public view or function gives payloads. package.json pins the version for it.
const PAYLOADS = "(select id, payload from graphile_worker._private_jobs) payloads";

/** Every job has this flag, except those that release 0.1.0 stored. */
export const EVERY_JOB: string = "job";

/**
 * Returns the flag for an installation's jobs. A lane skips them while that installation has its share of the workers.
 */
export function installationFlag({ installationId = 0 }: { installationId?: number }): string {
  return `installation:${installationId}`;
}

/** Selects the jobs that are still to run, as `JobSpec`s. */
export const WAITING_JOBS: string = `
  select task_identifier as task, payload, queue_name as queue, key, priority < 0 as urgent,
    date_part('epoch', run_at) * 1000 as "runAt"
  from graphile_worker.jobs join ${PAYLOADS} using (id) where attempts < max_attempts`;

export async function insertJobs(sql: Sql, jobs: readonly JobSpec[]): Promise<void> {
  // One statement cannot replace the same keyed job twice.
  const distinct = new Map(jobs.map((job, position) => [job.key ?? position, job]));
  // Replicas take the keys in one order, so they cannot deadlock.
  const inOrder = [...distinct.values()].sort((first, second) => (first.key ?? "").localeCompare(second.key ?? ""));
  const specs = inOrder.map((job) => ({
    identifier: job.task,
    payload: job.payload,
    queue_name: job.queue,
    job_key: job.key,
    // The time is sent as a delay, since the database's clock may differ from ours.
    wait: job.runAt && job.runAt - Date.now(),
    priority: job.urgent ? -1 : 0,
    flags: [EVERY_JOB, installationFlag(job.payload), ...(job.key ? ["keyed"] : [])],
  }));
  await sql(
    `select count(*) from graphile_worker.add_jobs(array(
       select (
         identifier, payload, queue_name, now() + wait * interval '1 millisecond', ${MAX_ATTEMPTS}, job_key, priority, flags
       )::graphile_worker.job_spec
       from json_to_recordset($1)
         as (identifier text, payload json, queue_name text, wait float, job_key text, priority smallint, flags text[])
     ))`,
    [toJson(specs)],
  );
}

export async function countJobs(sql: Sql): Promise<QueueCounts> {
  const [counts] = await sql<QueueCounts>(
    `select count(*) filter (where not gave_up and run_at <= now()) as due,
       count(*) filter (where not gave_up and run_at > now()) as scheduled,
       count(*) filter (where gave_up and not replaced) as failed,
       greatest(0, date_part('epoch', now() - min(run_at) filter (where not gave_up))) as "oldestDueSeconds"
     from (select run_at, ${GAVE_UP} as gave_up, ${REPLACED} as replaced from graphile_worker.jobs) jobs`,
  );
  return counts!;
}

/**
 * Deletes the jobs that ran out of attempts more than `keepFor` ms ago. The queue itself deletes those that succeed.
 */
export async function pruneFailedJobs(sql: Sql, keepFor: number): Promise<void> {
  await sql(
    `select count(*) from graphile_worker.complete_jobs(array(
       select id from graphile_worker.jobs
       where ${GAVE_UP} and (${REPLACED} or updated_at < now() - $1 * interval '1 millisecond')
     ))`,
    [keepFor],
  );
}

/**
 * Deletes the jobs for this person's own reviews and comments, and failed jobs that name them. Other jobs that name
 * them, such as a push, hold other people's work too, and are deleted once they have run.
 */
export async function dropJobsOf(sql: Sql, person: { id: number; pattern: string }): Promise<void> {
  await sql(
    `select count(*) from graphile_worker.complete_jobs(array(
       select id from graphile_worker.jobs join ${PAYLOADS} using (id)
       where payload -> 'person' ->> 'id' = $1 or (${GAVE_UP} and concat(payload, last_error) ~* $2)
     ))`,
    [person.id, person.pattern],
  );
}
