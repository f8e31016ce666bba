import { bisect, sum } from "simple-statistics";
import { DAY, type Time, YEAR } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { sigmoid } from "../../ranking/blend/network.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Candidate, Query } from "../../ranking/ranker.js";
import { candidateRows } from "./candidates.js";
import { datasetAsOf, type Examples, undersample } from "./examples.js";
import { canLearnFrom, gridSearch } from "./grid-search.js";
import { fitLeastSquares, fitLogistic, LOGISTIC_REGRESSION } from "./learners/linear.js";
import { type LinearModel, linearScore, MODEL_FEATURES, type TeamModel } from "./model.js";
import type { CandidatesAtOpening } from "./observations.js";
import { rankRows } from "./team-features-ranker.js";

const MAX_OBSERVATIONS = 1000;
/** The paper retrains once a release, about every three months. */
const RETRAIN_AFTER = 90 * DAY;
const VALIDATION_SHARE = 0.25;
/** The paper's best rate. */
const UNDERSAMPLING_RATE = 0.25;

/** Trains both models afresh on the pull requests that it has ranked, as the index reveals who reviewed them. */
export class TeamFeaturesTuner {
  private observations: CandidatesAtOpening[] = [];
  private trained: { model: TeamModel; at: Time; observations: number } | undefined;

  constructor(private readonly index: HistoryIndex) {}

  rank(query: Query): Candidate[] {
    const rows = candidateRows(this.index, query);
    this.observations.push({ number: query.pull.number, createdAt: query.pull.createdAt, ...rows });
    return rankRows(rows, this.trained?.model);
  }

  /** Training is slow, so this keeps the model until it is old, or there is twice as much to learn from. */
  tune(at: Time): void {
    const { trained } = this;
    this.observations = this.observations.filter(({ createdAt }) => createdAt >= at - YEAR).slice(-MAX_OBSERVATIONS);
    if (trained && at - trained.at < RETRAIN_AFTER && this.observations.length < 2 * trained.observations) return;
    const model = trainOn(this.observations, (number) => this.index.get(number), at);
    if (model) this.trained = { model, at, observations: this.observations.length };
  }

  model(): TeamModel | undefined {
    return this.trained?.model;
  }
}

function trainOn(
  observations: readonly CandidatesAtOpening[],
  pullOf: (number: number) => PullRequest | undefined,
  at: Time,
): TeamModel | undefined {
  const dataset = datasetAsOf(observations, pullOf, at);
  if (!canLearnFrom(dataset)) return undefined;
  const cut = Math.floor(observations.length * (1 - VALIDATION_SHARE));
  const training = datasetAsOf(observations.slice(0, cut), pullOf, observations[cut]!.createdAt);
  const test = datasetAsOf(observations.slice(cut), pullOf, at);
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
