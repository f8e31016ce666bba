import { monthStart } from "../../history/months.js";
import type { Span, Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { HistoryIndex } from "../../ranking/history-index.js";
import type { HypergraphOptions } from "../../ranking/hypergraph/options.js";
import type { MirrecRankerName } from "../../ranking/papers.js";
import type { Query, Ranker } from "../../ranking/ranker.js";
import { createMirrecRanker } from "./rankers.js";

/**
 * The authors' protocol: the model is rebuilt each month from every pull request opened since a year before the span.
 * It holds those pull requests' later events too, which leaks a little of the future; it is kept to compare with them.
 */
export function monthlyRanker(
  name: MirrecRankerName,
  pulls: readonly PullRequest[],
  span: Span,
  hypergraph?: Partial<HypergraphOptions>,
): Ranker {
  const from = monthStart(span.from, -12);
  let current: { to: Time; ranker: Ranker } | undefined;
  return {
    rank(query: Query) {
      const to = monthStart(query.at);
      if (current?.to !== to) {
        const index = new HistoryIndex(pulls.filter(({ createdAt }) => from <= createdAt && createdAt < to));
        current = { to, ranker: createMirrecRanker(name, index, hypergraph, { from, to }) };
      }
      return current.ranker.rank(query);
    },
  };
}
