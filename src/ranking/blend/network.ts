/** The network's outputs: how likely a person is to review, and the logarithm of their comment count. */
export const LOGIT: number = 0;
export const FEEDBACK: number = 1;
export const OUTPUTS: number = 2;
export const CALIBRATION_TERMS: number = 4;

/** Brings inputs, which spread by about a fifth, to about unit spread. */
export const INPUT_SCALE: number = 5;

/** One hidden layer beside a linear term, applied to each candidate alike. */
export interface Network {
  /** Each scaled input's mean in training. */
  centre: number[];
  /** For each hidden unit, and then for each output, a weight for each input and for a constant. */
  first: Float64Array;
  /** For each hidden unit, its weight in each output. */
  second: Float64Array;
  /** From `calibrationTerms` to the log odds of reviewing. */
  calibration: number[];
}

/** A shortlist as the network takes it. */
export interface NetworkInput {
  /** For each person, their centred inputs and a constant. */
  values: Float32Array;
  /** For each person, what is added to their logit. */
  offsets: number[];
}

/** The network's results, with the people in the order of the shortlist. */
export interface NetworkOutput {
  /** Each person's hidden activations, which training needs. */
  hidden: Float64Array;
  feedback: number[];
  /** The softmax of the logits. */
  shares: number[];
}

/** `inputs` has a row for each input, and `factors` scale people's shares. An unknown input is set to its mean. */
export function prepare(inputs: number[][], factors: number[], centre: number[]): NetworkInput {
  const width = inputs.length + 1;
  const values = new Float32Array(factors.length * width).fill(1);
  for (let input = 0; input < inputs.length; input++) {
    const row = inputs[input]!;
    for (let person = 0; person < factors.length; person++) {
      values[person * width + input] = row[person]! * INPUT_SCALE - centre[input]! || 0;
    }
  }
  return { values, offsets: factors.map(Math.log) };
}

export function forward({ centre, first, second }: Network, { values, offsets }: NetworkInput): NetworkOutput {
  const width = centre.length + 1;
  const units = second.length / OUTPUTS;
  const hidden = new Float64Array(offsets.length * units);
  const logits: number[] = [];
  const feedback: number[] = [];
  const sums = new Float64Array(units + OUTPUTS);
  for (let person = 0; person < offsets.length; person++) {
    multiply(first, values, person * width, width, sums);
    let logit = offsets[person]! + sums[units + LOGIT]!;
    let comments = sums[units + FEEDBACK]!;
    for (let unit = 0; unit < units; unit++) {
      // The rectifier, without a branch that the processor could not predict.
      const activation = (sums[unit]! + Math.abs(sums[unit]!)) / 2;
      hidden[person * units + unit] = activation;
      logit += activation * second[unit * OUTPUTS + LOGIT]!;
      comments += activation * second[unit * OUTPUTS + FEEDBACK]!;
    }
    logits.push(logit);
    feedback.push(comments);
  }
  return { hidden, feedback, shares: softmax(logits) };
}

/**
 * A matrix times the `width` values from `start`. This is most of the time of training, and a matrix library's
 * allocations cost several times as much. Four rows at a time share each value's load; the last four may overlap.
 */
function multiply(matrix: Float64Array, values: Float32Array, start: number, width: number, sums: Float64Array): void {
  const last = sums.length - 1;
  for (let row = 0; row <= last; row += 4) {
    const rowB = Math.min(last, row + 1);
    const rowC = Math.min(last, row + 2);
    const rowD = Math.min(last, row + 3);
    const startA = row * width;
    const startB = rowB * width;
    const startC = rowC * width;
    const startD = rowD * width;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let column = 0; column < width; column++) {
      const value = values[start + column]!;
      a += value * matrix[startA + column]!;
      b += value * matrix[startB + column]!;
      c += value * matrix[startC + column]!;
      d += value * matrix[startD + column]!;
    }
    sums[row] = a;
    sums[rowB] = b;
    sums[rowC] = c;
    sums[rowD] = d;
  }
}

function softmax(logits: number[]): number[] {
  const highest = Math.max(...logits);
  // The floor keeps every share positive.
  const powers = logits.map((logit) => Math.exp(Math.max(-30, logit - highest)));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

/**
 * Returns the terms from which `chanceOf` turns a share into a chance. They include how many people usually review:
 * with two reviewers to a pull request, the chances add up to two.
 */
export function calibrationTerms(share: number, reviewersPerPull: number): number[] {
  const bounded = Math.min(0.9, Math.max(1e-6, share));
  return [Math.log(bounded), -Math.log(1 - bounded), Math.log(reviewersPerPull), 1];
}

export function chanceOf(calibration: number[], terms: number[]): number {
  let logOdds = 0;
  for (let term = 0; term < CALIBRATION_TERMS; term++) logOdds += calibration[term]! * terms[term]!;
  return sigmoid(logOdds);
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
