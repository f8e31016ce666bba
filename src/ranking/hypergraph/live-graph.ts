import { lastChangeAt, pullAsOf } from "../../history/as-of.js";
import { DAY, type Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../history-index.js";
import type { Query } from "../ranker.js";
import { recentPulls } from "../recent-pulls.js";
import { Hypergraph } from "./hypergraph.js";
import type { HypergraphOptions, Role } from "./options.js";
import { personWeights } from "./role-weights.js";
import { similarPulls } from "./similar-pulls.js";
import type { Problem } from "./solver.js";
import { type Vertex, Vertices } from "./vertices.js";

/** The query is joined to this many times K neighbours: they cost little, and steady the result. */
const QUERY_REACH = 6;

/** These stand in for the paper's division by each role's heaviest person, which would change with every event. */
const ROLE_FACTORS: Record<Role, number> = {
  author: 1,
  reviewer: 0.1,
  committer: 0.2,
  commenter: 0.2,
  reviewCommenter: 0.2,
};

/** A pull request's role edges are divided by (1 + its age ÷ `FADE_TIME`)^`FADE`. */
const FADE_TIME = 2 * DAY;
const FADE = 0.9;
/** The query's own role edges are light, so that most relevance leaves it for similar pull requests. */
const OWN_SCALE = 0.15;
/** y at the author's vertex, against 1 at the query's. */
const AUTHOR_SEED = 0.2;

export interface LiveProblem extends Problem {
  /** The earlier pull requests in the graph. */
  pulls: PullRequest[];
}

/** One version of a pull request's hyperedges. Time passing scales them all alike, so they are never rewritten. */
interface Piece {
  vertex: Vertex;
  lastEventAt: Time;
  edges: { people: Vertex[]; weight: number }[];
}

/** What is kept for one set of options. Only a study uses more than one. */
interface Variant {
  options: HypergraphOptions;
  vertices: Vertices;
  pieces: Map<number, Piece>;
}

/**
 * The hypergraph that is kept up to date. An event drops one pull request's piece, which is rebuilt when next read. A
 * query joins up the few hundred pieces near it in a fixed order, so the result is the same to the last bit however
 * they arrived.
 */
export class LiveGraph implements IndexView {
  private readonly variants = new Map<string, Variant>();

  constructor(private readonly index: HistoryIndex) {}

  apply(pull: PullRequest): void {
    for (const { pieces } of this.variants.values()) pieces.delete(pull.number);
  }

  /** Returns the graph around a query, and the vertices that relevance starts from. */
  pose(query: Query, options: HypergraphOptions): LiveProblem {
    const { index } = this;
    const graph = new Hypergraph();
    const { pull, at } = query;
    const variant = this.variantFor(options);
    const pulls: PullRequest[] = [];
    const rowOf = (earlier: PullRequest): number => {
      const piece = keptPiece(earlier, at, variant);
      if (!graph.has(piece.vertex)) {
        pulls.push(earlier);
        addPiece(graph, piece, Math.exp(-FADE * Math.log(1 + (at - earlier.createdAt) / FADE_TIME)));
      }
      return graph.rowOf(piece.vertex);
    };

    const ownRow = addPiece(graph, buildPiece(pullAsOf(pull, at), variant), OWN_SCALE);
    for (const { neighbour, weight } of similarPulls(index, pull, at, QUERY_REACH * options.neighbours)) {
      graph.addPair(ownRow, rowOf(neighbour), weight);
    }
    for (const recent of recentPulls(index, query, options.newestPulls)) rowOf(recent);
    const seeds = [
      { row: ownRow, value: 1 },
      { row: graph.rowOf(variant.vertices.person(pull.author, "author")), value: AUTHOR_SEED },
    ];
    return { graph, seeds, normalisation: "random-walk", pulls };
  }

  private variantFor(options: HypergraphOptions): Variant {
    const key = [options.alpha, ...options.relations].join();
    if (!this.variants.has(key)) {
      this.variants.set(key, { options, vertices: new Vertices(), pieces: new Map() });
    }
    return this.variants.get(key)!;
  }
}

/** Adds a pull request's edges to the graph, and returns its row. */
function addPiece(graph: Hypergraph, { vertex, edges }: Piece, scale: number): number {
  const row = graph.rowOf(vertex);
  for (const { people, weight } of edges) graph.addEdge(row, people, scale * weight);
  return row;
}

/** A kept piece serves unless it holds an event that is dated after the query. */
function keptPiece(pull: PullRequest, at: Time, variant: Variant): Piece {
  let piece = variant.pieces.get(pull.number);
  if (!piece) {
    piece = buildPiece(pull, variant);
    variant.pieces.set(pull.number, piece);
  }
  return piece.lastEventAt < at ? piece : buildPiece(pullAsOf(pull, at), variant);
}

function buildPiece(pull: PullRequest, { vertices, options }: Variant): Piece {
  const edges = [{ people: [vertices.person(pull.author, "author")], weight: ROLE_FACTORS.author }];
  for (const role of options.relations) {
    const people: Vertex[] = [];
    let total = 0;
    for (const [login, weight] of personWeights(pull, role, options.alpha, () => 1)) {
      people.push(vertices.person(login, role));
      total += weight;
    }
    // Being one of a crowd says less of a person than being the only one.
    if (people.length > 0) edges.push({ people, weight: (ROLE_FACTORS[role] * total) / Math.sqrt(people.length) });
  }
  return { vertex: vertices.pull(pull.number), lastEventAt: lastChangeAt(pull), edges };
}
