import { lastChangeAt, pullAsOf } from "#built/history/as-of.js";
import { DAY, type Time } from "#built/history/time.js";
import type { PullRequest } from "#built/history/types.js";
import type { HistoryIndex } from "#built/ranking/history-index.js";
import { Timeline } from "#built/training/timeline.js";
import { generateHistory } from "../../demo/generate-history.js";

export const LARGE: number = 100_000;

const PULLS_TO_AN_AREA = 400;
const FILES_TO_AN_AREA = 100;
const PEOPLE_TO_AN_AREA = 6;
/** Just inside the two years that the app holds, so that all of it is held. */
const DAYS = 720;

/** Ends now. Every path starts with `src/`, which is the worst case for finding similar pull requests. */
export function generated(pulls: number, seed: number = 1, firstArea: number = 0): PullRequest[] {
  const areas = Array.from({ length: Math.max(2, pulls / PULLS_TO_AN_AREA) }, (_, position) => {
    const area = firstArea + position;
    return {
      directory: `src/group-${area % 20}/area-${area}`,
      files: Array.from({ length: FILES_TO_AN_AREA }, (_, file) => `part-${file % 5}/file-${file}.ts`),
      people: Array.from({ length: PEOPLE_TO_AN_AREA }, (_, person) => `dev-${area}-${person}`),
    };
  });
  return generateHistory({ areas, pulls, days: DAYS, endsAt: Date.now(), seed });
}

/** Moves a history in time, so that its last pull request opened yesterday. */
export function upToYesterday(pulls: readonly PullRequest[]): PullRequest[] {
  const end = pulls.at(-1)!.createdAt + 1;
  const shift = Math.floor((Date.now() - DAY - end) / 1000) * 1000;
  const moved = <Event extends { at: Time }>(events: Event[]): Event[] =>
    events.map((event) => ({ ...event, at: event.at + shift }));
  return pulls.map((whole) => {
    const pull = pullAsOf(whole, end);
    return {
      ...pull,
      laterFiles: whole.laterFiles,
      createdAt: pull.createdAt + shift,
      commits: moved(pull.commits),
      reviews: moved(pull.reviews),
      comments: moved(pull.comments),
      reviewComments: moved(pull.reviewComments),
    };
  });
}

/** Closes each pull request at its last event, apart from the newest one in a hundred. */
export function mostlyClosed(pulls: readonly PullRequest[]): PullRequest[] {
  return pulls.map((pull, position) => {
    const merged = position < 0.99 * pulls.length;
    return { ...pull, merged, closedAt: merged ? lastChangeAt(pull) : undefined };
  });
}

export interface Opening {
  /** As it was when it opened. */
  pull: PullRequest;
  at: Time;
  /** Applies the events since the last opening. */
  catchUp(): void;
}

/** An index that is empty so far, and the last `count` openings of a history, to be taken in order. */
export function lastOpenings(
  pulls: readonly PullRequest[],
  count: number,
): { index: HistoryIndex; openings: Opening[] } {
  const timeline = new Timeline(pulls);
  const openings = pulls.slice(-count).map((pull) => ({
    pull: pullAsOf(pull, pull.createdAt),
    at: pull.createdAt,
    catchUp: () => timeline.advanceTo(pull.createdAt),
  }));
  return { index: timeline.index, openings };
}
