import { lastChangeAt, pullAsOf } from "../../history/as-of.js";
import { DAY, type Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../history-index.js";
import type { Query } from "../ranker.js";
import { recentPulls } from "../recent-pulls.js";
import { Hypergraph } from "./hypergraph.js";
import type { HypergraphOptions, VertexRole } from "./options.js";
import { personWeights } from "./role-weights.js";
import { similarPulls } from "./similar-pulls.js";
import type { Problem } from "./solver.js";
import { type Vertex, Vertices } from "./vertices.js";

/**
 * The query is joined to K times this many similar pull requests. The extra ones cost little, and steady the result.
 */
const QUERY_REACH = 6;

/** Each role's weight. The paper divides by the role's heaviest person instead, which would change with every event. */
const ROLE_FACTORS: Record<VertexRole, number> = {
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
/** The relevance that starts at the author's vertex, against 1 at the query's pull request. */
const AUTHOR_SEED = 0.2;

export interface LiveProblem extends Problem {
  /** The earlier pull requests in the graph. */
  pulls: PullRequest[];
}

/**
 * The edges from one version of a pull request to its people. Age scales them all alike, so they are never rewritten.
 */
interface PullEdges {
  vertex: Vertex;
  lastEventAt: Time;
  edges: { people: Vertex[]; weight: number }[];
}

/** The edges built so far under one set of options. Only a backtest that compares options has more than one. */
interface EdgeCache {
  options: HypergraphOptions;
  vertices: Vertices;
  edgesByPull: Map<number, PullEdges>;
}

/**
 * Builds the hypergraph around each query, from the few hundred pull requests near it. Each pull request's edges are
 * cached until it changes. They are joined in a fixed order, so the result does not depend on the order of events.
 */
export class LiveGraph implements IndexView {
  private readonly caches = new Map<string, EdgeCache>();

  constructor(private readonly index: HistoryIndex) {}

  apply(pull: PullRequest): void {
    for (const { edgesByPull } of this.caches.values()) edgesByPull.delete(pull.number);
  }

  /** Returns the graph around a query, and the vertices that relevance starts from. */
  problemFor(query: Query, options: HypergraphOptions): LiveProblem {
    const { index } = this;
    const graph = new Hypergraph();
    const { pull, at } = query;
    const cache = this.cacheFor(options);
    const pulls: PullRequest[] = [];
    const rowOf = (earlier: PullRequest): number => {
      const pullEdges = cachedEdges(earlier, at, cache);
      if (!graph.has(pullEdges.vertex)) {
        pulls.push(earlier);
        addPull(graph, pullEdges, Math.exp(-FADE * Math.log(1 + (at - earlier.createdAt) / FADE_TIME)));
      }
      return graph.rowOf(pullEdges.vertex);
    };

    const ownRow = addPull(graph, buildEdges(pullAsOf(pull, at), cache), OWN_SCALE);
    for (const { neighbour, weight } of similarPulls(index, pull, at, QUERY_REACH * options.neighbours)) {
      graph.addPair(ownRow, rowOf(neighbour), weight);
    }
    for (const recent of recentPulls(index, query, options.newestPulls)) rowOf(recent);
    const seeds = [
      { row: ownRow, value: 1 },
      { row: graph.rowOf(cache.vertices.person(pull.author, "author")), value: AUTHOR_SEED },
    ];
    return { graph, seeds, normalisation: "random-walk", pulls };
  }

  private cacheFor(options: HypergraphOptions): EdgeCache {
    const key = [options.alpha, ...options.relations].join();
    if (!this.caches.has(key)) {
      this.caches.set(key, { options, vertices: new Vertices(), edgesByPull: new Map() });
    }
    return this.caches.get(key)!;
  }
}

/** Adds a pull request's edges to the graph, and returns its row. */
function addPull(graph: Hypergraph, { vertex, edges }: PullEdges, scale: number): number {
  const row = graph.rowOf(vertex);
  for (const { people, weight } of edges) graph.addEdge(row, people, scale * weight);
  return row;
}

/** Returns the cached edges, unless they include an event that happened after the query. */
function cachedEdges(pull: PullRequest, at: Time, cache: EdgeCache): PullEdges {
  let pullEdges = cache.edgesByPull.get(pull.number);
  if (!pullEdges) {
    pullEdges = buildEdges(pull, cache);
    cache.edgesByPull.set(pull.number, pullEdges);
  }
  return pullEdges.lastEventAt < at ? pullEdges : buildEdges(pullAsOf(pull, at), cache);
}

function buildEdges(pull: PullRequest, { vertices, options }: EdgeCache): PullEdges {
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
