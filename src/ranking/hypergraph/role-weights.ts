import type { Time } from "../../history/time.js";
import type { Activity, Commit, Login, PullRequest } from "../../history/types.js";
import type { ScoredRole } from "./options.js";

const EVENTS_OF_ROLE = {
  reviewer: "reviews",
  committer: "commits",
  reviewCommenter: "reviewComments",
  commenter: "comments",
} as const;

/**
 * Equations 2 to 4: what each person did in one role on one pull request. A person's nth event counts α^(n−1) times
 * its recency, and a commit also by its size.
 */
export function personWeights(
  pull: PullRequest,
  role: ScoredRole,
  alpha: number,
  recency: (at: Time) => number,
): Map<Login, number> {
  const weights = new Map<Login, number>();
  const counts = new Map<Login, number>();
  const events: readonly (Activity | Commit)[] = pull[EVENTS_OF_ROLE[role]];
  for (const event of events) {
    const earlier = counts.get(event.by) ?? 0;
    const size = "lines" in event ? 1 / (1 + Math.exp(-0.01 * Math.max(1, event.lines))) : 1;
    counts.set(event.by, earlier + 1);
    weights.set(event.by, (weights.get(event.by) ?? 0) + alpha ** earlier * recency(event.at) * size);
  }
  return weights;
}
