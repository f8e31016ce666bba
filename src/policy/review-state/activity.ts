// When things last happened on a pull request. The timeline tells most of it, and the app remembers the rest.

import { isPersonIn, nameKey } from "../../history/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Activity } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import { skipReason } from "../skip.js";
import { lastWorkOn } from "../turns.js";
import type { InvolvementInput } from "./involvement.js";

/**
 * What the bot noticed on its earlier looks at a pull request, since GitHub does not record it. Any field may be
 * missing.
 */
export interface Observations {
  /** When a webhook said that the pull request was opened, reopened or marked ready, or a person ran `assign` on it. */
  invitedAt?: Time;
  /** Whether the config skipped it at the last look. */
  wasSkipped?: boolean;
  /** When it was first seen not to be skipped any more. */
  resumedAt?: Time;
  /** Whether it was the author's turn at the last look. */
  wasAuthorsTurn?: boolean;
  /** When it was first seen not to be the author's turn any more. */
  handedBackAt?: Time;
  /**
   * Its latest commit apart from "Update branch", and when that was pushed. GitHub gives only the time of the commit,
   * which can be much earlier.
   */
  head?: { sha: string; pushedAt: Time };
  /** The time of the latest activity by people that the bot has already acted on. */
  handledUpTo?: Time;
}

/** Returns the observations, brought up to date with this look at the pull request. */
export function observe(pull: PullSnapshot, isSkipped: boolean, earlier: Observations = {}): Observations {
  const { updatedAt } = pull;
  const sha = lastWorkOn(pull)?.sha ?? pull.headSha;
  return {
    ...earlier,
    wasSkipped: isSkipped,
    resumedAt: earlier.wasSkipped && !isSkipped ? updatedAt : earlier.resumedAt,
    // A push updates the pull request, so a head that is new since the last look came at that update or before it.
    head: earlier.head?.sha === sha ? earlier.head : { sha, pushedAt: earlier.head ? updatedAt : lastCommitAt(pull) },
  };
}

/** Returns the observations, brought up to date with whose turn it is. */
export function observeTurn({ updatedAt }: PullSnapshot, isAuthorsTurn: boolean, earlier: Observations): Observations {
  const handedBackAt = earlier.wasAuthorsTurn && !isAuthorsTurn ? updatedAt : earlier.handedBackAt;
  return { ...earlier, wasAuthorsTurn: isAuthorsTurn, handedBackAt };
}

function lastCommitAt(pull: PullSnapshot): Time {
  const { timeline, createdAt, updatedAt } = pull;
  const rewrites = timeline.filter(({ kind }) => kind === "force-pushed").map(({ at }) => at);
  return Math.min(updatedAt, Math.max(createdAt, lastWorkOn(pull)?.committedAt ?? 0, ...rewrites));
}

/** Returns when it last became ready for review: it was opened, reopened or marked ready, or a skip ended. */
export function readySince({ pull, config, people }: InvolvementInput, { resumedAt = 0 }: Observations): Time {
  const since = Math.max(pull.readyAt, resumedAt);
  const earlier = { ...pull };
  // Undoing the events, newest first, finds the one that ended a skip.
  for (const event of pull.timeline.toReversed()) {
    if (event.at < pull.readyAt) break;
    if (event.kind === "retitled") earlier.title = event.previousTitle;
    else if (event.kind === "labeled") earlier.labels = earlier.labels.filter((label) => label !== event.label);
    else if (event.kind === "unlabeled") earlier.labels = [...earlier.labels, event.label];
    else continue;
    if (skipReason(config, earlier, false, people.directory)) return Math.max(since, event.at);
  }
  return since;
}

/** Returns when a person last did anything on it. A bot's label, comment or push wakes no pull request. */
export function lastActivityOfPeople(pull: PullSnapshot, config: Config, { head, invitedAt = 0 }: Observations): Time {
  const requests = [...pull.requests, ...pull.teamRequests];
  const lastCommit = lastWorkOn(pull);
  const events: Activity[] = [
    ...pull.reviews,
    ...pull.comments,
    ...pull.reviewComments,
    ...pull.timeline,
    ...pull.commits,
    ...requests.filter(({ automatic }) => !automatic),
    ...requests.flatMap(({ removedBy, removedAt }) => (removedBy ? [{ by: removedBy, at: removedAt! }] : [])),
    ...(lastCommit && head ? [{ by: lastCommit.by, at: head.pushedAt }] : []),
  ];
  const byPeople = events.filter(({ by }) => isPersonIn(pull, by) && !config.bots.includes(nameKey(by)));
  return byPeople.reduce((latest, { at }) => Math.max(latest, at), Math.max(pull.createdAt, invitedAt));
}
