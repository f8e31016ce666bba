import LogisticRegression from "ml-logistic-regression";
import { Matrix } from "ml-matrix";
import MultivariateLinearRegression from "ml-regression-multivariate-linear";
import { sigmoid } from "../../../ranking/blend/network.js";
import { subsetSampler } from "../../../training/sampling.js";
import { atMost, type Examples } from "../examples.js";
import { type LinearModel, linearScore } from "../model.js";
import type { LearningMethod, Predictor } from "./learner.js";
import { Scaling } from "./scaling.js";

const MAX_ROWS = 5000;
const SVC_PASSES = 30;

/** The library has no penalty term; stopping after fewer `steps` does the same job. */
export function fitLogistic(examples: Examples, steps: number): LinearModel {
  return fitScaled(examples, (rows, targets) => {
    const regression = new LogisticRegression({ numSteps: steps, learningRate: 2 / rows.length });
    regression.train(new Matrix(rows), Matrix.columnVector(targets));
    return regression.classifiers[0]!.weights.getRow(0);
  });
}

export function fitLeastSquares(examples: Examples): LinearModel {
  return fitScaled(examples, (rows, targets) => {
    const options = { intercept: false, statistics: false };
    return new MultivariateLinearRegression(rows, Matrix.columnVector(targets), options).weights.flat();
  });
}

/** Squared hinge loss by dual coordinate descent (Hsieh et al., 2008), the method behind scikit-learn's LinearSVC. */
function fitSupportVectors(examples: Examples, cost: number): LinearModel {
  return fitScaled(examples, (rows, targets) => {
    const weights = rows[0]!.map(() => 0);
    const duals = new Float64Array(rows.length);
    const softness = 1 / (2 * cost);
    const sample = subsetSampler();
    for (let pass = 0; pass < SVC_PASSES; pass++) {
      for (const position of sample([...rows.keys()], rows.length)) {
        const row = rows[position]!;
        const sign = 2 * targets[position]! - 1;
        const dual = duals[position]!;
        const gradient = sign * dot(weights, row) - 1 + softness * dual;
        duals[position] = Math.max(0, dual - gradient / (dot(row, row) + softness));
        const step = sign * (duals[position]! - dual);
        for (let column = 0; column < row.length; column++) weights[column]! += step * row[column]!;
      }
    }
    return weights;
  });
}

/** `solve` gets scaled rows that end in a constant 1, and returns a weight for each column. */
function fitScaled(examples: Examples, solve: (rows: number[][], targets: number[]) => number[]): LinearModel {
  const { rows, targets } = atMost(examples, MAX_ROWS);
  const scaling = new Scaling(rows);
  const withConstant = scaling.apply(rows).map((row) => [...row, 1]);
  return scaling.linearModel(solve(withConstant, targets));
}

function dot(first: number[], second: number[]): number {
  return first.reduce((sum, value, column) => sum + value * second[column]!, 0);
}

function predictor(model: LinearModel, link: (score: number) => number): Predictor {
  return (rows: number[][]): number[] => rows.map((row) => link(linearScore(model, row)));
}

export const LOGISTIC_REGRESSION: LearningMethod = {
  name: "logistic regression",
  parameter: "steps",
  grid: [40, 120],
  fit: (examples: Examples, steps: number) => predictor(fitLogistic(examples, steps), sigmoid),
};

export const LINEAR_SVC: LearningMethod = {
  name: "linear SVC",
  parameter: "C",
  grid: [0.001, 0.01, 0.1],
  fit: (examples: Examples, cost: number) => predictor(fitSupportVectors(examples, cost), sigmoid),
};

export const LINEAR_REGRESSION: LearningMethod = {
  name: "linear regression",
  grid: [0],
  fit: (examples: Examples) => predictor(fitLeastSquares(examples), (score) => score),
};
