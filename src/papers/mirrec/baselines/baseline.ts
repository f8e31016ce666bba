import { type Span, YEAR } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import type { HistoryIndex } from "../../../ranking/history-index.js";
import { bestFirst, type Query, type Ranker, rankByScore } from "../../../ranking/ranker.js";
import { recentPulls } from "../../../ranking/recent-pulls.js";

/** A method that scores people from a window of past pull requests, oldest first. */
export type Baseline = (pull: PullRequest, past: readonly PullRequest[], window: Span) => Map<Login, number>;

/** Reads the year before each query, or the whole of an index that holds `paperWindow`. */
export function baselineRanker(baseline: Baseline, index: HistoryIndex, paperWindow?: Span): Ranker {
  return {
    rank(query: Query) {
      const window = paperWindow ?? { from: query.at - YEAR, to: query.at };
      const past = paperWindow ? index.pulls : recentPulls(index, query);
      return rankByScore(baseline(query.pull, past, window), query);
    },
  };
}

export function credit(scores: Map<Login, number>, login: Login, amount: number): void {
  scores.set(login, (scores.get(login) ?? 0) + amount);
}

export function heaviestFirst(weights: Map<Login, number>): Login[] {
  return Array.from(weights, ([login, score]) => ({ login, score }))
    .sort(bestFirst)
    .map(({ login }) => login);
}

/** For methods that give only an order. The policy weighs scores against load, so they must fall as real ones do. */
export function scoreByPlace(people: readonly Login[]): Map<Login, number> {
  return new Map(people.map((login, place) => [login, 1 / (1 + place)]));
}
