import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { program } from "commander";
import { mean } from "simple-statistics";
import { assess } from "../src/backtest/assessment.js";
import { measure } from "../src/backtest/metrics.js";
import { TEAM_FIGURES, type TeamFigures } from "../src/backtest/result.js";
import { runBacktest } from "../src/backtest/run-backtest.js";
import type { Trial } from "../src/backtest/trial.js";
import { readRawHistory } from "../src/history/history-file.js";
import type { Span } from "../src/history/time.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { heldOutWeights, historyPath, scoredSpan } from "./blend/histories.js";
import { printTable } from "./blend/markdown.js";

/** The constants of `merit.ts` and `participants.ts` were first settled on these, and then adjusted on all the histories. */
const SETTLED_ON = ["bmcweb", "comm", "fdio-vpp", "gitlab-runner", "meta-rocksdb", "onap-cps"];
const PROJECTS = ["bitcoin", "django", "electron", "react", "scala", "secp256k1"];

program
  .description("Print the tables of docs/methods/load.md.")
  .argument("<history-folder>", "holds NAME.jsonl.gz for each history, and spans.json with each team's span")
  .argument("[names...]", "only these histories")
  .parse();
const [folder, ...only] = program.args as [string, ...string[]];
const isWanted = (name: string): boolean => only.length === 0 || only.includes(name);
const spans: Record<string, [string, string]> = JSON.parse(await readFile(join(folder, "spans.json"), "utf8"));

interface TeamResult {
  name: string;
  bot: TeamFigures;
  real: TeamFigures;
  rotation: TeamFigures;
  pickHit: number;
  bestRankedHit: number;
}

const teams: TeamResult[] = [];
for (const [name, [from, to]] of Object.entries(spans).filter(([name]) => isWanted(name))) {
  const trial = await trialOf(name, { from: Date.parse(from), to: Date.parse(to) });
  const { replay, obeyed } = assess({ ...trial, protocol: "replay" });
  const { overall, predictions } = replay.rankers[0]!;
  const bestTwo = predictions.map((each) => ({
    ...each,
    picked: each.picked.length > 0 ? each.ranked.slice(0, 2) : [],
  }));
  const { rankers, real, rotation } = obeyed!;
  const hits = { pickHit: overall.pickHit, bestRankedHit: measure(bestTwo).overall.pickHit };
  teams.push({ name, bot: rankers[0]!.figures, real: real.figures, rotation: rotation.figures, ...hits });
  console.error(name);
}
if (teams.length > 0) printTeams();

const projects: [string, number, number, number][] = [];
for (const name of PROJECTS.filter(isWanted)) {
  const trial = { ...(await trialOf(name, scoredSpan(name))), config: { ...DEFAULT_CONFIG, count: 1 } };
  const { busiestPicked, busiestActual, pickHit } = runBacktest({ ...trial, protocol: "replay" }).rankers[0]!.overall;
  projects.push([name, busiestPicked!, busiestActual, pickHit]);
}
if (projects.length > 0) {
  const means = ([1, 2, 3] as const).map((column) => mean(projects.map((row) => row[column])));
  printTable(["With count: 1", "Busiest: picks", "Busiest: real", "Pick hit"], [...projects, ["**Mean**", ...means]]);
}

async function trialOf(name: string, span: Span): Promise<Trial> {
  return {
    pulls: await readRawHistory(historyPath(folder, name)),
    span,
    contestants: [{ label: "blend", ranker: "blend" }],
    config: DEFAULT_CONFIG,
    weights: await heldOutWeights(name),
  };
}

function printTeams(): void {
  const meansOf = (group: TeamResult[], chooser: "bot" | "real" | "rotation"): number[] =>
    TEAM_FIGURES.map((figure) => mean(group.map((team) => team[chooser][figure])));
  const botRow = (label: string, group: TeamResult[]): (string | number)[][] =>
    group.length > 0 ? [[label, ...meansOf(group, "bot"), mean(group.map(({ pickHit }) => pickHit))]] : [];
  const isSettledOn = ({ name }: TeamResult): boolean => SETTLED_ON.includes(name);
  printTable(
    ["Chosen by", ...TEAM_FIGURES, "pickHit"],
    [
      ["The teams themselves", ...meansOf(teams, "real"), ""],
      ["Round robin", ...meansOf(teams, "rotation"), ""],
      ...botRow("**Reviewgraph**", teams),
      ...botRow("on the six that first settled its constants", teams.filter(isSettledOn)),
      ...botRow(
        "on the other six",
        teams.filter((team) => !isSettledOn(team)),
      ),
    ],
  );
  console.log(`The two best ranked have a pickHit of ${mean(teams.map((team) => team.bestRankedHit)).toFixed(1)}.\n`);
  const beside = ({ bot, real }: TeamResult, figure: keyof TeamFigures): string =>
    `${bot[figure].toFixed(1)} (${real[figure].toFixed(1)})`;
  printTable(
    ["Team (its own record)", ...TEAM_FIGURES, "pickHit"],
    teams.map((team) => [team.name, ...TEAM_FIGURES.map((figure) => beside(team, figure)), team.pickHit]),
  );
}
