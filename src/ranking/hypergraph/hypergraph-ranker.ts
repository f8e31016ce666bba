// This folder is the hypergraph of the MIRRec paper. Pull requests and people are its vertices, and relevance spreads
// from the new pull request to the people near it. `live-graph.ts` builds the graph and `solver.ts` spreads the
// relevance. The scores are inputs of the default ranker, and alone they are the `hypergraph` ranker. The graph exactly
// as the paper weighs it is in papers/mirrec/.
import { peopleIn } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import { type Candidate, type Query, type Ranker, rankByScore } from "../ranker.js";
import { LiveGraph, type LiveProblem } from "./live-graph.js";
import { type HypergraphOptions, LIVE_OPTIONS, SCORED_ROLES } from "./options.js";
import { type RoleScores, scoresByPerson } from "./role-scores.js";
import { heaviestLinks } from "./similar-pulls.js";
import { solve } from "./solver.js";

/** Ranks on the live graph. */
export function liveHypergraphRanker(index: HistoryIndex, changes: Partial<HypergraphOptions>): Ranker {
  const options = { ...LIVE_OPTIONS, ...changes };
  return {
    rank(query: Query): Candidate[] {
      const problem = index.view(LiveGraph).problemFor(query, options);
      return rankLiveSolution(problem, solve(problem, options.mu, options.tolerance), query, options);
    },
    similarPulls: (query) => heaviestLinks(index, query),
  };
}

/** Ranks the people who reviewed a pull request in the graph. */
export function rankLiveSolution(
  { graph, pulls }: LiveProblem,
  solution: Float64Array,
  query: Query,
  options: HypergraphOptions,
): Candidate[] {
  const reviewers = peopleIn(...pulls.map(({ reviews }) => reviews));
  return rankRoles(scoresByPerson(graph, solution), query, options, (login) => reviewers.has(login));
}

/** Ranks people by the weighted sum of their scores in each role: the paper's equation 12. */
export function rankRoles(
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
