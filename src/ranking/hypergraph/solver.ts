import type { Hypergraph } from "./hypergraph.js";

/** μ = 0.9 needs about twenty steps. This limit matters only to a study of μ close to 1. */
const MAX_STEPS = 1000;

export interface Problem {
  graph: Hypergraph;
  /** Where relevance starts: the entries of the paper's vector y that are not 0. */
  seeds: { row: number; value: number }[];
  /** With S = H W De⁻¹ Hᵀ, A is D^-½ S D^-½ as in the paper, or S D⁻¹, which makes f a random walk with restart. */
  normalisation: "symmetric" | "random-walk";
}

/**
 * MIRRec's f = (I − μA)⁻¹ y.
 *
 * With f = D^½ g this is (D − μS) g = D^½ y, and for a random walk, with f = D g, it is (D − μS) g = y. That system is
 * sparse, symmetric and positive definite, and needs no edge to be normalised. Conjugate gradient solves it,
 * preconditioned by D.
 */
export function solve({ graph, seeds, normalisation }: Problem, mu: number, tolerance: number): Float64Array {
  const isSymmetric = normalisation === "symmetric";
  const size = graph.vertices.length;
  const vectors = new Float64Array(6 * size);
  const vector = (nth: number): Float64Array => vectors.subarray(nth * size, (nth + 1) * size);
  const [degrees, diagonal, solution] = [vector(0), vector(1), vector(2)];
  const [residual, direction, product] = [vector(3), vector(4), vector(5)];
  measureDegrees(graph, mu, degrees, diagonal);
  let error = 0;
  for (const { row, value } of seeds) {
    residual[row] = isSymmetric ? value * Math.sqrt(degrees[row]!) : value;
    direction[row] = residual[row] / degrees[row]!;
    error += residual[row] * direction[row];
  }

  const acceptable = error * tolerance ** 2;
  for (let step = 0; step < MAX_STEPS && error > acceptable; step++) {
    for (let row = 0; row < size; row++) product[row] = diagonal[row]! * direction[row]!;
    spread(graph, -mu, direction, product);
    let curvature = 0;
    for (let row = 0; row < size; row++) curvature += direction[row]! * product[row]!;
    const stride = error / curvature;
    let nextError = 0;
    for (let row = 0; row < size; row++) {
      solution[row]! += stride * direction[row]!;
      const left = residual[row]! - stride * product[row]!;
      residual[row] = left;
      // The product is spent, so it holds the preconditioned residual until the next step.
      product[row] = left / degrees[row]!;
      nextError += left * product[row]!;
    }
    const carried = nextError / error;
    for (let row = 0; row < size; row++) direction[row] = product[row]! + carried * direction[row]!;
    error = nextError;
  }
  for (let row = 0; row < size; row++) solution[row]! *= isSymmetric ? Math.sqrt(degrees[row]!) : degrees[row]!;
  return solution;
}

/** The inner loop: adds `factor` × S × `values` to `sums`, apart from the pairs' share of the diagonal. */
export function spread(graph: Hypergraph, factor: number, values: Float64Array, sums: Float64Array): void {
  const { pairCount, pairRows, pairWeights, groupCount, groupStarts, groupRows, groupWeights } = graph;
  const pairFactor = factor / 2;
  for (let pair = 0; pair < pairCount; pair++) {
    const first = pairRows[2 * pair]!;
    const second = pairRows[2 * pair + 1]!;
    const weight = pairFactor * pairWeights[pair]!;
    sums[first]! += weight * values[second]!;
    sums[second]! += weight * values[first]!;
  }
  for (let group = 0; group < groupCount; group++) {
    const start = groupStarts[group]!;
    const end = groupStarts[group + 1]!;
    let total = 0;
    for (let member = start; member < end; member++) total += values[groupRows[member]!]!;
    const share = (factor * groupWeights[group]! * total) / (end - start);
    for (let member = start; member < end; member++) sums[groupRows[member]!]! += share;
  }
}

/** Fills D, and the diagonal of D − μS that `spread` leaves out. */
function measureDegrees(graph: Hypergraph, mu: number, degrees: Float64Array, diagonal: Float64Array): void {
  const { pairCount, pairRows, pairWeights, groupCount, groupStarts, groupRows, groupWeights } = graph;
  for (let end = 0; end < 2 * pairCount; end++) diagonal[pairRows[end]!]! += pairWeights[end >> 1]!;
  for (let group = 0; group < groupCount; group++) {
    for (let member = groupStarts[group]!; member < groupStarts[group + 1]!; member++) {
      degrees[groupRows[member]!]! += groupWeights[group]!;
    }
  }
  for (let row = 0; row < degrees.length; row++) {
    const fromPairs = diagonal[row]!;
    // A vertex without edges has an identity row in I − μA, which a degree of 1 reproduces.
    degrees[row] = degrees[row]! + fromPairs || 1;
    diagonal[row] = degrees[row]! - (mu * fromPairs) / 2;
  }
}
