import { peopleIn } from "../../history/people.js";
import type { Span } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import { rankRoles } from "../../ranking/hypergraph/hypergraph-ranker.js";
import { type HypergraphOptions, PAPER_OPTIONS } from "../../ranking/hypergraph/options.js";
import { scoresByPerson } from "../../ranking/hypergraph/role-scores.js";
import { solve } from "../../ranking/hypergraph/solver.js";
import type { Candidate, Query, Ranker } from "../../ranking/ranker.js";
import { PaperGraph } from "./paper-graph.js";

const PAPER_MINIMUM_REVIEWS = 2;

/** Ranks on a graph of `pulls` that is built once, with the paper's weights. */
export function paperHypergraphRanker(
  pulls: readonly PullRequest[],
  window: Span,
  changes: Partial<HypergraphOptions>,
): Ranker {
  const options = { ...PAPER_OPTIONS, ...changes };
  const paper = new PaperGraph(pulls, window, options);
  const reviewed = reviewCounts(pulls);
  return {
    rank(query: Query): Candidate[] {
      const scores = paper.withPull(query.pull, (problem) =>
        scoresByPerson(paper.graph, solve(problem, options.mu, options.tolerance)),
      );
      return rankRoles(scores, query, options, (login) => (reviewed.get(login) ?? 0) >= PAPER_MINIMUM_REVIEWS);
    },
  };
}

function reviewCounts(pulls: readonly PullRequest[]): Map<Login, number> {
  const counts = new Map<Login, number>();
  for (const { reviews } of pulls) {
    for (const login of peopleIn(reviews)) counts.set(login, (counts.get(login) ?? 0) + 1);
  }
  return counts;
}
