declare module "ml-logistic-regression" {
  import type { Matrix } from "ml-matrix";

  export default class LogisticRegression {
    constructor(options: { numSteps: number; learningRate: number });
    /** One for each class, giving the log-odds of not being in it. */
    classifiers: { weights: Matrix }[];
    train(features: Matrix, classes: Matrix): void;
  }
}

declare module "ml-knn" {
  export default class KNN {
    constructor(rows: number[][], labels: number[]);
    /** Each neighbour is its row with the label appended, and its distance. */
    kdTree: { nearest(row: number[], count: number): [number[], number][] };
  }
}
