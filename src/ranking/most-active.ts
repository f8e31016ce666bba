import { countBefore } from "../history/count-before.js";
import { DAY, type Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { HistoryIndex, IndexView } from "./history-index.js";
import { type Query, type Ranker, rankByScore } from "./ranker.js";

const WINDOW = 30 * DAY;

/** Ranks people by how many pull requests they reviewed in the last 30 days. This baseline needs no model. */
export function mostActiveRanker(index: HistoryIndex): Ranker {
  return {
    rank(query: Query) {
      const from = query.at - WINDOW;
      const scores = new Map<Login, number>();
      for (const { number, by, previousAt } of index.view(ReviewLog).between(from, query.at)) {
        if (number !== query.pull.number && previousAt < from) scores.set(by, (scores.get(by) ?? 0) + 1);
      }
      return rankByScore(scores, query);
    },
  };
}

interface LoggedReview {
  number: number;
  by: Login;
  at: Time;
  /** When the same person reviewed this pull request before, or -Infinity. */
  previousAt: Time;
}

/** Every review, in time order. */
class ReviewLog implements IndexView {
  private readonly reviews: LoggedReview[] = [];

  apply({ number, reviews }: PullRequest, previous: PullRequest | undefined): void {
    for (const { at } of previous?.reviews ?? []) {
      let position = this.positionAt(at);
      while (this.reviews[position]!.number !== number) position++;
      this.reviews.splice(position, 1);
    }
    const lastAt = new Map<Login, Time>();
    for (const { by, at } of reviews) {
      this.reviews.splice(this.positionAt(at), 0, { number, by, at, previousAt: lastAt.get(by) ?? -Infinity });
      lastAt.set(by, at);
    }
  }

  between(from: Time, to: Time): LoggedReview[] {
    return this.reviews.slice(this.positionAt(from), this.positionAt(to));
  }

  private positionAt(time: Time): number {
    return countBefore(this.reviews, ({ at }) => at < time);
  }
}
