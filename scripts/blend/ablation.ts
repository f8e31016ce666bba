import { mean } from "simple-statistics";
import { INPUTS } from "../../src/ranking/blend/features.js";
import { INPUT_GROUPS, type Input } from "../../src/ranking/blend/input-set.js";
import { forward, type Network } from "../../src/ranking/blend/network.js";
import type { Example } from "../../src/training/blend/examples.js";
import { loss } from "../../src/training/blend/gradient.js";
import { FOLDS } from "../../src/training/blend/training-histories.js";
import { scoredSpan } from "./histories.js";
import { printTable } from "./markdown.js";
import { centred, readCorpus, train } from "./training.js";

const STEPS = 1000;

/** Trains each fold's network without a group of inputs, and scores the histories that it never saw. */
export async function printAblation(folder: string): Promise<void> {
  const corpus = await readCorpus(folder);
  const variants: [label: string, muted: (input: Input) => boolean][] = [
    ["All", () => false],
    ...INPUT_GROUPS.map((name): (typeof variants)[number] => [`Without ${name}`, ({ group }) => group === name]),
    ["Only hypergraph", ({ group }) => group !== "hypergraph"],
    ["Only team", ({ group }) => group !== "team"],
  ];
  const rows = variants.map(([label, muted]) => {
    console.error(label);
    const networks = new Map(FOLDS.map((fold) => [fold, train(corpus, { withoutFold: fold, muted, steps: STEPS })]));
    const scores = Array.from(corpus, ([{ name, fold }, examples]) => {
      const { from, to } = scoredSpan(name);
      return score(
        networks.get(fold)!,
        examples.filter(({ at }) => from <= at && at < to),
      );
    });
    const average = (metric: keyof Score): number => mean(scores.map((each) => each[metric]));
    const inputs = INPUTS.filter((input) => !muted(input)).length;
    return [label, `${inputs}`, average("top1"), average("top3"), average("loss").toFixed(3)];
  });
  printTable(["Inputs", "Count", "Top-1", "Top-3", "Loss"], rows);
}

type Score = Record<"top1" | "top3" | "loss", number>;

function score(network: Network, examples: Example[]): Score {
  const tested = examples.map((example) => centred(example, network.centre));
  const places = tested.map((example) => {
    const { shares } = forward(network, example);
    const best = Math.max(...shares.filter((_, seat) => example.reviewed[seat]! > 0));
    return best > 0 ? shares.filter((share) => share >= best).length : Infinity;
  });
  const within = (limit: number): number => 100 * mean(places.map((place) => Number(place <= limit)));
  return { top1: within(1), top3: within(3), loss: mean(tested.map((example) => loss(network, example))) };
}
