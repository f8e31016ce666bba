import { type Dataset, type Examples, type Target, undersample, withColumns } from "./examples.js";
import type { LearningMethod, Predictor } from "./learners/learner.js";
import { objective, type Scores, scoresFor } from "./metrics.js";

/** Everything in `training` happened before anything in `test` opened. */
export interface Split {
  training: Dataset;
  test: Dataset;
}

/** A way to train one of the two models. */
export interface Recipe {
  target: Target;
  learner: LearningMethod;
  setting: number;
  /** The share of non-reviewers kept in training; 1 for feedback. */
  rate: number;
  /** Positions in `TEAM_FEATURE_NAMES`; all of them when missing. */
  columns?: readonly number[];
}

const MIN_EXAMPLES = 20;

/** Whether there are enough people who reviewed, and enough who did not, to learn from. */
export function canLearnFrom({ participation, feedback }: Dataset): boolean {
  return Math.min(feedback.rows.length, participation.rows.length - feedback.rows.length) >= MIN_EXAMPLES;
}

export function examplesFor({ target, columns }: Recipe, dataset: Dataset, rate: number = 1): Examples {
  const examples = undersample(dataset[target], rate);
  return columns ? withColumns(examples, columns) : examples;
}

export function train(recipe: Recipe, training: Dataset): Predictor {
  return recipe.learner.fit(examplesFor(recipe, training, recipe.rate), recipe.setting);
}

export function evaluate(recipe: Recipe, { training, test }: Split): Scores {
  const predict = train(recipe, training);
  const truth = examplesFor(recipe, test);
  return scoresFor(recipe.target, predict(truth.rows), truth);
}

export interface Tuned extends Recipe {
  validation: Scores;
}

/** The learner's best setting and undersampling rate, by F1 or R² on the split. */
export function gridSearch(target: Target, learner: LearningMethod, rates: readonly number[], split: Split): Tuned {
  const recipes = learner.grid.flatMap((setting) => rates.map((rate) => ({ target, learner, setting, rate })));
  return bestTuned(recipes.map((recipe) => ({ ...recipe, validation: evaluate(recipe, split) })));
}

/** Returns the best one. A tie goes to the earliest, which has the simpler setting. */
export function bestTuned(candidates: Tuned[]): Tuned {
  return candidates.reduce((best, next) => (objective(next.validation) > objective(best.validation) ? next : best));
}
