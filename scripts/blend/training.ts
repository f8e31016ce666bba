import { Matrix } from "ml-matrix";
import { readHistoryFile } from "../../src/history/history-file.js";
import type { Span } from "../../src/history/time.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { INPUTS, measureField } from "../../src/ranking/blend/inputs.js";
import { type Network, OUTPUTS } from "../../src/ranking/blend/network.js";
import type { Input } from "../../src/ranking/blend/scene.js";
import { type Example, toExample, toQuestion } from "../../src/training/blend/examples.js";
import { Learner } from "../../src/training/blend/learner.js";
import { openings } from "../../src/training/openings.js";
import { type Random, seededRandom, weightedSampler } from "../../src/training/sampling.js";
import { Timeline } from "../../src/training/timeline.js";
import { historyPath, TRAINING_NAMES } from "./histories.js";

const HIDDEN_UNITS = 16;
const STEPS = 2000;
const BATCH = 48;
const RATE = 0.003;
const DECAY = 0.5;
const ALL_TIME: Span = { from: -Infinity, to: Infinity };

/** The training histories have no close times or requests, so their workloads are only a guess at the live ones. */
const GUESSED_INPUTS = ["authorWorkload", "reviewerWorkload"];

/** For each training history, an example for each reviewed pull request, with inputs not yet centred. */
export async function collectExamples(folder: string, span: Span = ALL_TIME): Promise<Map<string, Example[]>> {
  const uncentred = INPUTS.map(() => 0);
  const histories = new Map<string, Example[]>();
  for (const name of TRAINING_NAMES) {
    const pulls = await readHistoryFile(historyPath(folder, name));
    const timeline = new Timeline(pulls);
    const reviewed = pulls.filter(
      ({ files, reviews, createdAt }) =>
        files.length > 0 && reviews.length > 0 && span.from <= createdAt && createdAt < span.to,
    );
    const outcomes = new Map(reviewed.map((pull) => [pull.number, pull]));
    const examples: Example[] = [];
    for (const query of openings(timeline, reviewed, {}, DEFAULT_CONFIG)) {
      const question = toQuestion(query, measureField(timeline.index, query), uncentred);
      const example = toExample(question, outcomes.get(question.number)!);
      if (example) examples.push(example);
    }
    histories.set(name, examples);
    console.error(`${name}: ${examples.length} examples`);
  }
  return histories;
}

export interface Recipe {
  leftOut?: string;
  /** A network to go on training, in place of a new one. */
  start?: Network;
  steps?: number;
  muted?: (input: Input) => boolean;
}

/** A long history counts by the root of its length, so that it does not drown the others. */
export function train(histories: Map<string, Example[]>, { leftOut, start, steps = STEPS, muted }: Recipe): Network {
  const random = seededRandom(1);
  const studied = [...histories].flatMap(([name, examples]) =>
    name === leftOut ? [] : examples.map((example) => ({ example, weight: examples.length ** -0.5 })),
  );
  const drawWeighted = weightedSampler(studied, ({ weight }) => weight, random);
  const draw = (): Example => drawWeighted().example;
  const centre = start?.centre ?? meanInputs(Array.from({ length: 5000 }, draw));
  // An input that training never sees keeps weights of exactly zero: it is silent until tuning gives it a voice.
  const silent = INPUTS.flatMap((input, row) =>
    centre[row] === 0 || GUESSED_INPUTS.includes(input.name) || muted?.(input) ? [row] : [],
  );
  const learner = new Learner(start ?? untrained(centre, random));
  const { first } = learner.network;
  for (let step = 0; step < steps; step++) {
    const batch = Array.from({ length: BATCH }, () => centred(draw(), centre));
    learner.step(batch, { rate: RATE * (1 - step / steps), decay: DECAY });
    for (const row of silent) first.mulRow(row, 0);
  }
  return learner.network;
}

export function centred(example: Example, centre: number[]): Example {
  return { ...example, prepared: example.prepared.clone().subRowVector([...centre, 0]) };
}

function meanInputs(examples: Example[]): number[] {
  return new Matrix(examples.map(({ prepared }) => prepared.mean("column"))).mean("column").slice(0, INPUTS.length);
}

function untrained(centre: number[], random: Random): Network {
  const noise = (rows: number, columns: number, spread: number): Matrix =>
    Matrix.rand(rows, columns, { random: () => (2 * random() - 1) * spread });
  const first = new Matrix(INPUTS.length + 1, HIDDEN_UNITS + OUTPUTS);
  first.setSubMatrix(noise(INPUTS.length, HIDDEN_UNITS, INPUTS.length ** -0.5), 0, 0);
  // To start with, the odds of reviewing are those of the share, times the number of reviewers.
  return { centre, first, second: noise(HIDDEN_UNITS, OUTPUTS, 0.17), calibration: Matrix.columnVector([1, 1, 1, 0]) };
}
