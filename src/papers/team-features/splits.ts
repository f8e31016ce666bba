import { InputError } from "../../history/input-error.js";
import { byOpening } from "../../history/opening-order.js";
import { isBot } from "../../history/people.js";
import { type Span, type Time, YEAR } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { subsetSampler } from "../../training/sampling.js";
import { type Dataset, datasetAsOf } from "./examples.js";
import { canLearnFrom, type Split } from "./grid-search.js";
import { type CandidatesAtOpening, replayObservations } from "./observations.js";

const MAX_OBSERVATIONS = 4000;
const MAX_TEST_OBSERVATIONS = 400;
const TEST_PERIODS = 5;
const VALIDATION_FOLDS = 3;

/** Time-ordered splits of one history. Every choice is made on `folds`, which end where the tested span begins. */
export class Splits {
  readonly periods: Span[];
  readonly folds: Split[];
  private readonly observations: CandidatesAtOpening[];
  private readonly pulls: Map<number, PullRequest>;

  constructor(pulls: readonly PullRequest[], span: Span, context: RepositoryContext) {
    const studied = pulls.filter(
      (pull) => within({ from: span.from - YEAR, to: span.to }, pull) && pull.files.length > 0 && !isBot(pull.author),
    );
    const chosen = subsetSampler()(studied.toSorted(byOpening), MAX_OBSERVATIONS).sort(byOpening);
    this.pulls = new Map(chosen.map((pull) => [pull.number, pull]));
    this.observations = replayObservations(pulls, chosen, context);
    this.periods = equalParts(
      { from: span.from, to: Math.min(span.to, (chosen.at(-1)?.createdAt ?? 0) + 1) },
      TEST_PERIODS,
    );
    const warmUp = { from: chosen[0]?.createdAt ?? span.from, to: span.from };
    const folds = equalParts(warmUp, VALIDATION_FOLDS + 1).map((period) => this.split(YEAR, period, span.from));
    this.folds = folds.filter((fold) => fold !== undefined);
    if (this.folds.length === 0) {
      throw new InputError(
        "The study needs more reviewed pull requests before the span to train on: try a later --from.",
      );
    }
  }

  /** Trains on the `length` before a period and tests on the period. Undefined if either holds too little. */
  split(length: number, period: Span, outcomesBefore: Time = Infinity): Split | undefined {
    const training = this.dataset({ from: period.from - length, to: period.from }, period.from, MAX_OBSERVATIONS);
    const test = this.dataset(period, outcomesBefore, MAX_TEST_OBSERVATIONS);
    return canLearnFrom(training) && test.feedback.rows.length > 1 ? { training, test } : undefined;
  }

  /** The year before the span against its first period that holds enough to test on. */
  mainSplit(): Split & { period: Span } {
    for (const period of this.periods) {
      const split = this.split(YEAR, period);
      if (split) return { ...split, period };
    }
    throw new InputError("The study needs more reviewed pull requests between --from and --to: widen the span.");
  }

  private dataset(period: Span, moment: Time, limit: number): Dataset {
    const observations = this.observations.filter((observation) => within(period, observation));
    return datasetAsOf(subsetSampler()(observations, limit), (number) => this.pulls.get(number), moment);
  }
}

function within({ from, to }: Span, { createdAt }: { createdAt: Time }): boolean {
  return createdAt >= from && createdAt < to;
}

function equalParts({ from, to }: Span, count: number): Span[] {
  const edge = (part: number): Time => Math.round(from + ((to - from) * part) / count);
  return Array.from({ length: count }, (_, part) => ({ from: edge(part), to: edge(part + 1) }));
}
