import type { Command } from "../engine/syntax/parse.js";
import type {
  CommentEvent,
  DiscussionEvent,
  InPull,
  InRepository,
  PullDelivery,
  PushEvent,
} from "../github/webhook-events.js";
import type { Time } from "../history/time.js";
import type { DirectoryPart } from "../store/installations.js";
import type { JobSpec } from "../store/queue/jobs.js";

/** Every job, with its payload. Each can run twice, or late, without harm. */
export interface Payloads {
  pull: PullDelivery & {
    /** True if the job was already postponed for the wait that the engine asked for. */
    waited?: boolean;
    /** True if this is another try, because nobody could be picked from the partial history. */
    awaitsBackfill?: boolean;
    /** In a stack, the pull request that this job is waiting for, and how many times it has waited. */
    below?: { number: number; waits: number };
    /** True if this is the pull request's catch-up. Any other job leaves the extra requests for a catch-up to make. */
    isItsTurn?: boolean;
    /** True if the job was queued for the moment at which a reviewer is due to be requested again. */
    isTimer?: boolean;
  };
  "catch-up": InPull;
  activity: DiscussionEvent;
  command: Omit<CommentEvent, "text" | "textBeforeEdit"> & { command: Command };
  /**
   * The sweep. Its `scope` is `periodic` every half hour, or `with-actions` for only the pull requests that have next
   * actions.
   */
  "follow-up": { installationId: number; scope?: "periodic" | "with-actions" };
  /** Stored by version 0.1, and run as a `pull`. */
  silence: InPull;
  push: PushEvent;
  /** Without `changes`, it is the config that changed. */
  check: InRepository & { sha: string; changes?: { config: boolean; codeowners: boolean } };
  installation: { installationId: number; afterDowntime?: boolean };
  /** Without a `part`, anything may have changed. */
  directory: { installationId: number; part?: DirectoryPart };
  /** `idleAt` is when GitHub said that no pull request had changed since the last pass. */
  sync: InRepository & { pageSize?: number; idleAt?: Time };
  tune: InRepository;
  upkeep: { afterDowntime: boolean };
  redeliver: { deliveryId: string };
}

export type JobName = keyof Payloads;

type Placement = Pick<JobSpec, "queue" | "key" | "urgent">;

// graphile-worker is slow with very many queues, so each installation's pull requests share a fixed number of them.
const PULL_QUEUES = 61;

const onePullAtATime = ({ installationId, repositoryId, number }: InPull): Placement => ({
  queue: `pull:${installationId}:${(repositoryId * 31 + number) % PULL_QUEUES}`,
});

const onePushAtATime = (where: InRepository): Placement => onePullAtATime({ ...where, number: 0 });

const PLACEMENTS: { [Name in JobName]: (payload: Payloads[Name]) => Placement } = {
  pull: (event) => ({
    ...onePullAtATime(event),
    urgent: event.invitedAt !== undefined,
    // The key keeps one waiting job for each pull request. Otherwise every delivery would start its own series of
    // retries, and spend the quota that the backfill needs.
    key: event.awaitsBackfill || event.isTimer ? `pull:${event.repositoryId}:${event.number}` : undefined,
  }),
  "catch-up": (where) => ({ ...onePullAtATime(where), key: `catch-up:${where.installationId}` }),
  activity: onePullAtATime,
  command: (comment) => ({ ...onePullAtATime(comment), urgent: true }),
  "follow-up": ({ installationId, scope = "all" }) => ({
    queue: `follow-up:${installationId}`,
    key: `follow-up:${installationId}:${scope}`,
  }),
  silence: onePullAtATime,
  push: onePushAtATime,
  // A push and its pull request announce the same commit at the same moment, and it must get one check run.
  check: onePushAtATime,
  installation: ({ installationId, afterDowntime = false }) => ({
    queue: `installation:${installationId}`,
    key: `installation:${installationId}:${afterDowntime}`,
  }),
  directory: () => ({}),
  // One page at a time for each installation keeps a backfill clear of GitHub's secondary limits.
  sync: ({ installationId, repositoryId }) => ({ queue: `sync:${installationId}`, key: `sync:${repositoryId}` }),
  tune: ({ repositoryId }) => ({ queue: "tune", key: `tune:${repositoryId}` }),
  upkeep: ({ afterDowntime }) => ({ queue: "upkeep", key: `upkeep:${afterDowntime}` }),
  redeliver: ({ deliveryId }) => ({ queue: "upkeep", key: `redeliver:${deliveryId}` }),
};

/** Returns a job, ready for `queue.add`. `delivery` is the id of the delivery that led to it, for the logs. */
export function job<Name extends JobName>(task: Name, payload: Payloads[Name] & { delivery?: string }): JobSpec {
  return { task, payload, ...PLACEMENTS[task](payload) };
}

export function later(spec: JobSpec, wait: number): JobSpec {
  return wait > 0 ? { ...spec, runAt: Date.now() + wait } : spec;
}
