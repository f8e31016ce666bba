import type { Task } from "graphile-worker";
import { runCommand } from "../../engine/commands/run.js";
import { statusOf } from "../../github/client/client.js";
import { RateLimited } from "../../github/client/rate-limits.js";
import { saveFailure } from "../../store/failures.js";
import { raiseDirectoryVersion } from "../../store/installations.js";
import type { LaneSpec } from "../../store/queue/lane.js";
import { checkCommit } from "../config-checks.js";
import type { Services } from "../services.js";
import { recordActivity } from "./activity.js";
import { type JobName, job, type Payloads } from "./catalogue.js";
import { reconcileInstallation } from "./installation.js";
import { linkPulls } from "./link.js";
import { handlePull } from "./pull.js";
import { handlePush } from "./push.js";
import { replaceSilentReviewers } from "./silence.js";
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
  command: runCommand,
  silence: replaceSilentReviewers,
  push: handlePush,
  check: checkCommit,
  installation: reconcileInstallation,
  directory: ({ database }, { installationId }) => raiseDirectoryVersion(database.sql, installationId),
};

/** Has its own workers, so that it never holds up a new pull request. */
const BACKGROUND: Handlers = {
  sync: syncPage,
  link: linkPulls,
  tune: tuneRanker,
  upkeep: runUpkeep,
  redeliver: askForRedelivery,
};

const LOST_ACCESS = [401, 403, 404];

export function createLanes(services: Services): LaneSpec[] {
  const lane = (handlers: Handlers, workers: Omit<LaneSpec, "tasks">): LaneSpec => ({
    ...workers,
    tasks: Object.fromEntries(
      Object.entries(handlers).map(([name, handler]) => [
        name,
        toTask(services, name as JobName, handler as Handler<JobName>),
      ]),
    ),
  });
  return [lane(LIVE, { concurrency: 8, listens: true }), lane(BACKGROUND, { concurrency: 3, listens: false })];
}

function toTask(services: Services, name: JobName, handler: Handler<JobName>): Task {
  const { queue, database, metrics, clock } = services;
  return async (stored, { abortSignal }) => {
    const payload = stored as Payloads[JobName] & Partial<Payloads["pull"]> & { delivery?: string };
    const { delivery, installationId, repositoryId, number } = payload;
    const log = services.log.child({ job: name, delivery, installationId, repositoryId, number });
    await queue.giveWay();
    const finish = metrics.jobs.startTimer({ job: name });
    try {
      await handler({ ...services, log }, payload, abortSignal);
      finish({ outcome: "done" });
    } catch (error) {
      if (error instanceof RateLimited) {
        finish({ outcome: "postponed" });
        log.info(error.message);
        // A new job, so that waiting uses up no attempts.
        return queue.add({ ...job(name, payload), runAt: error.until });
      }
      finish({ outcome: "failed" });
      log.error({ err: error }, "Job failed");
      if (repositoryId && installationId) {
        await saveFailure(database.sql, repositoryId, { at: clock(), job: name, message: (error as Error).message });
        if (LOST_ACCESS.includes(statusOf(error) ?? 0)) await queue.add(job("installation", { installationId }));
      }
      throw error;
    }
  };
}
