// Several repositories' results side by side, for `backtest OWNER`.
import { weightedMean } from "simple-statistics";
import type { BacktestResult, ObeyedResult } from "./result.js";

export interface OverviewRow {
  name: string;
  pulls: number;
  /** Percentages, one for each heading. */
  figures: number[];
}

export interface Overview {
  headings: string[];
  /** What the headings mean. */
  legend: string[];
  /** The last is all of them together, each counting by its pull requests. */
  rows: OverviewRow[];
}

const LEGENDS = {
  replay: [
    "Top-k: a real reviewer is among the first k. Baseline: the same for whoever reviewed most in the last month.",
    "Pick hit: someone requested did review. Busiest: one person's largest share of a month's picks, and of its real reviews.",
  ],
  obeyed: [
    "Expertise: changed files that a reviewer knew. Gini: how unevenly requests fell, from 0 for even.",
    "Each is simulated for a team that obeys the bot, beside the team's real record.",
  ],
};

/** Of each result's first contestant. There must be at least one, and all of one protocol. */
export function overviewOf(results: readonly { name: string; result: BacktestResult | ObeyedResult }[]): Overview {
  const measured = results.map(({ name, result }) => ({ name, ...figuresOf(result) }));
  const rows = measured.map(({ name, pulls, figures }) => ({ name, pulls, figures: Object.values(figures) }));
  const weights = rows.map(({ pulls }) => pulls);
  const headings = Object.keys(measured[0]!.figures);
  const all = {
    name: "all together",
    pulls: weights.reduce((sum, pulls) => sum + pulls),
    figures: headings.map((_, column) =>
      weightedMean(
        rows.map(({ figures }) => figures[column]!),
        weights,
      ),
    ),
  };
  return {
    headings,
    legend: LEGENDS[results[0]!.result.protocol === "obeyed" ? "obeyed" : "replay"],
    rows: [...rows, all],
  };
}

function figuresOf(result: BacktestResult | ObeyedResult): { pulls: number; figures: Record<string, number> } {
  if (result.protocol === "obeyed") {
    const [bot, real] = [result.rankers[0]!.figures, result.real.figures];
    const figures = {
      Expertise: bot.expertise,
      "Real expertise": real.expertise,
      Gini: bot.gini,
      "Real Gini": real.gini,
    };
    return { pulls: result.pulls, figures };
  }
  const { pulls, top1, top3, pickHit, busiestPicked, busiestActual } = result.rankers[0]!.overall;
  const baseline = result.rankers.find(({ ranker }) => ranker === "most-active")!.overall;
  return {
    pulls,
    figures: {
      "Top-1": top1,
      "Top-3": top3,
      "Baseline top-3": baseline.top3,
      "Pick hit": pickHit,
      Busiest: busiestPicked,
      "Real busiest": busiestActual,
    },
  };
}
