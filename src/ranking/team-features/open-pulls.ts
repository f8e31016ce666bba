import { peopleIn } from "../../history/people.js";
import { DAY, YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import { SlidingWindow } from "./sliding-window.js";
import { Tally } from "./tally.js";

/** How long a pull request is taken to stay open, in a history that has no close times. */
const ASSUMED_OPEN = 7 * DAY;

abstract class UnclosedPulls extends SlidingWindow {
  readonly work: Tally = new Tally();
  closed = 0;

  protected count(pull: PullRequest, sign: 1 | -1): void {
    if (pull.closedAt !== undefined) {
      this.closed += sign;
      return;
    }
    this.work.add("authored", pull.author, sign);
    const reviewers = peopleIn(pull.reviews);
    for (const request of pull.requests ?? []) if (request.removedAt === undefined) reviewers.add(request.reviewer);
    for (const reviewer of reviewers) this.work.add("reviewing", reviewer, sign);
  }
}

class UnclosedThisYear extends UnclosedPulls {
  constructor(index: HistoryIndex) {
    super(index, YEAR);
  }
}

class UnclosedThisWeek extends UnclosedPulls {
  constructor(index: HistoryIndex) {
    super(index, ASSUMED_OPEN);
  }
}

export interface OpenPulls {
  authored: number;
  reviewing: number;
}

/** A person's open pull requests, here and across the organisation. */
export function openPullsOf(index: HistoryIndex, query: Query): (login: Login) => OpenPulls {
  const year = index.view(UnclosedThisYear).moveTo(query);
  const { work } = year.closed > 0 ? year : index.view(UnclosedThisWeek).moveTo(query);
  return (login: Login): OpenPulls => {
    const elsewhere = query.context.elsewhere?.get(login);
    return {
      authored: work.count("authored", login) + (elsewhere?.openAuthored ?? 0),
      reviewing: work.count("reviewing", login) + (elsewhere?.openReviewing ?? 0),
    };
  };
}
