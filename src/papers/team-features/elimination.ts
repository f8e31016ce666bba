import { mean } from "simple-statistics";
import { TEAM_FEATURE_NAMES } from "../../ranking/team-features/features.js";
import { subsetSampler } from "../../training/sampling.js";
import { atMost, type Examples } from "./examples.js";
import { examplesFor, type Recipe, type Split, train } from "./grid-search.js";
import type { Predictor } from "./learners/learner.js";
import { meanSquaredError, objective, type Scores, scoresFor } from "./metrics.js";

const PERMUTATION_ROWS = 1500;

export interface EliminationStep {
  columns: number[];
  /** Means over the folds. */
  scores: Scores;
  /** The column that the next step does without. */
  weakest: number;
}

/** From all features down to one, each time without the feature that the models lean on least. */
export function eliminateFeatures(recipe: Recipe, folds: readonly Split[]): EliminationStep[] {
  const steps: EliminationStep[] = [];
  for (let columns = [...TEAM_FEATURE_NAMES.keys()]; columns.length > 0; ) {
    const narrowed = { ...recipe, columns };
    const results = folds.map(({ training, test }) => {
      const predict = train(narrowed, training);
      const truth = examplesFor(narrowed, test);
      return {
        scores: scoresFor(recipe.target, predict(truth.rows), truth),
        errors: errorsWhenShuffled(predict, atMost(examplesFor(narrowed, training, recipe.rate), PERMUTATION_ROWS)),
      };
    });
    const errors = columns.map((_, position) => mean(results.map((result) => result.errors[position]!)));
    const weakest = columns[errors.indexOf(Math.min(...errors))]!;
    steps.push({ columns, scores: meanScores(results.map((result) => result.scores)), weakest });
    columns = columns.filter((column) => column !== weakest);
  }
  return steps;
}

/** Returns the best step's features. A tie goes to the step with the fewest. */
export function selectedColumns(steps: EliminationStep[]): number[] {
  return steps.reduce((best, step) => (objective(step.scores) >= objective(best.scores) ? step : best)).columns;
}

/** Permutation importance, which unlike a forest's own measure serves every learner. */
function errorsWhenShuffled(predict: Predictor, { rows, targets }: Examples): number[] {
  const shuffled = subsetSampler()(rows, rows.length);
  return rows[0]!.map((_, column) => {
    const spoiled = rows.map((row, position) => row.with(column, shuffled[position]![column]!));
    return meanSquaredError(predict(spoiled), targets);
  });
}

function meanScores(all: Scores[]): Scores {
  return Object.fromEntries(Object.keys(all[0]!).map((name) => [name, mean(all.map((scores) => scores[name]!))]));
}
