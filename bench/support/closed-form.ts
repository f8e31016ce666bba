import { inverse, Matrix } from "ml-matrix";
import type { Problem } from "../../src/ranking/hypergraph/solver.js";

/** Equation 11 as published, by inverting a dense matrix: the reference for the sparse solver's results and speed. */
export function solveDense({ graph, seeds, normalisation }: Problem, mu: number): Float64Array {
  const size = graph.vertices.length;
  const degrees = new Float64Array(size);
  for (const { rows, weight } of graph.edges()) for (const row of rows) degrees[row]! += weight;

  const system = Matrix.eye(size);
  for (const { rows, weight } of graph.edges()) {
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
  return Float64Array.from(inverse(system).mmul(start).getColumn(0));
}
