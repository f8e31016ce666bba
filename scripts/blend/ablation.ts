import { mean, sum } from "simple-statistics";
import { INPUTS } from "../../src/ranking/blend/inputs.js";
import { toNetwork } from "../../src/ranking/blend/model.js";
import { judge, type Network } from "../../src/ranking/blend/network.js";
import { INPUT_GROUPS, type Input } from "../../src/ranking/blend/scene.js";
import type { Example } from "../../src/training/blend/examples.js";
import { surprise } from "../../src/training/blend/gradient.js";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";
import { TEST_SPAN, weightsPath } from "./histories.js";
import { printTable } from "./markdown.js";
import { centred, collectExamples, train } from "./training.js";

/** Enough for the remaining inputs to take over what they can. */
const STEPS = 200;

/** Mutes a group of inputs in each leave-one-out network, retrains it, and scores the history that it never saw. */
export async function printAblation(folder: string): Promise<void> {
  const histories = await collectExamples(folder, TEST_SPAN);
  const starts = new Map<string, Network>();
  for (const name of histories.keys()) starts.set(name, toNetwork(await readWeightsFile(weightsPath(name)))!);
  const variants: [label: string, muted: (input: Input) => boolean][] = [
    ["All", () => false],
    ...INPUT_GROUPS.map((name): (typeof variants)[number] => [`Without ${name}`, ({ group }) => group === name]),
    ["Only hypergraph", ({ group }) => group !== "hypergraph"],
    ["Only team", ({ group }) => group !== "team"],
  ];
  const rows = variants.map(([label, muted]) => {
    console.error(label);
    const scores = [...histories].map(([leftOut, examples]) =>
      score(train(histories, { leftOut, start: starts.get(leftOut), muted, steps: STEPS }), examples),
    );
    const average = (metric: keyof Score): number => mean(scores.map((each) => each[metric]));
    const inputs = INPUTS.filter((input) => !muted(input)).length;
    return [label, `${inputs}`, average("top1"), average("top3"), average("logLoss").toFixed(3)];
  });
  printTable(["Inputs", "Count", "Top-1", "Top-3", "Log loss"], rows);
}

type Score = Record<"top1" | "top3" | "logLoss", number>;

function score(network: Network, examples: Example[]): Score {
  const tested = examples.map((example) => centred(example, network.centre));
  const places = tested.map(({ prepared, reviewed }) => {
    const { shares } = judge(network, prepared);
    const best = Math.max(...shares.filter((_, seat) => reviewed[seat]! > 0));
    return best > 0 ? shares.filter((share) => share >= best).length : Infinity;
  });
  const within = (limit: number): number => 100 * mean(places.map((place) => Number(place <= limit)));
  const reviews = sum(tested.flatMap(({ reviewed }) => reviewed));
  return { top1: within(1), top3: within(3), logLoss: sum(tested.map((each) => surprise(network, each))) / reviews };
}
