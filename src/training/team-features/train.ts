import { bisect, sum } from "simple-statistics";
import { byOpening } from "../../history/opening-order.js";
import { type Time, YEAR } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { type LinearModel, linearScore, MODEL_FEATURES, sigmoid, type TeamModel } from "../../ranking/team/model.js";
import { datasetAsOf, type Examples, undersample } from "./examples.js";
import { canLearnFrom, gridSearch } from "./grid-search.js";
import { fitLeastSquares, fitLogistic, LOGISTIC_REGRESSION } from "./learners/linear.js";
import { type Lesson, replayLessons } from "./lessons.js";

export const MAX_LESSONS: number = 1000;
const VALIDATION_SHARE = 0.25;
/** The paper's best rate. */
const UNDERSAMPLING_RATE = 0.25;

/** Both models, as JSON, from cleaned pull requests as they stood before `at`. Undefined with too little history. */
export function trainTeamFeatures(
  pulls: readonly PullRequest[],
  at: Time,
  context: RepositoryContext,
  config?: Config,
): TeamModel | undefined {
  const chosen = worthStudying(pulls.toSorted(byOpening), at);
  const lessons = replayLessons(pulls, chosen, context, config);
  const byNumber = new Map(chosen.map((pull) => [pull.number, pull]));
  return trainOnLessons(lessons, (number) => byNumber.get(number), at);
}

/** The latest of those that opened in the year before `at`. */
export function worthStudying<Item extends { createdAt: Time }>(items: readonly Item[], at: Time): Item[] {
  return items.filter(({ createdAt }) => createdAt >= at - YEAR && createdAt < at).slice(-MAX_LESSONS);
}

export function trainOnLessons(
  lessons: readonly Lesson[],
  pullOf: (number: number) => PullRequest | undefined,
  at: Time,
): TeamModel | undefined {
  const dataset = datasetAsOf(lessons, pullOf, at);
  if (!canLearnFrom(dataset)) return undefined;
  const cut = Math.floor(lessons.length * (1 - VALIDATION_SHARE));
  const training = datasetAsOf(lessons.slice(0, cut), pullOf, lessons[cut]!.createdAt);
  const test = datasetAsOf(lessons.slice(cut), pullOf, at);
  const steps =
    canLearnFrom(training) && canLearnFrom(test)
      ? gridSearch("participation", LOGISTIC_REGRESSION, [UNDERSAMPLING_RATE], { training, test }).setting
      : LOGISTIC_REGRESSION.grid[0]!;
  const undersampled = fitLogistic(undersample(dataset.participation, UNDERSAMPLING_RATE), steps);
  const participation = calibrated(undersampled, dataset.participation);
  return { features: MODEL_FEATURES, participation, feedback: fitLeastSquares(dataset.feedback) };
}

/** Undersampling and early stopping inflate the odds. This moves them until they predict as many reviews as there were. */
function calibrated(model: LinearModel, { rows, targets }: Examples): LinearModel {
  const logOdds = rows.map((row) => linearScore(model, row));
  const reviews = sum(targets);
  const excess = (shift: number): number => logOdds.reduce((total, odds) => total + sigmoid(odds + shift), -reviews);
  return { ...model, intercept: model.intercept + bisect(excess, -20, 20, 30, 0.001) };
}
