/**
 * Finds what keeps a running app from working: stuck jobs, exhausted quotas and a wrong clock. `doctor`, the metrics
 * and the dashboard all show these.
 */
import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";
import { MAX_MESSAGE_LENGTH } from "./failures.js";

export interface RecurringJob {
  job: string;
  installationId?: number;
  repositoryId?: number;
}

export interface StuckJob {
  job: string;
  /** The repositories that are waiting for the job. */
  repositories: { id: number; fullName: string }[];
  /** How many times in a row it has failed. */
  failures: number;
  since: Time;
  message: string;
}

export interface Trouble {
  stuck: StuckJob[];
  exhausted: { installationId: number; account: string; until: Time }[];
  /** How far this process's clock is ahead of the database's, in milliseconds; 0 when they agree. */
  clockSkew: number;
}

// One or two failures are routine, since GitHub fails a call now and then.
const STUCK_AFTER_FAILURES = 3;
const TOLERATED_SKEW = 5_000;
const ACTIVE = `
  select repositories.id, installation_id, owner, name
  from repositories join installations on installations.id = installation_id
  where repositories.removed_at is null and installations.removed_at is null and not suspended and not archived
    and ($1::bigint[] is null or repositories.id = any($1))`;

/**
 * Returns the present trouble. Given `repositoryIds`, it reveals nothing of any other repository, even in an error's
 * message.
 */
export async function findTrouble(sql: Sql, repositoryIds?: readonly number[]): Promise<Trouble> {
  const stuck = await sql<StuckJob>(
    `select job, coalesce(repositories, '[]') as repositories, failures, since,
       case when $1::bigint[] is null or repository_id is not null then message else '' end as message
     from failing_jobs failing, lateral (
       select json_agg(json_build_object('id', id, 'fullName', owner || '/' || name) order by id) as repositories
       from (${ACTIVE}) active
       where id = coalesce(repository_id, id) and installation_id = coalesce(failing.installation_id, installation_id)
     ) waiting
     where failures >= $2 and (repositories is not null or ($1::bigint[] is null and repository_id is null))
     order by since, job`,
    [repositoryIds, STUCK_AFTER_FAILURES],
  );
  const exhausted = await sql<Trouble["exhausted"][number]>(
    `select installations.id as "installationId", coalesce(min(owner), installations.id::text) as account,
       exhausted_until as until
     from installations left join (${ACTIVE}) active on installation_id = installations.id
     where exhausted_until > now() and ($1::bigint[] is null or active.id is not null)
     group by installations.id order by 2`,
    [repositoryIds],
  );
  return { stuck, exhausted, clockSkew: await measureClockSkew(sql) };
}

/**
 * Returns `Trouble.clockSkew`. It allows for the time that the query took, so that a slow answer is not taken for skew.
 */
async function measureClockSkew(sql: Sql): Promise<number> {
  const asked = Date.now();
  const { at } = (await sql<{ at: Time }>("select clock_timestamp() as at"))[0]!;
  const skew = Math.max(asked - at, 0) + Math.min(Date.now() - at, 0);
  return Math.abs(skew) > TOLERATED_SKEW ? skew : 0;
}

export async function countFailure(sql: Sql, which: RecurringJob, at: Time, message: string): Promise<void> {
  await sql(
    `insert into failing_jobs values ($1, $2, $3, 1, $4, left($5, $6))
     on conflict (job, installation_id, repository_id)
     do update set failures = failing_jobs.failures + 1, message = excluded.message`,
    [which.job, which.installationId, which.repositoryId, new Date(at), message, MAX_MESSAGE_LENGTH],
  );
}

export async function clearFailures(sql: Sql, which: RecurringJob): Promise<void> {
  await sql(
    "delete from failing_jobs where (job, installation_id, repository_id) is not distinct from ($1, $2::bigint, $3::bigint)",
    [which.job, which.installationId, which.repositoryId],
  );
}

export async function markQuotaExhausted(sql: Sql, installationId: number, until: Time): Promise<void> {
  await sql("update installations set exhausted_until = $2 where id = $1 and coalesce(exhausted_until < $2, true)", [
    installationId,
    new Date(until),
  ]);
}
