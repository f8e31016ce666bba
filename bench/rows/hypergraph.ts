import { mean } from "simple-statistics";
import type { PullRequest } from "#built/history/types.js";
import { createRanker } from "#built/ranking/create-ranker.js";
import { rankLiveSolution } from "#built/ranking/hypergraph/hypergraph-ranker.js";
import { LiveGraph } from "#built/ranking/hypergraph/live-graph.js";
import { type HypergraphOptions, LIVE_OPTIONS } from "#built/ranking/hypergraph/options.js";
import type { Candidate, Query } from "#built/ranking/ranker.js";
import { DJANGO_VERTICES, denseSolveTime, solveDense } from "../support/closed-form.js";
import { duration, type Figure, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { lastOpenings } from "../support/histories.js";
import { timeOf } from "../support/timing.js";

const WARM_UP = 200;
const QUERIES = 400;
const DENSE_QUERIES = 2;
const TIMES_FASTER = 1_000;
/** Stands in for the dense form on the queries for which that would take too long. */
const CONVERGED = 1e-12;

export async function* hypergraph(fixtures: Fixtures): AsyncGenerator<Figure> {
  const pulls = await fixtures.history("django");
  const denseTime = denseSolveTime();
  yield compare("django's whole last year", pulls, { ...LIVE_OPTIONS, newestPulls: Infinity }, denseTime);
  yield compare(`as live: the newest ${LIVE_OPTIONS.newestPulls} and the 60 nearest`, pulls, LIVE_OPTIONS, denseTime);
}

/** A sparse query pays for the events since the last one, its links, laying out the graph, solving and ranking. */
function compare(graphName: string, pulls: PullRequest[], options: HypergraphOptions, denseTime: number): Figure {
  const { index, openings } = lastOpenings(pulls, WARM_UP + QUERIES);
  const ranker = createRanker("hypergraph", index, { hypergraph: options });
  const converged = createRanker("hypergraph", index, { hypergraph: { ...options, tolerance: CONVERGED } });
  const sparseTimes: number[] = [];
  const dense: { vertices: number; agrees: boolean }[] = [];
  let agreements = 0;

  openings.forEach(({ pull, at, catchUp }, turn) => {
    const query: Query = { pull, at, context: {} };
    let ranking: Candidate[] = [];
    const time = timeOf(() => {
      catchUp();
      ranking = ranker.rank(query);
    });
    if (turn < WARM_UP) return;
    sparseTimes.push(time);
    if (topFive(converged.rank(query)) === topFive(ranking)) agreements++;
    if (sparseTimes.length % (QUERIES / DENSE_QUERIES) !== 0) return;
    const problem = index.view(LiveGraph).problemFor(query, options);
    const exact = rankLiveSolution(problem, solveDense(problem, options.mu), query, options);
    const agrees = topFive(exact) === topFive(ranking);
    dense.push({ vertices: problem.graph.vertices.length, agrees });
  });

  const gain = denseTime / mean(sparseTimes);
  const agreeing = dense.filter(({ agrees }) => agrees).length;
  return {
    what: `One hypergraph query, ${graphName}`,
    measured:
      `${duration(mean(sparseTimes))} on ${rounded(mean(dense.map(({ vertices }) => vertices)))} vertices, ` +
      `${rounded(gain)} times faster; the same top five as the dense form in ` +
      `${agreeing} of ${DENSE_QUERIES}, and as a solve to ${CONVERGED} in ${agreements} of ${QUERIES}`,
    baseline: `${duration(denseTime)} for one dense solve of ${rounded(DJANGO_VERTICES)} vertices`,
    target: {
      text: "1,000 times faster, same top five",
      met: gain >= TIMES_FASTER && agreeing === DENSE_QUERIES && agreements === QUERIES,
    },
  };
}

function topFive(ranking: Candidate[]): string {
  return ranking
    .slice(0, 5)
    .map(({ login }) => login)
    .join();
}
