import { median } from "simple-statistics";
import type { Hypergraph } from "#built/ranking/hypergraph/hypergraph.js";
import { LiveGraph } from "#built/ranking/hypergraph/live-graph.js";
import { LIVE_OPTIONS } from "#built/ranking/hypergraph/options.js";
import { spread } from "#built/ranking/hypergraph/solver.js";
import { edgesOf } from "../support/closed-form.js";
import { duration, type Figure, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { lastOpenings } from "../support/histories.js";
import { timeOf } from "../support/timing.js";

const ROUNDS = 31;
const MULTIPLIES = 500;

interface CompressedRows {
  starts: Int32Array;
  columns: Int32Array;
  weights: Float64Array;
}

export async function* innerLoop(fixtures: Fixtures): AsyncGenerator<Figure> {
  const { index, openings } = lastOpenings(await fixtures.history("django"), 1);
  const { pull, at, catchUp } = openings[0]!;
  catchUp();
  const { graph } = index
    .view(LiveGraph)
    .problemFor({ pull, at, context: {} }, { ...LIVE_OPTIONS, newestPulls: Infinity });
  const matrix = sameEntries(graph);
  const values = new Float64Array(matrix.starts.length - 1).fill(1);
  const sums = new Float64Array(values.length);
  const timeEach = (work: () => void): number =>
    timeOf(() => {
      for (let turn = 0; turn < MULTIPLIES; turn++) work();
    }) / MULTIPLIES;
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: timeEach(() => spread(graph, -LIVE_OPTIONS.mu, values, sums)),
    bare: timeEach(() => multiply(matrix, values, sums)),
  }));
  const ours = median(rounds.map((round) => round.ours));
  const bare = median(rounds.map((round) => round.bare));
  yield {
    what: "The solver's inner loop, django's last year",
    measured: `${duration(ours)}, ${rounded(ours / bare)} times the baseline`,
    baseline: `${duration(bare)} for a compressed-row multiply over the same ${rounded(matrix.columns.length)} entries`,
    target: { text: "1.5 times", met: ours <= 1.5 * bare },
  };
}

/** Two entries for each pair and for each member of a group, which gets a row of its own: just what `spread` reads. */
function sameEntries(graph: Hypergraph): CompressedRows {
  const entries = graph.vertices.map((): [column: number, weight: number][] => []);
  for (const { rows, weight } of edgesOf(graph)) {
    const hub = rows.length === 2 ? rows[0]! : entries.push([]) - 1;
    for (const row of rows.filter((other) => other !== hub)) {
      entries[hub]!.push([row, weight]);
      entries[row]!.push([hub, weight]);
    }
  }
  const starts = new Int32Array(entries.length + 1);
  for (const [row, { length }] of entries.entries()) starts[row + 1] = starts[row]! + length;
  return {
    starts,
    columns: Int32Array.from(entries.flat(), ([column]) => column),
    weights: Float64Array.from(entries.flat(), ([, weight]) => weight),
  };
}

function multiply({ starts, columns, weights }: CompressedRows, values: Float64Array, sums: Float64Array): void {
  for (let row = 0; row < sums.length; row++) {
    const end = starts[row + 1]!;
    let sum = 0;
    for (let entry = starts[row]!; entry < end; entry++) sum += weights[entry]! * values[columns[entry]!]!;
    sums[row] = sum;
  }
}
