import type { Examples } from "../examples.js";

/** For participation, a score from 0 to 1 where 0.5 and above means yes. */
export type Predictor = (rows: number[][]) => number[];

/** One of the paper's learners, such as a random forest. */
export interface LearningMethod {
  name: string;
  /** The setting that grid search chooses, if there is one, and the values that it tries. */
  parameter?: string;
  grid: readonly number[];
  fit(examples: Examples, setting: number): Predictor;
}
