import { Matrix, solve } from "ml-matrix";
import { CALIBRATION_TERMS, chanceOf } from "../../ranking/blend/network.js";

/** Chances are calibrated on the first few places of each ranking, since those are the ones that people see. */
export const CALIBRATED_PLACES: number = 5;

/** How firmly each weight is held to the prior's, in units of the log likelihood. */
const PRIOR_STRENGTH = 3;
const MOST_STEPS = 8;
const CLOSE_ENOUGH = 0.02;

/** A place in a ranking, and whether that person went on to review. */
export interface CalibrationPoint {
  terms: number[];
  reviewed: boolean;
  weight: number;
}

/**
 * Fits a logistic regression by Newton's method. Its weights are drawn towards `prior`, and equal it with no points.
 */
export function fitCalibration(points: CalibrationPoint[], prior: number[], start: number[] = prior): number[] {
  let weights = start;
  for (let step = 0; step < MOST_STEPS; step++) {
    const slopes = weights.map((weight, term) => PRIOR_STRENGTH * (weight - prior[term]!));
    const curvature = Matrix.eye(CALIBRATION_TERMS, CALIBRATION_TERMS, PRIOR_STRENGTH).to2DArray();
    for (const { terms, reviewed, weight } of points) {
      const chance = chanceOf(weights, terms);
      for (let row = 0; row < CALIBRATION_TERMS; row++) {
        slopes[row]! += weight * (chance - Number(reviewed)) * terms[row]!;
        const factor = weight * chance * (1 - chance) * terms[row]!;
        for (let column = 0; column < CALIBRATION_TERMS; column++) curvature[row]![column]! += factor * terms[column]!;
      }
    }
    const move = solve(curvature, Matrix.columnVector(slopes)).getColumn(0);
    // Far from the optimum a whole step can overshoot.
    const length = Math.max(...move.map(Math.abs));
    weights = weights.map((weight, term) => weight - move[term]! / Math.max(1, length));
    if (length < CLOSE_ENOUGH) break;
  }
  return weights;
}
