import { mean, standardDeviation } from "simple-statistics";
import type { LinearModel } from "../model.js";

/** A column that varies less than this is constant but for rounding. */
const MIN_SPREAD = 1e-9;

/** Gives each column mean 0 and deviation 1. An unknown value becomes the mean, and a constant column 0. */
export class Scaling {
  private readonly centres: number[] = [];
  private readonly factors: number[] = [];

  constructor(rows: number[][]) {
    for (const column of rows[0]!.keys()) {
      const known = rows.map((row) => row[column]!).filter((value) => !Number.isNaN(value));
      const spread = known.length > 0 ? standardDeviation(known) : 0;
      this.centres.push(known.length > 0 ? mean(known) : 0);
      this.factors.push(spread > MIN_SPREAD ? 1 / spread : 0);
    }
  }

  apply(rows: number[][]): number[][] {
    return rows.map((row) => row.map((value, column) => (value - this.centres[column]!) * this.factors[column]! || 0));
  }

  /** The model on raw rows, from weights on scaled ones with the intercept last. */
  linearModel(weights: number[]): LinearModel {
    return {
      intercept: weights.at(-1)!,
      weights: this.factors.map((factor, column) => factor * weights[column]! || 0),
      centres: this.centres,
    };
  }
}
