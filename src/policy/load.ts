import { DAY } from "../history/time.js";

export const PICK_HALF_LIFE: number = 30 * DAY;

/** A person's load across the organisation. */
export interface Workload {
  /** Open pull requests that they are reviewing, or that await their review. */
  openReviews: number;
  /** The bot's picks of this person, each faded by its age with `PICK_HALF_LIFE`. */
  recentPicks: number;
}
