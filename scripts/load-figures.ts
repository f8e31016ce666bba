import { program } from "commander";
import { mean } from "simple-statistics";
import { measure } from "../src/backtest/metrics.js";
import { ObeyedWorld } from "../src/backtest/obeyed-world.js";
import { OBEYED_FIGURES, type ObeyedFigures } from "../src/backtest/result.js";
import { runBacktest } from "../src/backtest/run-backtest.js";
import { runObeyed } from "../src/backtest/run-obeyed.js";
import type { Trial } from "../src/backtest/trial.js";
import { readRawHistory } from "../src/history/history-file.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { COVERAGE } from "../src/policy/picking/changed-files.js";
import { WEIGHTS } from "../src/policy/picking/merit.js";
import { ACTIVITY } from "../src/policy/picking/participants.js";
import { TRAINING_HISTORIES } from "../src/training/blend/training-histories.js";
import { heldOutWeights, historyPath, PROJECTS, scoredSpan } from "./blend/histories.js";
import { printTable } from "./blend/markdown.js";

/** The formula's constants were settled on these teams. Keep `PROJECTS` out of any tuning, so that they stay a test. */
const SETTLED_ON = ["bmcweb", "comm", "fdio-vpp", "gitlab-runner", "meta-rocksdb", "onap-cps"];

const TEAMS = TRAINING_HISTORIES.map(({ name }) => name).filter((name) => !PROJECTS.includes(name));

/** Each row of `--terms`: the constants to change, and the values that switch one term off. */
const VARIANTS: [label: string, constants: object, values: object][] = [
  ["The whole formula", WEIGHTS, {}],
  ["Without `coverage`", WEIGHTS, { coverage: 0 }],
  ["Without `rank`", WEIGHTS, { rank: 0 }],
  ["Without the base", WEIGHTS, { base: 0 }],
  ["Without `idle`", WEIGHTS, { idle: 0 }],
  ["Without `load`", WEIGHTS, { busy: 0 }],
  ["Without `justAsked`", WEIGHTS, { turn: 0 }],
  ["Unanswered requests ignored", ACTIVITY, { unansweredFactor: 1 }],
  ["Activity never fades", ACTIVITY, { halfLife: Infinity }],
  ["All who know a file are equal", COVERAGE, { knowingAtAll: 1 }],
];

program
  .description("Print the tables of docs/methods/load.md.")
  .argument("<history-folder>", "holds NAME.jsonl.gz for each history")
  .argument("[names...]", "only these teams")
  .option("--projects", "measure the six open-source projects instead of the teams")
  .option("--terms", "print what is lost without each term of the formula")
  .option("--counts", "print the figures with one reviewer for each pull request, and with two")
  .parse();
const [folder, ...only] = program.args as [string, ...string[]];
const { projects, terms, counts } = program.opts();
const names = only.length > 0 ? only : projects ? PROJECTS : TEAMS.toSorted();
await (terms ? printTerms() : counts ? printCounts() : printTeams());

async function trialOf(name: string): Promise<Trial> {
  return {
    pulls: await readRawHistory(historyPath(folder, name)),
    span: scoredSpan(name),
    contestants: [{ label: "blend", ranker: "blend" }],
    config: DEFAULT_CONFIG,
    weights: await heldOutWeights(name),
    warmUpFeatures: new Map(),
  };
}

function meansOf(figures: readonly ObeyedFigures[]): number[] {
  return OBEYED_FIGURES.map((figure) => mean(figures.map((each) => each[figure])));
}

interface TeamResult extends Record<"bot" | "real" | "rotation", ObeyedFigures> {
  name: string;
  pickHit: number;
  bestRankedHit: number;
}

async function measureTeam(name: string): Promise<TeamResult> {
  const trial = await trialOf(name);
  const { rankers, real, rotation } = runObeyed(trial);
  const { overall, predictions } = runBacktest({ ...trial, protocol: "replay" }).rankers[0]!;
  const bestTwo = predictions.map((each) => ({
    ...each,
    picked: each.picked.length > 0 ? each.ranked.slice(0, 2) : [],
  }));
  const hits = { pickHit: overall.pickHit, bestRankedHit: measure(bestTwo).overall.pickHit };
  const result = { name, bot: rankers[0]!.figures, real: real.figures, rotation: rotation.figures, ...hits };
  console.error(JSON.stringify(result));
  return result;
}

async function printTeams(): Promise<void> {
  const teams: TeamResult[] = [];
  for (const name of names) teams.push(await measureTeam(name));
  const rows = (label: string, group: TeamResult[], chooser: "bot" | "real" | "rotation"): (string | number)[][] => {
    if (group.length === 0) return [];
    const pickHit = chooser === "bot" ? mean(group.map((team) => team.pickHit)) : "";
    return [[label, ...meansOf(group.map((team) => team[chooser])), pickHit]];
  };
  const settled = teams.filter(({ name }) => SETTLED_ON.includes(name));
  const others = teams.filter(({ name }) => TEAMS.includes(name) && !SETTLED_ON.includes(name));
  printTable(
    ["Chosen by", ...OBEYED_FIGURES, "pickHit"],
    [
      ...rows("The teams themselves", teams, "real"),
      ...rows("Round robin, told the team", teams, "rotation"),
      ...rows("**Reviewgraph**", teams, "bot"),
      ...rows("The six settling teams: themselves", settled, "real"),
      ...rows("The six settling teams: Reviewgraph", settled, "bot"),
      ...rows("The other six: themselves", others, "real"),
      ...rows("The other six: Reviewgraph", others, "bot"),
    ],
  );
  console.log(`The two best ranked have a pickHit of ${mean(teams.map((team) => team.bestRankedHit)).toFixed(1)}.\n`);
  const beside = ({ bot, real }: TeamResult, figure: keyof ObeyedFigures): string =>
    `${bot[figure].toFixed(1)} (${real[figure].toFixed(1)})`;
  printTable(
    ["Team (its own record)", ...OBEYED_FIGURES, "pickHit"],
    teams.map((team) => [team.name, ...OBEYED_FIGURES.map((figure) => beside(team, figure)), team.pickHit]),
  );
}

async function printTerms(): Promise<void> {
  const trials = await Promise.all(names.map(trialOf));
  const rows = VARIANTS.map(([label, constants, values]) => {
    const usual = { ...constants };
    Object.assign(constants, values);
    const means = meansOver(trials);
    Object.assign(constants, usual);
    console.error(JSON.stringify([label, ...means]));
    return [label, ...means];
  });
  printTable(["Formula", ...OBEYED_FIGURES, "pickHit"], rows);
}

async function printCounts(): Promise<void> {
  const trials = await Promise.all(names.map(trialOf));
  const rows = [1, 2].map((count) => [`\`count: ${count}\``, ...meansOver(trials, count)]);
  printTable(["Config", ...OBEYED_FIGURES, "pickHit"], rows);
}

/** Returns the bot's figures and then its pickHit. A `count` replaces the number that each pull request really had. */
function meansOver(trials: readonly Trial[], count?: number): number[] {
  const figures = trials.map((trial) => {
    const world = new ObeyedWorld(trial.pulls, trial.span);
    for (const simulated of world.simulated) if (count && simulated.wanted > 0) simulated.wanted = count;
    return runObeyed(trial, world).rankers[0]!.figures;
  });
  const config = { ...DEFAULT_CONFIG, ...(count && { count }) };
  const replays = trials.map((trial) => runBacktest({ ...trial, config, protocol: "replay" }).rankers[0]!);
  return [...meansOf(figures), mean(replays.map(({ overall }) => overall.pickHit))];
}
