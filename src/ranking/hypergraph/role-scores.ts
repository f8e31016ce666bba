import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import type { Hypergraph } from "./hypergraph.js";
import { LiveGraph } from "./live-graph.js";
import { LIVE_OPTIONS, type VertexRole } from "./options.js";
import { solve } from "./solver.js";

export type RoleScores = Map<Login, Record<VertexRole, number>>;

/** How relevant each person in the live hypergraph is to a pull request, in each role: 0 or more, and mostly under 1. */
export function roleScores(index: HistoryIndex, query: Query): RoleScores {
  const problem = index.view(LiveGraph).problemFor(query, LIVE_OPTIONS);
  return scoresByPerson(problem.graph, solve(problem, LIVE_OPTIONS.mu, LIVE_OPTIONS.tolerance));
}

export function scoresByPerson({ vertices }: Hypergraph, solution: Float64Array): RoleScores {
  const scores: RoleScores = new Map();
  for (const [row, { person }] of vertices.entries()) {
    if (!person) continue;
    let roles = scores.get(person.login);
    if (!roles) {
      roles = { author: 0, committer: 0, reviewer: 0, commenter: 0, reviewCommenter: 0 };
      scores.set(person.login, roles);
    }
    // The exact solution is never negative, but the solver stops just short of it.
    roles[person.role] = Math.max(0, solution[row]!);
  }
  return scores;
}
