import { changeTimes } from "../../history/as-of.js";
import { DAY, type Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { HypergraphOptions, ScoredRole } from "./options.js";
import { personWeights } from "./role-weights.js";
import type { Vertex, Vertices } from "./vertices.js";

/** τ: an edge's weight falls by a factor of e in this time. */
const FADE_TIME = 60 * DAY;

/** These stand in for the paper's division by each role's heaviest person, which would change with every event. */
const ROLE_FACTORS: Record<ScoredRole, number> = {
  reviewer: 0.4,
  committer: 0.4,
  commenter: 0.4,
  reviewCommenter: 0.2,
};

/** One version of a pull request's hyperedges. Time passing scales them all alike, so they are never rewritten. */
export interface RoleEdges {
  /** The time of its last event, at which the weights hold. */
  asOf: Time;
  edges: { people: Vertex[]; weight: number }[];
}

export function fading(age: number): number {
  return Math.exp(-age / FADE_TIME);
}

export function roleEdges(pull: PullRequest, vertices: Vertices, options: HypergraphOptions): RoleEdges {
  const asOf = changeTimes(pull).at(-1)!;
  const recency = (at: Time): number => fading(asOf - at);
  const edges = [{ people: [vertices.person(pull.author, "author")], weight: recency(pull.createdAt) }];
  for (const role of options.relations) {
    const edge = { people: [] as Vertex[], weight: 0 };
    for (const [login, weight] of personWeights(pull, role, options.alpha, recency)) {
      edge.people.push(vertices.person(login, role));
      edge.weight += ROLE_FACTORS[role] * weight;
    }
    if (edge.people.length > 0) edges.push(edge);
  }
  return { asOf, edges };
}
