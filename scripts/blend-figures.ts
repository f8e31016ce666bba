import { program } from "commander";
import { readHistoryFile } from "../src/history/history-file.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { readWeightsFile } from "../src/training/blend/weights-file.js";
import { printAblation } from "./blend/ablation.js";
import { type Loop, simulateYear } from "./blend/closed-loop.js";
import { historyPath, TEST_SPAN, weightsPath } from "./blend/histories.js";
import { printTable } from "./blend/markdown.js";
import { printAccuracy, printFirstPulls } from "./blend/replay-tables.js";

program.description("Print the tables of docs/accuracy.md. A folder holds NAME.jsonl.gz for each history.");
program.command("accuracy <folder> [other-names...]").action(printAccuracy);
program.command("first-pulls <folder> [other-names...]").action(printFirstPulls);
program.command("inputs <folder>").action(printAblation);
program.command("closed-loop <folder> <name>").action(printClosedLoop);
await program.parseAsync();

async function printClosedLoop(folder: string, name: string): Promise<void> {
  const pulls = await readHistoryFile(historyPath(folder, name));
  const weights = await readWeightsFile(weightsPath(name));
  const unspread = { ...DEFAULT_CONFIG, spreadLoad: 0 };
  const variants: [string, Pick<Loop, "config" | "marked">][] = [
    ["The bot", { config: DEFAULT_CONFIG, marked: true }],
    ["Without load spreading", { config: unspread, marked: true }],
    ["Without that, and with its requests unmarked", { config: unspread, marked: false }],
  ];
  const years = variants.map(([, variant]) => simulateYear({ pulls, weights, from: TEST_SPAN.from, ...variant }));
  const cell = (busiest: number, spread: number): string => `${busiest.toFixed(0)}% / ${spread.toFixed(1)}`;
  printTable(
    ["Quarter", "1", "2", "3", "4"],
    [
      ["The real reviews", ...years[0]!.map((quarter) => cell(quarter.busiestActual, quarter.spreadActual))],
      ...years.map((year, row) => [
        variants[row]![0],
        ...year.map((quarter) => cell(quarter.busiestPicked, quarter.spreadPicked)),
      ]),
    ],
  );
}
