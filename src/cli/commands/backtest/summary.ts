// Prints a backtest's summary, which is what the terminal shows unless an option asks for something else.
import Table from "cli-table3";
import { Help } from "commander";
import { SIMULATION_EXPLAINED, type Summary } from "../../../backtest/summary.js";
import { FIGURE_WORDS, LEADING_FIGURES, percent, SHOWN_FIGURES } from "../../../backtest/verdict.js";
import type { Span } from "../../../history/time.js";
import { describeSpan, TABLE_STYLE } from "./output.js";

const WIDTH = 100;
const COLUMN_WIDTH = 13;

export function summaryText({ simulation, verdict, settings, accuracy }: Summary, span: Span, notes: string[]): string {
  const paragraphs = [
    simulation
      ? `Simulated ${simulation.pulls} pull requests ${describeSpan(span)}.\n${tableOf(simulation)}`
      : `Replayed the pull requests ${describeSpan(span)}.`,
    [`${verdict.headline}.`, ...verdict.reasons.map((reason) => wrapped(reason, "- "))].join("\n"),
    settings.length > 0 && "Put this in .github/reviewgraph.yml:",
    settings.map(({ line, explanation }) => `${wrapped(explanation, "# ", "# ")}\n${line}`).join("\n"),
    [...(simulation ? [SIMULATION_EXPLAINED] : []), accuracy, ...notes].map((note) => wrapped(note, "- ")).join("\n"),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function tableOf({ bot, team, others }: NonNullable<Summary["simulation"]>): string {
  const choices = [bot, team, ...others];
  const head = ["", ...choices.map(({ heading }) => heading)];
  const colWidths = [null, ...choices.map(() => COLUMN_WIDTH)];
  const table = new Table({ head, colWidths, wordWrap: true, style: TABLE_STYLE });
  for (const figure of SHOWN_FIGURES) {
    const gap = figure === LEADING_FIGURES.at(-1) ? "\n" : "";
    table.push([FIGURE_WORDS[figure].label + gap, ...choices.map(({ figures }) => percent(figures[figure]))]);
  }
  return table.toString();
}

function wrapped(text: string, first: string, later: string = "  "): string {
  return first + new Help().boxWrap(text, WIDTH).replaceAll("\n", `\n${later}`);
}
