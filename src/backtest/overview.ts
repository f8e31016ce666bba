// Several repositories' results side by side, for `backtest OWNER`.
import { sum, weightedMean } from "simple-statistics";
import type { BacktestResult, ObeyedFigures, ObeyedResult } from "./result.js";
import { SIMULATION_EXPLAINED, type Summary } from "./summary.js";

export interface OverviewRow {
  name: string;
  pulls: number;
  /** Percentages, one for each heading. A figure is undefined where the bot picked nobody, or nothing was simulated. */
  figures: (number | undefined)[];
}

export interface Overview {
  headings: string[];
  /** What the headings mean. */
  legend: string[];
  /**
   * One row for each repository, and then their mean, weighted by pull requests. Missing figures are left out of the
   * mean.
   */
  rows: OverviewRow[];
}

interface Measured {
  pulls: number;
  figures: Record<string, number | undefined>;
  legend: string[];
}

/**
 * Returns the table. A repository's row comes from its summary if it has one, and otherwise from its first contestant.
 */
export function overviewOf(
  repositories: readonly { name: string; result: BacktestResult | ObeyedResult; summary?: Summary }[],
): Overview {
  const measured = repositories.map(({ name, result, summary }) => ({ name, ...figuresOf(result, summary) }));
  const rows = measured.map(({ name, pulls, figures }) => ({ name, pulls, figures: Object.values(figures) }));
  const headings = Object.keys(measured[0]!.figures);
  const meanOf = (column: number): number | undefined => {
    const known = rows.filter(({ figures }) => figures[column] !== undefined);
    if (known.length === 0) return undefined;
    return weightedMean(
      known.map(({ figures }) => figures[column]!),
      known.map(({ pulls }) => pulls),
    );
  };
  const all = {
    name: "all together",
    pulls: sum(rows.map(({ pulls }) => pulls)),
    figures: headings.map((_, column) => meanOf(column)),
  };
  return { headings, legend: measured[0]!.legend, rows: [...rows, all] };
}

function figuresOf(result: BacktestResult | ObeyedResult, summary: Summary | undefined): Measured {
  if (result.protocol === "obeyed") {
    const { figures, picks } = result.rankers[0]!;
    const hasPicks = picks.some(({ picked }) => picked.length > 0);
    return simulated(result.pulls, hasPicks ? figures : undefined, result.real.figures);
  }
  if (!summary) return replayed(result);
  const { simulation } = summary;
  const pulls = simulation?.pulls ?? result.rankers[0]!.overall.pulls;
  return simulated(pulls, simulation?.bot.figures, simulation?.team.figures);
}

/** If the bot has no figures, the real ones are left out too, so that both totals cover the same repositories. */
function simulated(pulls: number, bot: ObeyedFigures | undefined, team: ObeyedFigures | undefined): Measured {
  return {
    pulls,
    figures: {
      "Knows: bot": bot?.expertise,
      "Knows: team": bot && team?.expertise,
      "Busiest: bot": bot?.busiest,
      "Busiest: team": bot && team?.busiest,
      "No answer: bot": bot?.silent,
    },
    legend: [
      "Knows: how often a reviewer already knows the changed file. Busiest: the busiest person's share of a quarter's " +
        "requests. No answer: how often the person asked would not have answered. Team: your team's own record.",
      SIMULATION_EXPLAINED,
    ],
  };
}

function replayed({ rankers }: BacktestResult): Measured {
  const { pulls, top1, top3, pickHit, busiestPicked, busiestActual } = rankers[0]!.overall;
  const hasPicks = busiestPicked !== null;
  return {
    pulls,
    figures: {
      "Top-1": top1,
      "Top-3": top3,
      "Baseline top-3": rankers.find(({ ranker }) => ranker === "most-active")!.overall.top3,
      "Pick hit": hasPicks ? pickHit : undefined,
      Busiest: busiestPicked ?? undefined,
      "Real busiest": hasPicks ? busiestActual : undefined,
    },
    legend: [
      "Top-k: a real reviewer is among the first k. Baseline: the same for whoever reviewed most in the last month.",
      "Pick hit: one of the bot's picks really reviewed. Busiest: one person's largest share of a month's picks, and of its real reviews.",
    ],
  };
}
