import { Matrix } from "ml-matrix";
import { RandomForestRegression } from "ml-random-forest";
import { subsetSampler } from "../../../training/sampling.js";
import { atMost, type Examples } from "../examples.js";
import type { LearningMethod, Predictor } from "./learner.js";
import { Scaling } from "./scaling.js";

const TREES = 16;
const ROW_SHARE = 0.7;
const FEATURE_SHARE = 2 / 3;
const MIN_ROWS_TO_SPLIT = 20;
/** The library does not make a first split that leaves no error at all, so one target is moved by this much. */
const NUDGE = 1e-6;

/**
 * The library's time grows with the square of the rows, so each tree is grown on its own sample of them.
 * On targets of 0 and 1 a regression tree splits as Gini impurity would, and its leaves are probabilities.
 */
function fitForest(examples: Examples, maxDepth: number, rowsPerTree: number): Predictor {
  const scaling = new Scaling(examples.rows);
  const sample = subsetSampler();
  const trees = Array.from({ length: TREES }, (_, seed) => {
    const { rows, targets } = atMost(
      examples,
      Math.min(rowsPerTree, Math.ceil(ROW_SHARE * examples.rows.length)),
      sample,
    );
    const tree = new RandomForestRegression({
      nEstimators: 1,
      maxFeatures: Math.ceil(FEATURE_SHARE * rows[0]!.length),
      useSampleBagging: false,
      noOOB: true,
      seed,
      treeOptions: { maxDepth, minNumSamples: MIN_ROWS_TO_SPLIT, gainThreshold: -1 },
    });
    tree.train(scaling.apply(rows), targets.with(0, targets[0]! + NUDGE));
    return tree;
  });
  return (rows: number[][]): number[] => {
    const scaled = new Matrix(scaling.apply(rows));
    const byTree = trees.map((tree) => tree.predictionValues(scaled).getColumn(0));
    return rows.map((_, position) => byTree.reduce((sum, values) => sum + values[position]!, 0) / TREES);
  };
}

function forest(rowsPerTree: number): LearningMethod {
  return {
    name: "random forest",
    parameter: "depth",
    grid: [3, 6],
    fit: (examples: Examples, depth: number) => fitForest(examples, depth, rowsPerTree),
  };
}

export const FOREST_CLASSIFIER: LearningMethod = forest(1600);
export const FOREST_REGRESSOR: LearningMethod = forest(300);
