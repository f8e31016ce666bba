import { DAY, type Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Field } from "../../ranking/blend/inputs.js";
import type { Network } from "../../ranking/blend/network.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Query } from "../../ranking/ranker.js";
import { seededRandom, weightedSampler } from "../sampling.js";
import { type Example, type Question, toExample, toQuestion } from "./examples.js";
import { surprise } from "./gradient.js";
import { Learner, type Pace } from "./learner.js";

const WEEK = 7 * DAY;
/** A pull request is studied once its reviewers have had this long to come. */
const RIPE_AFTER = 2 * DAY;
/** The latest pull requests that are kept to learn from. */
export const STUDIED_PULLS: number = 3000;
const RECENCY_HALF_LIFE = 120 * DAY;
const BATCH = 32;
/** Examples drawn for each new one. */
const PASSES = 3;
const PACE: Pace = { rate: 0.0006, decay: 0.1 };
/** The tuned network is judged on this many of the latest pull requests, and on no fewer than the minimum. */
const TRIAL_PULLS = 300;
const FEWEST_TRIAL_PULLS = 30;

/**
 * Tunes a network to one repository, a round each week. A pull request first tests the tuned network against the
 * starting one and only then teaches it, so the trial is always on pull requests that neither had seen.
 */
export class Tuner {
  private readonly learner: Learner;
  private readonly random = seededRandom(1);
  private studied: Studied[] = [];
  private advantages: number[] = [];
  private week = -Infinity;

  constructor(
    private readonly index: HistoryIndex,
    private readonly start: Network,
  ) {
    this.learner = new Learner(start, start);
  }

  /** The tuned network, if it did better than the starting one on the latest pull requests. */
  get winner(): Network | undefined {
    const advantage = this.advantages.reduce((sum, each) => sum + each, 0);
    return this.advantages.length >= FEWEST_TRIAL_PULLS && advantage > 0 ? this.learner.network : undefined;
  }

  /** Remembers a field, to learn from once the index shows who reviewed. */
  note(query: Query, field: Field): void {
    this.studied.push({ question: toQuestion(query, field, this.start.centre) });
  }

  /** Runs a round if a new week has begun. */
  advanceTo(at: Time): void {
    const week = Math.floor(at / WEEK);
    if (week > this.week) this.runRound(at);
    this.week = week;
  }

  runRound(at: Time): void {
    this.studied = this.studied.slice(-STUDIED_PULLS);
    const fresh = this.readOutcomes(at);
    if (fresh.length === 0) return;
    const advantages = fresh.map((example) => surprise(this.start, example) - surprise(this.learner.network, example));
    this.advantages = [...this.advantages, ...advantages].slice(-TRIAL_PULLS);

    const examples = this.studied.flatMap(({ example }) => example ?? []);
    const draw = weightedSampler(examples, (example) => 2 ** ((example.at - at) / RECENCY_HALF_LIFE), this.random);
    const size = Math.min(BATCH, examples.length);
    for (let drawn = 0; drawn < PASSES * fresh.length; drawn += BATCH) {
      this.learner.step(Array.from({ length: size }, draw), PACE);
    }
  }

  /** Brings every example up to date with the index, and returns those that are new. */
  private readOutcomes(at: Time): Example[] {
    const fresh: Example[] = [];
    for (const item of this.studied) {
      const outcome = this.index.get(item.question.number);
      if (!outcome || outcome === item.outcome || at - item.question.at < RIPE_AFTER) continue;
      const example = toExample(item.question, outcome);
      if (example && !item.example) fresh.push(example);
      item.outcome = outcome;
      item.example = example;
    }
    return fresh;
  }
}

interface Studied {
  question: Question;
  /** The version of the pull request that `example` was read from. */
  outcome?: PullRequest;
  example?: Example;
}
