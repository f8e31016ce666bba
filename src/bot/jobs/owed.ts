import { createHash } from "node:crypto";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import { STALE_AFTER } from "../../policy/plan/plan.js";
import type { PullState } from "../../store/history/pull-state.js";

/**
 * Whether a pull request that is not skipped is still owed its automatic round. `invitedAt` is when a delivery said it
 * was opened, reopened or marked ready.
 */
export function isOwedRound(
  pull: PullSnapshot,
  state: PullState,
  times: { now: Time; installedAt: Time; invitedAt?: Time },
): boolean {
  if (state.served) return false;
  if (state.interrupted) return true;
  const reasons = [
    times.invitedAt,
    pull.readyAt > times.installedAt ? pull.readyAt : undefined,
    state.held ? pull.updatedAt : undefined,
  ];
  return pull.closedAt === undefined && reasons.some((at) => at !== undefined && at > times.now - STALE_AFTER);
}

/** Changes whenever the pull request does in a way that can make it owed more, so a catch-up can tell what it missed. */
export function fingerprintOf(pull: PullSnapshot): string {
  const { title, labels, baseBranch, headSha, draft, teamRequests, requests } = pull;
  const byPeople = requests.filter(({ automatic, reviewer, removedBy }) => !automatic || removedBy === reviewer);
  const parts = [
    title,
    labels,
    baseBranch,
    headSha,
    draft,
    teamRequests.length,
    byPeople.map(({ removedAt }) => removedAt),
  ];
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 16);
}
