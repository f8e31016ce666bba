import { Matrix, solve } from "ml-matrix";
import type { Hypergraph } from "../../src/ranking/hypergraph/hypergraph.js";
import type { Problem } from "../../src/ranking/hypergraph/solver.js";
import { timeOf } from "./timing.js";

/** A year of django in the paper's graph. */
export const DJANGO_VERTICES: number = 1_486;

/** The time of one dense solve of that size, which does not depend on the entries. */
export function denseSolveTime(): number {
  const system = Matrix.eye(DJANGO_VERTICES).sub(0.9 / DJANGO_VERTICES);
  return timeOf(() => solve(system, Matrix.ones(DJANGO_VERTICES, 1)));
}

/** Equation 11 as published, on a dense matrix: the reference for the sparse solver's results and speed. */
export function solveDense({ graph, seeds, normalisation }: Problem, mu: number): Float64Array {
  const size = graph.vertices.length;
  const degrees = new Float64Array(size);
  for (const { rows, weight } of edgesOf(graph)) for (const row of rows) degrees[row]! += weight;

  const system = Matrix.eye(size);
  for (const { rows, weight } of edgesOf(graph)) {
    for (const row of rows) {
      for (const column of rows) {
        const degree = normalisation === "symmetric" ? Math.sqrt(degrees[row]! * degrees[column]!) : degrees[column]!;
        const adjacency = weight / rows.length / degree;
        system.set(row, column, system.get(row, column) - mu * adjacency);
      }
    }
  }
  const start = Matrix.zeros(size, 1);
  for (const { row, value } of seeds) start.set(row, 0, value);
  return Float64Array.from(solve(system, start).getColumn(0));
}

/** Yields every edge, as the rows of its vertices. */
export function* edgesOf(graph: Hypergraph): Generator<{ rows: Int32Array; weight: number }> {
  for (let pair = 0; pair < graph.pairCount; pair++) {
    yield { rows: graph.pairRows.subarray(2 * pair, 2 * pair + 2), weight: graph.pairWeights[pair]! };
  }
  for (let group = 0; group < graph.groupCount; group++) {
    const rows = graph.groupRows.subarray(graph.groupStarts[group], graph.groupStarts[group + 1]);
    yield { rows, weight: graph.groupWeights[group]! };
  }
}
