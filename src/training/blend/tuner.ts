import { DAY, type Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import { rankFeatures } from "../../ranking/blend/blend-ranker.js";
import { type FeatureMatrix, measureFeatures } from "../../ranking/blend/features.js";
import { type Model, networkOrShipped, toModel } from "../../ranking/blend/model.js";
import { calibrationTerms, type Network } from "../../ranking/blend/network.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Candidate, Query } from "../../ranking/ranker.js";
import { seededRandom, weightedSampler } from "../sampling.js";
import { CALIBRATED_PLACES, type CalibrationPoint, fitCalibration } from "./calibration.js";
import { type Example, type Observation, toExample, toObservation } from "./examples.js";
import { loss } from "./gradient.js";
import { Optimiser, type StepSize } from "./optimiser.js";

/** A pull request is learned from only when it is this old, so that its reviewers have had time to come. */
const LEARN_AFTER = 2 * DAY;
/**
 * A chance is the chance of ever reviewing, so an open pull request is used in calibration only when it is this old.
 */
const SETTLED_AFTER = 14 * DAY;
/** The latest pull requests that are kept to learn from. */
const KEPT_PULLS = 3000;
const RECENCY_HALF_LIFE = 120 * DAY;
const BATCH = 32;
/** How many examples are drawn for training, for each new example. */
const PASSES = 2.5;
const STEP_SIZE: StepSize = { rate: 0.0005, decay: 2 };
/** The tuned network is tried on this many of the latest pull requests, and on no fewer than the minimum. */
const TRIAL_PULLS = 300;
const FEWEST_TRIAL_PULLS = 30;
/** In calibration, a pull request counts for half once this many more have settled. */
const CALIBRATION_HALF_LIFE = 100;

/** Returns a query's features if the caller has them at hand, which saves measuring them again. */
export type Premeasured = (query: Query) => FeatureMatrix | undefined;

interface Ranked {
  observation: Observation;
  /** The first places of the ranking that was given. */
  places: (CalibrationPoint & { login: Login })[];
  /** The version of the pull request that `example` and `places` were last brought up to date with. */
  pull?: PullRequest;
  example?: Example;
}

/**
 * Tunes the blend to one repository, and calibrates its chances on the rankings that it gave there. Each pull request
 * is first used to compare the tuned network with the starting one, and only then to train. The comparison is thus
 * always on pull requests that neither network has seen.
 */
export class BlendTuner {
  private readonly start: Network;
  private readonly optimiser: Optimiser;
  private readonly random = seededRandom(1);
  private inUse: Network;
  private ranked: Ranked[] = [];
  private advantages: number[] = [];

  constructor(
    private readonly index: HistoryIndex,
    weights?: unknown,
    private readonly premeasured?: Premeasured,
  ) {
    this.start = networkOrShipped(weights);
    this.inUse = this.start;
    this.optimiser = new Optimiser(this.start, this.start);
  }

  rank(query: Query): Candidate[] {
    const features = this.premeasured?.(query) ?? measureFeatures(this.index, query);
    const ranking = rankFeatures(this.index, query, features, this.inUse);
    const places = ranking.slice(0, CALIBRATED_PLACES).map(({ login, score }) => ({
      terms: calibrationTerms(score, features.reviewersPerPull),
      reviewed: false,
      weight: 0,
      login,
    }));
    this.ranked.push({ observation: toObservation(query, features, this.start.centre), places });
    return ranking;
  }

  tune(at: Time): void {
    this.ranked = this.ranked.slice(-KEPT_PULLS);
    this.learn(this.readReviews(at), at);
    if (this.advantages.length < FEWEST_TRIAL_PULLS) return;
    const isBetter = this.advantages.reduce((sum, each) => sum + each, 0) > 0;
    this.inUse = { ...(isBetter ? this.optimiser.network : this.start), calibration: this.calibrate(at) };
  }

  model(): Model | undefined {
    return this.inUse === this.start ? undefined : toModel(this.inUse);
  }

  /** Brings every example up to date with the index, and returns those that are new. */
  private readReviews(at: Time): Example[] {
    const fresh: Example[] = [];
    for (const item of this.ranked) {
      const pull = this.index.get(item.observation.number);
      if (!pull || pull === item.pull || at - item.observation.at < LEARN_AFTER) continue;
      const example = toExample(item.observation, pull);
      if (example && !item.example) fresh.push(example);
      item.pull = pull;
      item.example = example;
      for (const place of item.places) place.reviewed = pull.reviews.some(({ by }) => by === place.login);
    }
    return fresh;
  }

  private learn(fresh: Example[], at: Time): void {
    if (fresh.length === 0) return;
    const tuned = this.optimiser.network;
    const advantages = fresh.slice(-TRIAL_PULLS).map((example) => loss(this.start, example) - loss(tuned, example));
    this.advantages = [...this.advantages, ...advantages].slice(-TRIAL_PULLS);

    const examples = this.ranked.flatMap(({ example }) => example ?? []);
    const fading = (example: Example): number => Math.exp((Math.LN2 * (example.at - at)) / RECENCY_HALF_LIFE);
    const draw = weightedSampler(examples, fading, this.random);
    const size = Math.min(BATCH, examples.length);
    for (let drawn = 0; drawn < PASSES * fresh.length; drawn += BATCH) {
      this.optimiser.step(Array.from({ length: size }, draw), STEP_SIZE);
    }
  }

  private calibrate(at: Time): number[] {
    const settled = this.ranked
      .filter(
        ({ pull }) => pull?.reviews.length && (pull.closedAt !== undefined || at - pull.createdAt >= SETTLED_AFTER),
      )
      .slice(-5 * CALIBRATION_HALF_LIFE);
    const points: CalibrationPoint[] = [];
    settled.forEach(({ places }, position) => {
      const weight = 2 ** ((position + 1 - settled.length) / CALIBRATION_HALF_LIFE);
      for (const place of places) {
        place.weight = weight;
        points.push(place);
      }
    });
    return fitCalibration(points, this.start.calibration, this.inUse.calibration);
  }
}
