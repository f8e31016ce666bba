// MIRRec: pull requests and people are the vertices of a hypergraph, and relevance spreads from the new pull request to
// the people near it. `live-graph.ts` and `paper-graph.ts` weigh the edges in two ways, and `solver.ts` serves both.
import { peopleIn } from "../../history/people.js";
import type { Span } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import { type Candidate, type Query, type Ranker, rankByScore } from "../ranker.js";
import { LiveGraph, type LiveProblem } from "./live-graph.js";
import { type HypergraphOptions, LIVE_OPTIONS, PAPER_OPTIONS, SCORED_ROLES } from "./options.js";
import { PaperGraph } from "./paper-graph.js";
import { type RoleScores, scoresByPerson } from "./role-scores.js";
import { solve } from "./solver.js";

const PAPER_MINIMUM_REVIEWS = 2;

/** Ranks on the live graph. */
export function liveHypergraphRanker(index: HistoryIndex, changes: Partial<HypergraphOptions>): Ranker {
  const options = { ...LIVE_OPTIONS, ...changes };
  return {
    rank(query: Query): Candidate[] {
      const problem = index.view(LiveGraph).pose(query, options);
      return rankLiveSolution(problem, solve(problem, options.mu, options.tolerance), query, options);
    },
  };
}

/** Candidates are those who reviewed a pull request in the graph. */
export function rankLiveSolution(
  { graph, pulls }: LiveProblem,
  solution: Float64Array,
  query: Query,
  options: HypergraphOptions,
): Candidate[] {
  const reviewers = peopleIn(...pulls.map(({ reviews }) => reviews));
  return rankRoles(scoresByPerson(graph, solution), query, options, (login) => reviewers.has(login));
}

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

/** Equation 12. */
function rankRoles(
  scores: RoleScores,
  query: Query,
  { roleWeights, sharpness }: HypergraphOptions,
  isCandidate: (login: Login) => boolean,
): Candidate[] {
  const totals = new Map<Login, number>();
  for (const [login, roles] of scores) {
    if (!isCandidate(login)) continue;
    const total = SCORED_ROLES.reduce((sum, role) => sum + roleWeights[role] * roles[role], 0);
    totals.set(login, total ** sharpness);
  }
  return rankByScore(totals, query);
}
