import { FEEDBACK, forward, LOGIT, type Network, OUTPUTS } from "../../ranking/blend/network.js";
import type { Example } from "./examples.js";

export type Layers = Pick<Network, "first" | "second">;

/**
 * The weight of the loss for expected comments. It is small, since ranking uses the same hidden units and matters more.
 */
const FEEDBACK_WEIGHT = 0.05;

/** The cross-entropy of the shares, summed over the reviewers, and weighted. */
export function loss(network: Network, example: Example): number {
  const { shares } = forward(network, example);
  return (
    weightOf(example) * shares.reduce((total, share, person) => total - example.reviewed[person]! * Math.log(share), 0)
  );
}

/**
 * Accuracy is counted by pull request, so one with four reviewers weighs twice as much as one with a single reviewer,
 * and not four times.
 */
function weightOf(example: Example): number {
  return 1 / Math.sqrt(Math.max(1, reviewersIn(example)));
}

function reviewersIn({ reviewed }: Example): number {
  return reviewed.reduce((sum, each) => sum + each, 0);
}

/** The gradient of the batch's mean loss, plus that of the squared error of feedback. */
export function gradient(network: Network, batch: Example[]): Layers {
  const slopes = { first: new Float64Array(network.first.length), second: new Float64Array(network.second.length) };
  for (const example of batch) addGradient(network, example, 1 / batch.length, slopes);
  return slopes;
}

function addGradient(network: Network, example: Example, scale: number, { first, second }: Layers): void {
  const { hidden, shares, feedback } = forward(network, example);
  const { values } = example;
  const width = network.centre.length + 1;
  const units = second.length / OUTPUTS;
  const reviewers = reviewersIn(example);
  const weight = scale * weightOf(example);
  for (let person = 0; person < shares.length; person++) {
    const logitError = weight * (shares[person]! * reviewers - example.reviewed[person]!);
    const feedbackError = scale * FEEDBACK_WEIGHT * (feedback[person]! - example.feedback[person]! || 0);
    for (let unit = 0; unit < units; unit++) {
      const activation = hidden[person * units + unit]!;
      if (activation === 0) continue;
      const toLogit = unit * OUTPUTS + LOGIT;
      const toFeedback = unit * OUTPUTS + FEEDBACK;
      second[toLogit]! += logitError * activation;
      second[toFeedback]! += feedbackError * activation;
      const error = logitError * network.second[toLogit]! + feedbackError * network.second[toFeedback]!;
      addScaled(first, unit * width, values, person * width, width, error);
    }
    addScaled(first, (units + LOGIT) * width, values, person * width, width, logitError);
    addScaled(first, (units + FEEDBACK) * width, values, person * width, width, feedbackError);
  }
}

function addScaled(
  to: Float64Array,
  toStart: number,
  from: Float32Array,
  fromStart: number,
  length: number,
  factor: number,
): void {
  if (factor === 0) return;
  for (let position = 0; position < length; position++) to[toStart + position]! += factor * from[fromStart + position]!;
}
