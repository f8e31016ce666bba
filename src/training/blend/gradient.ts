import { Matrix } from "ml-matrix";
import { sumSimple as sum } from "simple-statistics";
import {
  calibrationTerms,
  chances,
  FEEDBACK,
  judge,
  LOGIT,
  type Network,
  OUTPUTS,
  type Verdict,
} from "../../ranking/blend/network.js";
import type { Example } from "./examples.js";

export const LAYERS = ["first", "second", "calibration"] as const;
export type Layers = Pick<Network, (typeof LAYERS)[number]>;

/** Feedback shares the hidden units with ranking, and must not take them over. */
const FEEDBACK_WEIGHT = 0.05;

/** The surprise at who reviewed: the cross-entropy of the shares, summed over the reviewers. */
export function surprise(network: Network, { prepared, reviewed }: Example): number {
  return judge(network, prepared).shares.reduce((total, share, seat) => total - reviewed[seat]! * Math.log(share), 0);
}

/** The blend is judged by pull request, so one with four reviewers counts for two and not four. */
export function weightOf({ reviewed }: Example): number {
  return 1 / Math.sqrt(Math.max(1, sum(reviewed)));
}

/** The mean gradient of the weighted surprise plus the squared error of feedback. Calibration is a logistic fit on top. */
export function gradient(network: Network, batch: Example[]): Layers {
  // The first layer's is summed as its transpose: few long rows are cheaper to make, and idle units are skipped.
  const first = new Matrix(network.first.columns, network.first.rows);
  const second = new Matrix(network.second.rows, OUTPUTS);
  const calibration = new Matrix(network.calibration.rows, 1);
  for (const example of batch) {
    const verdict = judge(network, example.prepared);
    const errors = outputErrors(verdict, example);
    first.add(errorsBeforeHidden(network, verdict, errors).transposeMultiply(example.prepared));
    second.add(verdict.hidden.transposeMultiply(errors));
    const terms = calibrationTerms(verdict.shares, example.reviewersPerPull);
    const misses = chances(network, terms).map((chance, seat) => chance - example.reviewed[seat]!);
    calibration.add(terms.transposeMultiply(Matrix.columnVector(misses)));
  }
  const { length } = batch;
  return { first: first.transpose().div(length), second: second.div(length), calibration: calibration.div(length) };
}

function outputErrors({ outputs, shares }: Verdict, example: Example): Matrix {
  const { reviewed, feedback } = example;
  const reviews = sum(reviewed);
  const weight = weightOf(example);
  const errors = new Matrix(shares.length, OUTPUTS);
  shares.forEach((share, seat) => {
    errors.set(seat, LOGIT, weight * (share * reviews - reviewed[seat]!));
    if (reviewed[seat]! > 0)
      errors.set(seat, FEEDBACK, FEEDBACK_WEIGHT * (outputs.get(seat, FEEDBACK) - feedback[seat]!));
  });
  return errors;
}

/** The output errors carried back to the first layer's sums. */
function errorsBeforeHidden({ first, second }: Network, { hidden }: Verdict, errors: Matrix): Matrix {
  const carried = new Matrix(hidden.rows, first.columns);
  for (let seat = 0; seat < hidden.rows; seat++) {
    for (let output = 0; output < OUTPUTS; output++) {
      const error = errors.get(seat, output);
      carried.set(seat, hidden.columns + output, error);
      for (let unit = 0; unit < hidden.columns; unit++) {
        if (hidden.get(seat, unit) > 0)
          carried.set(seat, unit, carried.get(seat, unit) + error * second.get(unit, output));
      }
    }
  }
  return carried;
}
