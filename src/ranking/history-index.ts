import { countBefore } from "../history/count-before.js";
import { byOpening, type Opening } from "../history/opening-order.js";
import { type Time, YEAR } from "../history/time.js";
import type { PullRequest } from "../history/types.js";

/** How far back any ranker looks. The app keeps no older pull requests in memory. */
export const MEMORY: number = 2 * YEAR;

/**
 * The blend's own inputs read at most this many of the newest pull requests. The hypergraph and the evidence read a
 * whole year, however many pull requests that is.
 */
export const DETAILED_PULLS: number = 15_000;

/** How far back queries read: no pull request that opened before `since`, and none in detail before `horizon`. */
export interface Reach {
  since: Time;
  horizon: Time;
}

/**
 * Returns how far back queries at or after `at` will read, so that nothing older need be put into an index. `openings`
 * are the times at which the pull requests opened, oldest first.
 */
export function reachOf(openings: readonly Time[], at: Time): Reach {
  // One more is kept, since a query does not count its own pull request.
  const position = countBefore(openings, (opening) => opening < at) - DETAILED_PULLS - 1;
  const horizon = Math.max(at - MEMORY, openings[position] ?? -Infinity);
  return { since: Math.min(horizon, at - YEAR), horizon };
}

/** Data that is derived from the index, such as pull requests by file. The index tells it of every change. */
export interface IndexView {
  /** `previous` is the version that `pull` replaces, if any. */
  apply(pull: PullRequest, previous: PullRequest | undefined): void;
}

type ViewClass<View extends IndexView> = new (index: HistoryIndex) => View;

/**
 * One repository's cleaned pull requests, as far as they are known. Rankers read nothing else, so they cannot see
 * what has not been put in. The index and its views depend on what was put in, never on the order.
 */
export class HistoryIndex {
  /** Oldest first; ties by number. */
  readonly pulls: PullRequest[] = [];
  private readonly byNumber = new Map<number, PullRequest>();
  private readonly views = new Map<ViewClass<IndexView>, IndexView>();

  constructor(pulls: readonly PullRequest[] = []) {
    for (const pull of pulls.toSorted(byOpening)) this.upsert(pull);
  }

  get(number: number): PullRequest | undefined {
    return this.byNumber.get(number);
  }

  /** Adds a pull request, or replaces the version held. Its opening time never changes. */
  upsert(pull: PullRequest): void {
    const previous = this.byNumber.get(pull.number);
    this.byNumber.set(pull.number, pull);
    const position = this.positionOf(pull);
    if (previous || position === this.pulls.length) this.pulls[position] = pull;
    else this.pulls.splice(position, 0, pull);
    for (const view of this.views.values()) view.apply(pull, previous);
  }

  /** Returns the index's one instance of a view, and builds it on first use. */
  view<View extends IndexView>(viewClass: ViewClass<View>): View {
    let view = this.views.get(viewClass);
    if (!view) {
      view = new viewClass(this);
      this.views.set(viewClass, view);
      for (const pull of this.pulls) view.apply(pull, undefined);
    }
    return view as View;
  }

  /**
   * Returns the earliest opening that a query reads in detail. That is at most `MEMORY` ago, and at most
   * `DETAILED_PULLS` pull requests back, not counting the query's own.
   */
  horizon({ pull, at }: { pull: Pick<PullRequest, "number">; at: Time }): Time {
    const end = this.positionAt(at);
    const own = this.get(pull.number);
    const ownPosition = own ? this.positionOf(own) : end;
    const skipsOwn = ownPosition < end && ownPosition >= end - DETAILED_PULLS;
    return Math.max(at - MEMORY, this.pulls[end - DETAILED_PULLS - Number(skipsOwn)]?.createdAt ?? -Infinity);
  }

  /** The position in `pulls` of the first one opened at or after `time`. */
  positionAt(time: Time): number {
    return this.positionOf({ createdAt: time, number: -Infinity });
  }

  /** The position in `pulls` that a pull request has, or would have. */
  positionOf(opening: Opening): number {
    return countBefore(this.pulls, (pull) => byOpening(pull, opening) < 0);
  }
}
