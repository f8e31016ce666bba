import { USUAL_WAITS, type Waits } from "../engine/ensure-reviewers.js";
import { DEFAULT_THROTTLE, type Throttle } from "../github/client/rate-limits.js";
import { MINUTE } from "../history/time.js";

/** Every deliberate wait, in milliseconds of real time. */
export interface Pacing extends Throttle, Waits {
  /** The wait between tries, for a pull request that found nobody while the backfill was running. */
  backfillWait: number;
  /** The time between runs of `upkeep`, each of which leads to a sync and a periodic sweep. */
  upkeepEvery: number;
  /** A request that is due again within this time gets a job of its own. A later one is left to a sweep. */
  longestTimer: number;
  /** How long a worker may be silent before its jobs go to another. */
  workerTimeout: number;
}

export const DEFAULT_PACING: Pacing = {
  ...DEFAULT_THROTTLE,
  ...USUAL_WAITS,
  backfillWait: MINUTE,
  upkeepEvery: 30 * MINUTE,
  longestTimer: 30 * MINUTE,
  workerTimeout: 36_000,
};
