/**
 * This folder has the app's jobs. This file says which function runs each job, in which lane (a pool of workers), and
 * what happens when a job fails or meets a rate limit.
 */
import type { Task } from "graphile-worker";
import { statusOf } from "../../github/client/client.js";
import { RateLimited } from "../../github/client/rate-limits.js";
import { saveFailure } from "../../store/failures.js";
import { markTeamsChanged, raiseDirectoryVersion } from "../../store/installations.js";
import { EVERY_JOB } from "../../store/queue/jobs.js";
import type { LaneSpec } from "../../store/queue/lane.js";
import { clearFailures, countFailure, markQuotaExhausted } from "../../store/trouble.js";
import { type JobName, job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { recordActivity } from "./activity.js";
import { catchUp } from "./catch-up.js";
import { handleCommand } from "./command.js";
import { checkCommit } from "./config-checks.js";
import { reconcileInstallation } from "./installation.js";
import { handlePull } from "./pull.js";
import { handlePush } from "./push.js";
import { sweep } from "./sweep.js";
import { syncPage } from "./sync.js";
import { tuneRanker } from "./tune.js";
import { askForRedelivery, runUpkeep } from "./upkeep.js";

/** `stopping` fires once the job has had a few seconds to finish during a shutdown. */
type Handler<Name extends JobName> = (
  services: Services,
  payload: Payloads[Name],
  stopping: AbortSignal,
) => Promise<unknown>;
type Handlers = { [Name in JobName]?: Handler<Name> };

const LIVE: Handlers = {
  pull: handlePull,
  activity: recordActivity,
  command: handleCommand,
  "follow-up": sweep,
  "catch-up": catchUp,
  silence: handlePull,
  push: handlePush,
  check: checkCommit,
  installation: reconcileInstallation,
  directory: async ({ database, queue }, { installationId, part = "everything" }) => {
    if (part.startsWith("team")) await markTeamsChanged(database.sql, installationId);
    await raiseDirectoryVersion(database.sql, installationId, [part]);
    await queue.add(job("follow-up", { installationId }));
  },
};

/** These jobs have their own workers, so that they never hold up a new pull request. */
const BACKGROUND: Handlers = {
  sync: syncPage,
  tune: tuneRanker,
  upkeep: runUpkeep,
  redeliver: askForRedelivery,
};

/** Upkeep keeps queueing these again, so they never run out of attempts. Their failures are counted separately. */
const RECURRING: JobName[] = ["upkeep", "installation", "follow-up", "sync", "tune"];
const LOST_ACCESS = [401, 403, 404];

export function createLanes(services: Services): LaneSpec[] {
  const lane = (handlers: Handlers, concurrency: number): LaneSpec => ({
    concurrency,
    tasks: Object.fromEntries(
      Object.entries(handlers).map(([name, handler]) => [
        name,
        toTask(services, name as JobName, handler as Handler<JobName>),
      ]),
    ),
  });
  return [lane(LIVE, 16), lane(BACKGROUND, 6)];
}

function toTask(services: Services, name: JobName, handler: Handler<JobName>): Task {
  const { queue, database, metrics, clock } = services;
  return async (stored, { abortSignal, job: { flags } }) => {
    const payload = stored as Payloads[JobName] & Partial<Payloads["pull"]> & { delivery?: string };
    // An older release stored this job, in a different queue from its pull request's newer jobs. It is moved there.
    if (!flags?.[EVERY_JOB]) return queue.add(job(name, payload));
    const { delivery, installationId, repositoryId, number } = payload;
    const recurring = RECURRING.includes(name) && { job: name, installationId, repositoryId };
    const log = services.log.child({ job: name, delivery, installationId, repositoryId, number });
    await queue.giveWay();
    const finish = metrics.jobs.startTimer({ job: name });
    try {
      await handler({ ...services, log }, payload, abortSignal);
      if (recurring) await clearFailures(database.sql, recurring);
      finish({ outcome: "done" });
    } catch (error) {
      if (error instanceof RateLimited) {
        finish({ outcome: "postponed" });
        log.info(error.message);
        if (error.exhausted && installationId) await markQuotaExhausted(database.sql, installationId, error.until);
        // We queue a new job, so that waiting for a rate limit does not count as a failed attempt.
        return queue.add({ ...job(name, payload), runAt: error.until });
      }
      finish({ outcome: "failed" });
      log.error({ err: error }, "Job failed");
      const { message } = error as Error;
      if (recurring) await countFailure(database.sql, recurring, clock(), message);
      if (repositoryId && installationId) {
        await saveFailure(database.sql, repositoryId, { at: clock(), job: name, message });
        if (LOST_ACCESS.includes(statusOf(error) ?? 0)) await queue.add(job("installation", { installationId }));
      }
      throw error;
    }
  };
}
