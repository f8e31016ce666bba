import Table from "cli-table3";
import { marginOf } from "../backtest/metrics.js";
import {
  type BacktestResult,
  type ObeyedResult,
  type OverallMetrics,
  type Rate,
  TEAM_FIGURES,
  type TeamFigure,
  type TeamFigures,
} from "../backtest/result.js";
import { formatTime } from "../history/parse-time.js";
import type { Time } from "../history/time.js";

const COLUMNS: [Rate, string][] = [
  ["top1", "Top-1"],
  ["top3", "Top-3"],
  ["top5", "Top-5"],
  ["mrr3", "MRR@3"],
  ["mrr5", "MRR@5"],
  ["pickHit", "Pick hit"],
];

const TEAM_COLUMNS: Record<TeamFigure, string> = {
  expertise: "Expertise",
  depth: "Depth",
  strangers: "Strangers",
  silent: "Silent",
  gini: "Gini",
  busiest: "Busiest",
  atRisk: "At risk",
};

const STYLE = { head: [], border: [], compact: true };

/** What `--json` prints. */
export function backtestObject(result: BacktestResult | ObeyedResult, notes: readonly string[]): object {
  const { protocol, span } = result;
  return { protocol, from: dateOf(span.from), to: dateOf(span.to), notes, ...rowsOf(result) };
}

function rowsOf(result: BacktestResult | ObeyedResult): object {
  if (result.protocol !== "obeyed") {
    return {
      rankers: result.rankers.map(({ label, ranker, overall, months }) => ({ label, ranker, ...overall, months })),
    };
  }
  const { pulls, real, rotation } = result;
  const rankers = result.rankers.map(({ label, ranker, figures }) => ({ label, ranker, pulls, ...figures }));
  return { rankers, real: real.figures, rotation: rotation.figures };
}

export function backtestTable(result: BacktestResult | ObeyedResult, notes: string[]): string {
  return [...(result.protocol === "obeyed" ? obeyedTable(result) : replayTable(result)), ...notes].join("\n");
}

function obeyedTable({ span, pulls, rankers, real, rotation }: ObeyedResult): string[] {
  const table = new Table({ head: ["Chosen by", ...TEAM_FIGURES.map((name) => TEAM_COLUMNS[name])], style: STYLE });
  const row = (label: string, figures: TeamFigures): string[] => [
    label,
    ...TEAM_FIGURES.map((name) => figures[name].toFixed(1)),
  ];
  table.push(...rankers.map(({ label, figures }) => row(label, figures)));
  table.push(row("the team itself", real.figures), row("round robin", rotation.figures));
  return [
    `Simulated ${pulls} pull requests opened from ${dateOf(span.from)} until ${dateOf(span.to)}, protocol obeyed: the picks become the reviews.`,
    table.toString(),
    "All are percentages. Expertise: changed files that a reviewer knew. Depth: how well, against the best on the team.",
    "Lower is better for the rest. Strangers: pull requests where no reviewer knew any file. Silent: picks who were away.",
    "Gini: how unevenly requests fell, from 0 for even. At risk: files that at most one of the team knows.",
  ];
}

function replayTable({ protocol, span, rankers }: BacktestResult): string[] {
  const table = new Table({
    head: ["Ranker", ...COLUMNS.map(([, title]) => title), "Busiest", "Spread"],
    style: STYLE,
  });
  for (const { label, overall } of rankers) {
    const rates = COLUMNS.map(([rate]) => withMargin(overall, rate));
    table.push([label, ...rates, overall.busiestPicked.toFixed(1), overall.spreadPicked.toFixed(1)]);
  }
  const { pulls, busiestActual, spreadActual } = rankers[0]!.overall;
  table.push(["real reviews", ...COLUMNS.map(() => ""), busiestActual.toFixed(1), spreadActual.toFixed(1)]);
  const calibration = rankers.flatMap(({ label, overall: { calibrationError } }) =>
    calibrationError === undefined ? [] : `Calibration error of ${label}: ${calibrationError.toFixed(3)}.`,
  );
  return [
    `Scored ${pulls} pull requests opened from ${dateOf(span.from)} until ${dateOf(span.to)}, protocol ${protocol}.`,
    table.toString(),
    "Percentages are means over months, ± a 95% confidence margin. Top-k: a real reviewer is among the first k.",
    "Pick hit: someone requested did review. Busiest: one person's largest share of a month's picks.",
    "Spread: the number of people who, sharing equally, would be as spread out.",
    ...calibration,
  ];
}

function withMargin(overall: OverallMetrics, rate: Rate): string {
  return `${overall[rate].toFixed(1)} ±${marginOf(overall, rate).toFixed(1)}`;
}

function dateOf(time: Time): string {
  return formatTime(time).replace("T00:00:00Z", "");
}
