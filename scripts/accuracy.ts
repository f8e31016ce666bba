import { join } from "node:path";
import { Command } from "commander";
import { mean } from "simple-statistics";
import type { Contestant, OverallMetrics, ReplayProtocol } from "../src/backtest/result.js";
import { runBacktest } from "../src/backtest/run-backtest.js";
import { readRawHistory } from "../src/history/history-file.js";
import { papers } from "../src/papers/papers.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { SCORED_ROLES } from "../src/ranking/hypergraph/options.js";
import type { RankerName } from "../src/ranking/ranker.js";

const REPOSITORIES = ["bitcoin", "django", "electron", "react", "scala"];
const SPAN = { from: Date.UTC(2019, 5), to: Date.UTC(2021, 11) };

type Accuracy = [top1: number, top3: number, top5: number];

/** Table IV of the MIRRec paper, in the order of `REPOSITORIES`. */
// biome-ignore format: one ranker a line, as in the paper
const PUBLISHED: [RankerName, Accuracy[]][] = [
  ["hypergraph", [[34.8, 63.2, 74.8], [59.9, 81.9, 88.1], [41.5, 78.0, 93.1], [43.8, 73.8, 87.1], [48.3, 80.3, 91.0]]],
  ["hgrec", [[34.0, 61.8, 73.1], [59.1, 81.7, 87.9], [41.7, 77.1, 92.7], [41.7, 73.2, 86.1], [46.9, 79.3, 90.3]]],
  ["cn", [[32.0, 58.2, 71.3], [57.0, 77.8, 85.1], [41.7, 76.5, 92.8], [43.6, 73.9, 85.5], [45.5, 77.5, 87.4]]],
  ["revfinder", [[31.1, 58.1, 69.7], [46.9, 79.3, 87.6], [36.4, 75.1, 90.5], [24.3, 56.0, 74.9], [43.1, 74.2, 86.5]]],
  ["chrev", [[24.5, 50.7, 65.7], [36.0, 69.5, 81.6], [16.3, 51.4, 78.1], [22.2, 54.8, 71.2], [28.8, 63.3, 77.7]]],
];

const named = (ranker: RankerName): Contestant => ({ label: `\`${ranker}\``, ranker });
const WITHOUT_REVIEW_COMMENTS: Contestant = {
  label: "`hypergraph` without review comments",
  ranker: "hypergraph",
  hypergraph: { relations: SCORED_ROLES.filter((role) => role !== "reviewCommenter") },
};
const CONTESTANTS: Record<ReplayProtocol, Contestant[]> = {
  paper: PUBLISHED.map(([ranker]) => named(ranker)),
  replay: [named("hypergraph"), WITHOUT_REVIEW_COMMENTS, named("most-active")],
};

await new Command("npm run accuracy --")
  .description("prints the tables of docs/methods/mirrec.md")
  .argument("<folder>", `holds NAME.jsonl.gz for each of ${REPOSITORIES.join(", ")}`)
  .action(async (folder: string) => {
    for (const protocol of ["replay", "paper"] as const) await printTable(folder, protocol);
  })
  .parseAsync();

async function printTable(folder: string, protocol: ReplayProtocol): Promise<void> {
  const contestants = CONTESTANTS[protocol];
  const measured: OverallMetrics[][] = [];
  for (const repository of REPOSITORIES) {
    console.error(`Measuring ${repository} under ${protocol}`);
    const pulls = await readRawHistory(join(folder, `${repository}.jsonl.gz`));
    const { rankers } = runBacktest({ pulls, span: SPAN, protocol, contestants, config: DEFAULT_CONFIG, papers });
    measured.push(rankers.map(({ overall }) => overall));
  }
  printCells([`Under \`${protocol}\``, ...REPOSITORIES, "Mean"]);
  console.log(`${"|---".repeat(REPOSITORIES.length + 2)}|`);
  contestants.forEach(({ label }, row) => {
    printAccuracies(
      label,
      measured.map((rows) => rows[row]!).map(({ top1, top3, top5 }) => [top1, top3, top5]),
    );
    if (protocol === "paper") printAccuracies("published", PUBLISHED[row]![1]);
  });
  console.log();
}

function printAccuracies(label: string, byRepository: Accuracy[]): void {
  const means = byRepository[0]!.map((_, place) => mean(byRepository.map((accuracy) => accuracy[place]!)));
  printCells([
    label,
    ...[...byRepository, means].map((figures) => figures.map((figure) => figure.toFixed(1)).join(" / ")),
  ]);
}

function printCells(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
