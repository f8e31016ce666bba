import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { program } from "commander";
import { mean } from "simple-statistics";
import { measure } from "../src/backtest/metrics.js";
import { replay } from "../src/backtest/run-backtest.js";
import { readRawHistory } from "../src/history/history-file.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { TRAINED_ON } from "../src/ranking/blend/shipped.js";
import { readWeightsFile } from "../src/training/blend/weights-file.js";

const SPAN = { from: Date.UTC(2019, 5), to: Date.UTC(2021, 11) };
const COLUMNS = [
  "Repository",
  "Hit: top two",
  "Hit: picks",
  "Cost",
  "Busiest: top two",
  "Busiest: picks",
  "Busiest: real",
];

program
  .description("Print the load table of docs/policy.md.")
  .argument("<history-folder>", "holds NAME.jsonl.gz for each training repository")
  .argument("[other-names...]", "more histories in that folder, which are listed below the mean")
  .option("--predictions <folder>", "also write NAME.jsonl there, for an independent scorer")
  .parse();
const [folder, ...others] = program.args;

printRow(COLUMNS);
console.log(`${"|---".repeat(COLUMNS.length)}|`);
const rows: number[][] = [];
for (const name of TRAINED_ON.map((repository) => repository.split("/")[1]!)) {
  rows.push(await figuresOf(name, await readWeightsFile(`weights/weights-without-${name}.json`)));
  printRow([name, ...rows.at(-1)!]);
}
printRow(["**Mean**", ...rows[0]!.map((_, column) => mean(rows.map((row) => row[column]!)))]);
for (const name of others) printRow([name, ...(await figuresOf(name))]);

async function figuresOf(name: string, weights?: unknown): Promise<number[]> {
  const [predictions] = replay({
    pulls: await readRawHistory(join(folder!, `${name}.jsonl.gz`)),
    span: SPAN,
    protocol: "replay",
    contestants: [{ label: "blend", ranker: "blend" }],
    config: DEFAULT_CONFIG,
    weights,
  });
  const output = program.opts<{ predictions?: string }>().predictions;
  if (output)
    await writeFile(
      join(output, `${name}.jsonl`),
      predictions!.map((line) => `${JSON.stringify(line)}\n`),
    );
  // A pull request that is skipped, say for its title, gets no picks whatever the load.
  const served = predictions!.filter(({ picked }) => picked.length > 0);
  const picks = measure(served).overall;
  const topTwo = measure(served.map((line) => ({ ...line, picked: line.ranked.slice(0, 2) }))).overall;
  const cost = topTwo.pickHit - picks.pickHit;
  return [topTwo.pickHit, picks.pickHit, cost, topTwo.busiestPicked, picks.busiestPicked, picks.busiestActual];
}

function printRow(cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? cell.toFixed(1) : cell)).join(" | ")} |`);
}
