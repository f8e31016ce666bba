import type { Time } from "../../history/time.js";
import type { Query } from "../ranker.js";
import { gatherNeighbours } from "./neighbours.js";
import type { PullCatalogue } from "./pull-catalogue.js";
import { type CataloguedPerson, NEVER, type Participation } from "./pull-summary.js";
import { WEIGHTING_COUNT, Weigher } from "./weightings.js";

/** What a person can have done on a neighbouring pull request. Each has a weighted sum of its own. */
export const ROLE = {
  reviewed: 0,
  /** Reviewed, divided by the number of reviewers: being the only one says more than being one of four. */
  carried: 1,
  /** Commented without reviewing. */
  commented: 2,
  wrote: 3,
  /** Opened it, and someone reviewed it. Nobody can review their own, so these do not lower their fraction. */
  own: 4,
  /** Was asked, and has not ignored it. */
  asked: 5,
  /** Was asked, has not ignored it, and has yet to review. */
  awaited: 6,
  /** The logarithm of their comment count, where they reviewed. */
  feedback: 7,
} as const;

/** The denominators: weighted sums over all the neighbouring pull requests of a kind. */
export const TOTAL = { all: 0, reviewed: 1, reviewers: 2, askedOrReviewed: 3 } as const;

const ROW_LENGTH = Object.keys(ROLE).length * WEIGHTING_COUNT;
const NEGLIGIBLE = 1e-3;

/**
 * Weighted sums over a query's neighbours, once for each weighting. `sum` gives a person's numerator, such as the
 * weight of those that they reviewed, and `total` gives the denominator.
 */
export class Tallies {
  /** Everyone who took part in a neighbour. Their position here is their `row`. */
  readonly people: CataloguedPerson[] = [];
  /** Some histories record no comments or no requests. Those are then unknown, which is not the same as none. */
  readonly hasComments: boolean = false;
  readonly hasRequests: boolean = false;
  private readonly totals = new Float64Array(Object.keys(TOTAL).length * WEIGHTING_COUNT);
  private readonly sums: Float64Array;
  /** For the neighbour being added: the `count` weightings under which it is not negligible, and its weights. */
  private readonly weightings = new Int32Array(WEIGHTING_COUNT);
  private readonly weights = new Float64Array(WEIGHTING_COUNT);
  private count = 0;

  constructor(catalogue: PullCatalogue, query: Query) {
    const neighbours = gatherNeighbours(catalogue, query.pull);
    const weigher = new Weigher(catalogue, query, neighbours);
    const rows = new Int32Array(catalogue.people.size).fill(-1);
    for (const { summary } of neighbours) {
      for (const { person } of summary.participations) {
        if (rows[person.id]! < 0) rows[person.id] = this.people.push(person) - 1;
      }
    }
    this.sums = new Float64Array(this.people.length * ROW_LENGTH);

    for (const neighbour of neighbours) {
      const { summary } = neighbour;
      weigher.weigh(neighbour, this.weights);
      this.dropNegligibleWeights();
      this.hasComments ||= summary.hasComments;
      this.hasRequests ||= summary.asked > 0;
      this.add(this.totals, 0, TOTAL.all, 1);
      if (summary.reviewers > 0) this.add(this.totals, 0, TOTAL.reviewed, 1);
      if (summary.reviewers > 0) this.add(this.totals, 0, TOTAL.reviewers, summary.reviewers);
      if (summary.reviewers + summary.asked > 0) this.add(this.totals, 0, TOTAL.askedOrReviewed, 1);
      for (const participation of summary.participations) {
        this.addRoles(rows[participation.person.id]!, participation, query.at);
      }
    }
  }

  sum(row: number, role: number, weighting: number): number {
    return this.sums[row * ROW_LENGTH + role * WEIGHTING_COUNT + weighting]!;
  }

  total(kind: number, weighting: number): number {
    return this.totals[kind * WEIGHTING_COUNT + weighting]!;
  }

  /** Returns the mean number of reviewers. It is smoothed as if two more pull requests had three reviewers in all. */
  reviewersPerPull(weighting: number): number {
    return (this.total(TOTAL.reviewers, weighting) + 3) / (this.total(TOTAL.reviewed, weighting) + 2);
  }

  private dropNegligibleWeights(): void {
    const { weights } = this;
    let count = 0;
    for (let weighting = 0; weighting < WEIGHTING_COUNT; weighting++) {
      if (weights[weighting]! < NEGLIGIBLE) continue;
      this.weightings[count] = weighting;
      weights[count++] = weights[weighting]!;
    }
    this.count = count;
  }

  private addRoles(row: number, participation: Participation, at: Time): void {
    const { sums } = this;
    const { summary, reviewed, comments } = participation;
    if (reviewed) {
      this.add(sums, row, ROLE.reviewed, 1);
      this.add(sums, row, ROLE.carried, 1 / summary.reviewers);
      if (comments > 0) this.add(sums, row, ROLE.feedback, Math.log(1 + comments));
    } else if (comments > 0) this.add(sums, row, ROLE.commented, 1);
    if (participation.wrote) this.add(sums, row, ROLE.wrote, 1);
    if (participation.person === summary.author && summary.reviewers > 0) this.add(sums, row, ROLE.own, 1);
    if (participation.askedAt === NEVER || participation.ignoredRequestBy(at)) return;
    const part = 1 / Math.sqrt(summary.asked);
    const isAwaited = !reviewed && participation.askedUntil === Infinity;
    if (isAwaited) this.add(sums, row, ROLE.awaited, part);
    if (isAwaited || participation.answered) this.add(sums, row, ROLE.asked, part);
  }

  private add(target: Float64Array, row: number, kind: number, amount: number): void {
    const { weightings, weights, count } = this;
    const start = row * ROW_LENGTH + kind * WEIGHTING_COUNT;
    for (let position = 0; position < count; position++) {
      target[start + weightings[position]!]! += amount * weights[position]!;
    }
  }
}
