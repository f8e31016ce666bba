import type { Span, Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { Hypergraph } from "../../ranking/hypergraph/hypergraph.js";
import type { HypergraphOptions, ScoredRole } from "../../ranking/hypergraph/options.js";
import { personWeights } from "../../ranking/hypergraph/role-weights.js";
import type { Problem } from "../../ranking/hypergraph/solver.js";
import { Vertices } from "../../ranking/hypergraph/vertices.js";
import { type Match, PathIndex } from "./path-index.js";
import { paperRecency, progress } from "./recency.js";

/** The authors' weight for the edge between a new pull request and its author. */
const NEW_AUTHOR_WEIGHT = 0.00001;

/** MIRRec's graph, weighted as its authors' code does. The weights depend on the window, so it is built whole. */
export class PaperGraph {
  readonly graph: Hypergraph = new Hypergraph();
  private readonly vertices = new Vertices();
  private readonly paths = new PathIndex();

  constructor(
    pulls: readonly PullRequest[],
    private readonly window: Span,
    private readonly options: HypergraphOptions,
  ) {
    for (const { number, author, createdAt } of pulls) {
      this.graph.addEdge(this.rowOf(number), [this.vertices.person(author, "author")], progress(window, createdAt));
    }
    for (const role of options.relations) this.addRole(pulls, role);
    this.addSimilarities(pulls.map((pull) => ({ ...pull, files: [...pull.files, ...pull.laterFiles] })));
  }

  /** Joins a new pull request to the graph while `work` runs, and gives it the problem to solve. */
  withPull<Result>(pull: PullRequest, work: (problem: Problem) => Result): Result {
    return this.graph.patched(() => {
      const row = this.rowOf(pull.number);
      const author = this.vertices.person(pull.author, "author");
      this.graph.addEdge(row, [author], NEW_AUTHOR_WEIGHT);
      for (const { number, similarity, createdAt } of this.nearest(pull, this.window.to)) {
        this.graph.addPair(row, this.rowOf(number), similarity * paperRecency(this.window, createdAt));
      }
      const seeds = [row, this.graph.rowOf(author)].map((seedRow) => ({ row: seedRow, value: 1 }));
      return work({ graph: this.graph, seeds, normalisation: "symmetric" });
    });
  }

  private addRole(pulls: readonly PullRequest[], role: ScoredRole): void {
    const recency = (at: Time): number =>
      role === "committer" ? Math.abs(progress(this.window, at)) : paperRecency(this.window, at);
    const weightsByPull = pulls.map((pull) => personWeights(pull, role, this.options.alpha, recency));
    const heaviest = weightsByPull.reduce((most, weights) => Math.max(most, ...weights.values()), 0);
    weightsByPull.forEach((weights, position) => {
      const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
      if (total === 0) return;
      const people = Array.from(weights.keys(), (login) => this.vertices.person(login, role));
      this.graph.addEdge(this.rowOf(pulls[position]!.number), people, total / heaviest);
    });
  }

  private addSimilarities(pulls: readonly PullRequest[]): void {
    for (const pull of pulls) this.paths.add(pull);
    const linked = new Map<number, Match[]>();
    for (const pull of pulls) {
      const matches = this.nearest(pull, pull.createdAt);
      linked.set(pull.number, matches);
      for (const { number, similarity, createdAt } of matches) {
        if (linked.get(number)?.some((back) => back.number === pull.number)) continue;
        const closeness = Math.exp(-Math.abs(pull.createdAt - createdAt) / (this.window.to - this.window.from));
        this.graph.addPair(this.rowOf(pull.number), this.rowOf(number), similarity * closeness);
      }
    }
  }

  private nearest({ number, files }: PullRequest, near: Time): Match[] {
    const { from, to } = this.window;
    return this.paths.nearest({ files, except: number, count: this.options.neighbours, near, fade: to - from });
  }

  private rowOf(number: number): number {
    return this.graph.rowOf(this.vertices.pull(number));
  }
}
