import Table from "cli-table3";
import { marginOf } from "../../../backtest/metrics.js";
import {
  type BacktestResult,
  OBEYED_FIGURES,
  type ObeyedFigure,
  type ObeyedResult,
  type OverallMetrics,
  type Rate,
} from "../../../backtest/result.js";
import { formatTime } from "../../../history/parse-time.js";
import type { Span, Time } from "../../../history/time.js";

const COLUMNS: [Rate, string][] = [
  ["top1", "Top-1"],
  ["top3", "Top-3"],
  ["top5", "Top-5"],
  ["mrr3", "MRR@3"],
  ["mrr5", "MRR@5"],
  ["pickHit", "Pick hit"],
];

const OBEYED_COLUMNS: Record<ObeyedFigure, string> = {
  expertise: "Expertise",
  depth: "Depth",
  strangers: "Strangers",
  silent: "Silent",
  gini: "Gini",
  busiest: "Busiest",
  atRisk: "At risk",
};

export const NO_FIGURE: string = "–";

export const TABLE_STYLE: Table.TableConstructorOptions["style"] = { head: [], border: [], compact: true };

/** Returns the object that `--json` prints. */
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
  const { pulls, real, rotation, ownersRotation } = result;
  const rankers = result.rankers.map(({ label, ranker, figures }) => ({ label, ranker, pulls, ...figures }));
  return { rankers, real: real.figures, rotation: rotation.figures, ownersRotation: ownersRotation?.figures };
}

/** Returns one protocol's table, followed by the notes. `isDetailed` adds MRR and calibration to a replay's table. */
export function backtestTable(result: BacktestResult | ObeyedResult, notes: string[], isDetailed: boolean): string {
  const lines = result.protocol === "obeyed" ? obeyedTable(result) : replayTable(result, isDetailed);
  return [...lines, ...notes].join("\n");
}

function obeyedTable({ span, pulls, rankers, real, rotation, ownersRotation }: ObeyedResult): string[] {
  const table = new Table({
    head: ["Chosen by", ...OBEYED_FIGURES.map((name) => OBEYED_COLUMNS[name])],
    style: TABLE_STYLE,
  });
  const row = (label: string, { figures, picks }: ObeyedResult["real"]): string[] => {
    const hasPicks = picks.some(({ picked }) => picked.length > 0);
    return [label, ...OBEYED_FIGURES.map((name) => (hasPicks ? figures[name].toFixed(1) : NO_FIGURE))];
  };
  table.push(...rankers.map((run) => row(run.label, run)), row("the team itself", real), row("round robin", rotation));
  if (ownersRotation) table.push(row("code owners in turn", ownersRotation));
  return [
    `Simulated ${pulls} pull requests ${describeSpan(span)}, protocol obeyed: the picks become the reviews.`,
    table.toString(),
    "All are percentages. Expertise: changed files that a reviewer knew. Depth: how well, against the best regular reviewer.",
    "Lower is better for the rest. Strangers: pull requests where no reviewer knew any file. Silent: picks who were away.",
    "Gini: how unevenly requests fell, from 0 for even. At risk: files that at most one regular reviewer knows.",
  ];
}

function replayTable({ protocol, span, rankers }: BacktestResult, isDetailed: boolean): string[] {
  const columns = COLUMNS.filter(([rate]) => isDetailed || !rate.startsWith("mrr"));
  const table = new Table({
    head: ["Ranker", ...columns.map(([, title]) => title), "Busiest", "Spread"],
    style: TABLE_STYLE,
  });
  for (const { label, overall } of rankers) {
    const { busiestPicked, spreadPicked } = overall;
    const rates = columns.map(([rate]) =>
      rate === "pickHit" && busiestPicked === null ? NO_FIGURE : withMargin(overall, rate),
    );
    const load = [busiestPicked, spreadPicked].map((figure) =>
      busiestPicked === null ? NO_FIGURE : figure!.toFixed(1),
    );
    table.push([label, ...rates, ...load]);
  }
  const { pulls, busiestActual, spreadActual } = rankers[0]!.overall;
  table.push(["real reviews", ...columns.map(() => ""), busiestActual.toFixed(1), spreadActual.toFixed(1)]);
  const calibration = rankers.flatMap(({ label, overall: { calibrationError } }) =>
    calibrationError === undefined ? [] : `Calibration error of ${label}: ${calibrationError.toFixed(3)}.`,
  );
  return [
    `Scored ${pulls} pull requests ${describeSpan(span)}, protocol ${protocol}.`,
    table.toString(),
    "Percentages are means over months, ± a 95% confidence margin. Top-k: a real reviewer is among the first k.",
    "Pick hit: one of the bot's picks really reviewed. Busiest: one person's largest share of a month's picks.",
    "Spread: the number of people who, sharing equally, would be as spread out.",
    ...(isDetailed ? calibration : []),
  ];
}

function withMargin(overall: OverallMetrics, rate: Rate): string {
  return `${overall[rate].toFixed(1)} ±${marginOf(overall, rate).toFixed(1)}`;
}

export function describeSpan({ from, to }: Span): string {
  return `opened from ${dateOf(from)} until ${dateOf(to)}`;
}

function dateOf(time: Time): string {
  return formatTime(time).replace("T00:00:00Z", "");
}
