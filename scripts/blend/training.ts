import { readHistoryFile } from "../../src/history/history-file.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { INPUTS, measureFeatures } from "../../src/ranking/blend/features.js";
import type { Input } from "../../src/ranking/blend/input-set.js";
import { calibrationTerms, forward, INPUT_SCALE, type Network, OUTPUTS } from "../../src/ranking/blend/network.js";
import { CALIBRATED_PLACES, fitCalibration } from "../../src/training/blend/calibration.js";
import { type Example, toExample, toObservation } from "../../src/training/blend/examples.js";
import { Optimiser } from "../../src/training/blend/optimiser.js";
import { TRAINING_HISTORIES, type TrainingHistory } from "../../src/training/blend/training-histories.js";
import { openings } from "../../src/training/openings.js";
import { type Random, seededRandom, weightedSampler } from "../../src/training/sampling.js";
import { Timeline } from "../../src/training/timeline.js";
import { historyPath } from "./histories.js";

const HIDDEN_UNITS = 26;
const STEPS = 4000;
const BATCH = 64;
const RATE = 0.004;
const DECAY = 0.3;
/** The share of inputs hidden from each example, as unknown ones are. */
const DROPOUT = 0.1;
const SAMPLE = 5000;
const WIDTH = INPUTS.length + 1;
/** To start with, the odds of reviewing are those of the share, times the number of reviewers. */
const PLAIN_CALIBRATION = [1, 1, 1, 0];

/** Each history's examples. Their values are scaled but not centred, and NaN where unknown. */
export type Corpus = Map<TrainingHistory, Example[]>;

export async function readCorpus(folder: string): Promise<Corpus> {
  const corpus: Corpus = new Map();
  const uncentred = INPUTS.map(() => 0);
  for (const history of TRAINING_HISTORIES) {
    const pulls = await readHistoryFile(historyPath(folder, history.name));
    const timeline = new Timeline(pulls);
    const reviewed = pulls.filter(({ files, reviews }) => files.length > 0 && reviews.length > 0);
    const byNumber = new Map(reviewed.map((pull) => [pull.number, pull]));
    const examples: Example[] = [];
    for (const query of openings(timeline, reviewed, {}, DEFAULT_CONFIG)) {
      const features = measureFeatures(timeline.index, query);
      const example = toExample(toObservation(query, features, uncentred), byNumber.get(query.pull.number)!);
      if (!example) continue;
      features.inputs.forEach((row, input) => {
        for (const seat of example.logins.keys()) example.values[seat * WIDTH + input] = row[seat]! * INPUT_SCALE;
      });
      examples.push(example);
    }
    corpus.set(history, examples);
    console.error(`${history.name}: ${examples.length} examples`);
  }
  return corpus;
}

export interface Recipe {
  withoutFold?: number;
  muted?: (input: Input) => boolean;
  steps?: number;
}

/** A long history counts by the root of its length, so that it does not drown the others. */
export function train(corpus: Corpus, { withoutFold, muted, steps = STEPS }: Recipe): Network {
  const random = seededRandom(1);
  const histories = [...corpus].flatMap(([{ fold }, examples]) => (fold === withoutFold ? [] : [examples]));
  const drawHistory = weightedSampler(histories, ({ length }) => Math.sqrt(length), random);
  const draw = (): Example => {
    const examples = drawHistory();
    return examples[Math.floor(random() * examples.length)]!;
  };
  const sample = Array.from({ length: SAMPLE }, draw);
  const means = meanInputs(sample);
  // An input that training never sees keeps weights of exactly zero: it is silent until tuning finds it useful.
  const scales = INPUTS.map((input, column) => Number(!Number.isNaN(means[column]) && !muted?.(input)));
  const centre = means.map((mean) => mean || 0);
  const optimiser = new Optimiser(untrained(centre, scales, random));
  const withDropout = (): Example =>
    centred(
      draw(),
      centre,
      scales.map((scale) => (random() < DROPOUT ? 0 : scale / (1 - DROPOUT))),
    );
  for (let step = 0; step < steps; step++) {
    optimiser.step(Array.from({ length: BATCH }, withDropout), { rate: RATE * (1 - step / steps), decay: DECAY });
  }
  const { network } = optimiser;
  return { ...network, calibration: calibrate(network, sample) };
}

export function centred(example: Example, centre: number[], scales?: number[]): Example {
  const values = example.values.slice();
  for (let start = 0; start < values.length; start += WIDTH) {
    for (let input = 0; input < centre.length; input++) {
      values[start + input] = (values[start + input]! - centre[input]! || 0) * (scales ? scales[input]! : 1);
    }
  }
  return { ...example, values };
}

/** Each input's mean where it is known. NaN if it never is. */
function meanInputs(examples: Example[]): number[] {
  return INPUTS.map((_, input) => {
    let sum = 0;
    let count = 0;
    for (const { values } of examples) {
      for (let position = input; position < values.length; position += WIDTH) {
        if (Number.isNaN(values[position])) continue;
        sum += values[position]!;
        count++;
      }
    }
    return sum / count;
  });
}

function untrained(centre: number[], scales: number[], random: Random): Network {
  const noise = (spread: number): number => (2 * random() - 1) * spread;
  const first = new Float64Array((HIDDEN_UNITS + OUTPUTS) * WIDTH).map((_, position) =>
    position < HIDDEN_UNITS * WIDTH ? noise(WIDTH ** -0.5) * (scales[position % WIDTH] ?? 0) : 0,
  );
  const second = new Float64Array(HIDDEN_UNITS * OUTPUTS).map(() => noise(0.17));
  return { centre, first, second, calibration: PLAIN_CALIBRATION };
}

function calibrate(network: Network, examples: Example[]): number[] {
  const points = examples.flatMap((example) =>
    forward(network, centred(example, network.centre))
      .shares.map((share, seat) => ({ share, reviewed: example.reviewed[seat] === 1 }))
      .sort((first, second) => second.share - first.share)
      .slice(0, CALIBRATED_PLACES)
      .map(({ share, reviewed }) => ({
        terms: calibrationTerms(share, example.reviewersPerPull),
        reviewed,
        weight: 1,
      })),
  );
  return fitCalibration(points, PLAIN_CALIBRATION);
}
