import fc from "fast-check";
import { expect, it } from "vitest";
import { edgesOf, solveDense } from "../../bench/support/closed-form.js";
import { PaperGraph } from "../../src/papers/mirrec/paper-graph.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { Hypergraph } from "../../src/ranking/hypergraph/hypergraph.js";
import { LiveGraph } from "../../src/ranking/hypergraph/live-graph.js";
import { LIVE_OPTIONS, PAPER_OPTIONS } from "../../src/ranking/hypergraph/options.js";
import { type Problem, solve } from "../../src/ranking/hypergraph/solver.js";
import { Vertices } from "../../src/ranking/hypergraph/vertices.js";
import { acts, day, histories, pull, queryFor } from "../history/builders.js";

function gapFromClosedForm(problem: Problem, tolerance: number) {
  const dense = solveDense(problem, 0.9);
  return Math.max(...solve(problem, 0.9, tolerance).map((value, row) => Math.abs(value - dense[row]!)));
}

it("matches the closed form to 1e-6 under both weightings", () => {
  const property = fc.property(histories, (pulls) => {
    const [past, last] = [pulls.slice(0, -1), pulls.at(-1)!];
    const live = new HistoryIndex(past).view(LiveGraph).problemFor(queryFor(last), LIVE_OPTIONS);
    expect(gapFromClosedForm(live, 1e-8)).toBeLessThan(1e-6);
    expect(gapFromClosedForm(live, LIVE_OPTIONS.tolerance)).toBeLessThan(1e-5);
    const paper = new PaperGraph(past, { from: day(-30), to: last.createdAt + 1 }, PAPER_OPTIONS);
    expect(paper.withPull(last, (problem) => gapFromClosedForm(problem, 1e-8))).toBeLessThan(1e-6);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it("solves a graph worked out from equations 8 and 11", () => {
  // Edges {p, a} of weight 1 and {p, b, c} of weight 3 give degrees 4, 1, 3, 3, so A's entries are pp = 3/8, pa = 1/4,
  // aa = 1/2, pb = pc = 1/√12 and bb = bc = cc = 1/3. With μ = 1/2 and y = 1 at p:
  // a = p/6, b = c = p·√3/8, and p·(13/16 − 1/48 − 1/16) = 1.
  const [graph, vertices] = [new Hypergraph(), new Vertices()];
  const row = graph.rowOf(vertices.pull(1));
  graph.addEdge(row, [vertices.person("a", "author")], 1);
  graph.addEdge(row, [vertices.person("b", "reviewer"), vertices.person("c", "reviewer")], 3);
  const problem: Problem = { graph, seeds: [{ row, value: 1 }], normalisation: "symmetric" };
  const own = 48 / 35;
  const expected = [own, own / 6, (own * Math.sqrt(3)) / 8, (own * Math.sqrt(3)) / 8].map((value) =>
    expect.closeTo(value, 9),
  );
  expect([...solve(problem, 0.5, 1e-12)]).toEqual(expected);
  expect([...solveDense(problem, 0.5)]).toEqual(expected);
});

it("weighs all six relations by equations 1 to 6, and takes the query's patch out again", () => {
  const past = [
    pull(1, 20, {
      author: "ann",
      files: ["src/db/a.ts"],
      reviews: [...acts(30, "bob", "cy"), ...acts(40, "bob")],
      comments: acts(50, "dee"),
    }),
    pull(2, 60, {
      author: "bob",
      files: ["src/db/b.ts", "src/c.ts"],
      commits: [
        { by: "bob", at: day(50), lines: 100 },
        { by: "cy", at: day(25), lines: 0 },
      ],
      reviews: acts(100, "cy"),
      reviewComments: acts(100, "cy"),
    }),
  ];
  const paper = new PaperGraph(past, { from: day(0), to: day(100) }, PAPER_OPTIONS);
  const edges = () =>
    Array.from(edgesOf(paper.graph), ({ rows, weight }) => {
      const people = Array.from(rows, (row) => paper.graph.vertices[row]!.person);
      return [people.map((person) => (person ? `${person.login}:${person.role}` : "pull")).join(" "), weight];
    });
  const recency = (days: number) => Math.exp(days / 100 - 1);
  const size = (lines: number) => 1 / (1 + Math.exp(-0.01 * lines));
  const expected = (
    [
      ["pull ann:author", 0.2],
      ["pull bob:author", 0.6],
      ["pull cy:reviewer", 1],
      ["pull cy:reviewCommenter", 1],
      ["pull dee:commenter", 1],
      ["pull pull", ((2 / 3 + 1 / 3) / 2) * Math.exp(-0.4)],
      ["pull bob:reviewer cy:reviewer", 2 * recency(30) + 0.8 * recency(40)],
      ["pull bob:committer cy:committer", 1 + (0.25 * size(1)) / (0.5 * size(100))],
    ] as const
  ).map(([members, weight]) => [members, expect.closeTo(weight, 12)]);
  expect(edges()).toEqual(expected);

  expect(paper.withPull(pull(3, 110, { author: "eve", files: ["src/db/a.ts"] }), edges).slice(6, 9)).toEqual([
    ["pull eve:author", 0.00001],
    ["pull pull", expect.closeTo(recency(20), 12)],
    ["pull pull", expect.closeTo(0.5 * recency(60), 12)],
  ]);
  expect(edges()).toEqual(expected);
});
