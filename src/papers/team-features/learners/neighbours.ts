import KNN from "ml-knn";
import { mean } from "simple-statistics";
import { atMost, type Examples } from "../examples.js";
import type { LearningMethod, Predictor } from "./learner.js";
import { Scaling } from "./scaling.js";

const MAX_ROWS = 2000;

/** The library only votes among classes, so its tree finds the neighbours and their targets are averaged here. */
function fitNeighbours(examples: Examples, count: number): Predictor {
  const { rows, targets } = atMost(examples, MAX_ROWS);
  const scaling = new Scaling(rows);
  // The tree sorts by label too, so targets as labels would make it favour high ones among equally near rows.
  const { kdTree } = new KNN(scaling.apply(rows), [...rows.keys()]);
  return (queries: number[][]): number[] =>
    scaling
      .apply(queries)
      .map((row) => mean(kdTree.nearest(row, count).map(([neighbour]) => targets[neighbour.at(-1)!]!)));
}

export const NEAREST_NEIGHBOURS: LearningMethod = {
  name: "kNN",
  parameter: "k",
  grid: [5, 20, 60],
  fit: fitNeighbours,
};
