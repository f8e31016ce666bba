import type { Vertex } from "./vertices.js";

/** Lighter edges change no score, and their reciprocals would overflow. */
const NEGLIGIBLE_WEIGHT = 1e-100;

/**
 * A weighted incidence matrix in growing typed arrays. Rows are numbered as vertices first appear. Nine edges in ten
 * join just two vertices, so those are kept apart from the wider groups, in a form that multiplies faster.
 */
export class Hypergraph {
  readonly vertices: Vertex[] = [];
  private readonly rows = new Map<Vertex, number>();
  pairCount = 0;
  pairRows = new Int32Array(0);
  pairWeights = new Float64Array(0);
  groupCount = 0;
  /** Group `n` holds `groupRows` from `groupStarts[n]` up to `groupStarts[n + 1]`. */
  groupStarts = new Int32Array(1);
  groupRows = new Int32Array(0);
  groupWeights = new Float64Array(0);

  has(vertex: Vertex): boolean {
    return this.rows.has(vertex);
  }

  /** Returns the vertex's row, and adds the vertex if it is new. */
  rowOf(vertex: Vertex): number {
    let row = this.rows.get(vertex);
    if (row === undefined) {
      row = this.vertices.push(vertex) - 1;
      this.rows.set(vertex, row);
    }
    return row;
  }

  addPair(firstRow: number, secondRow: number, weight: number): void {
    if (weight < NEGLIGIBLE_WEIGHT) return;
    const pair = this.pairCount++;
    if (pair === this.pairWeights.length) {
      this.pairWeights = withRoom(this.pairWeights, pair + 1);
      this.pairRows = withRoom(this.pairRows, 2 * this.pairWeights.length);
    }
    this.pairRows[2 * pair] = firstRow;
    this.pairRows[2 * pair + 1] = secondRow;
    this.pairWeights[pair] = weight;
  }

  /** Adds one hyperedge that holds a pull request's row and all of `people`. */
  addEdge(pullRow: number, people: readonly Vertex[], weight: number): void {
    if (people.length === 1) this.addPair(pullRow, this.rowOf(people[0]!), weight);
    else if (weight >= NEGLIGIBLE_WEIGHT) this.addGroup(pullRow, people, weight);
  }

  /** Runs `work`, then takes out whatever it added. */
  patched<Result>(work: () => Result): Result {
    const sizes = [this.vertices.length, this.pairCount, this.groupCount] as const;
    try {
      return work();
    } finally {
      this.truncate(...sizes);
    }
  }

  private addGroup(pullRow: number, people: readonly Vertex[], weight: number): void {
    const group = this.groupCount++;
    let end = this.groupStarts[group]!;
    if (group + 2 > this.groupWeights.length) {
      this.groupWeights = withRoom(this.groupWeights, group + 2);
      this.groupStarts = withRoom(this.groupStarts, this.groupWeights.length);
    }
    if (end + people.length >= this.groupRows.length)
      this.groupRows = withRoom(this.groupRows, end + people.length + 1);
    this.groupRows[end++] = pullRow;
    for (const person of people) this.groupRows[end++] = this.rowOf(person);
    this.groupStarts[group + 1] = end;
    this.groupWeights[group] = weight;
  }

  private truncate(vertexCount: number, pairCount: number, groupCount: number): void {
    for (const vertex of this.vertices.splice(vertexCount)) this.rows.delete(vertex);
    this.pairCount = pairCount;
    this.groupCount = groupCount;
  }
}

function withRoom<Values extends Int32Array | Float64Array>(values: Values, needed: number): Values {
  if (needed <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(Math.max(needed, 2 * values.length));
  larger.set(values);
  return larger;
}
