import type { Time } from "../../history/time.js";
import type { Query } from "../ranker.js";
import { NEVER, type Participation, type Person } from "./entry.js";
import { gatherNeighbours } from "./neighbours.js";
import type { PullCatalogue } from "./pull-catalogue.js";
import { WEIGHTING_COUNT, Weigher } from "./weightings.js";

/** What is summed for each person. */
export const ROLE = {
  reviewed: 0,
  /** Their part of each pull request's reviewers: being the only one says more than being one of four. */
  carried: 1,
  /** Commented without reviewing. */
  commented: 2,
  wrote: 3,
  /** Opened it, and someone reviewed. Nobody can review their own, so these are no missed chances. */
  own: 4,
  /** Was asked, and has not ignored it. */
  asked: 5,
  /** Was asked, has not ignored it, and has yet to review. */
  awaited: 6,
  /** The logarithm of their comment count, where they reviewed. */
  feedback: 7,
} as const;

/** What is summed over pull requests. */
export const TOTAL = { all: 0, reviewed: 1, reviewers: 2, askedOrReviewed: 3 } as const;

const ROW_LENGTH = Object.keys(ROLE).length * WEIGHTING_COUNT;
const NEGLIGIBLE = 1e-3;

/** Under each weighting, the summed weight of a query's neighbours, and of those in which each person had each role. */
export class Tallies {
  /** Everyone who had a part in a neighbour. A position here is their row. */
  readonly people: Person[] = [];
  /** Some histories record no comments or no requests. Those are then unknown, which is not the same as none. */
  readonly hasComments: boolean = false;
  readonly hasRequests: boolean = false;
  private readonly totals = new Float64Array(Object.keys(TOTAL).length * WEIGHTING_COUNT);
  private readonly sums: Float64Array;
  /** The weightings under which the neighbour in hand is not negligible, and its weights there. */
  private readonly weightings = new Int32Array(WEIGHTING_COUNT);
  private readonly weights = new Float64Array(WEIGHTING_COUNT);
  private count = 0;

  constructor(catalogue: PullCatalogue, query: Query) {
    const neighbours = gatherNeighbours(catalogue, query.pull);
    const weigher = new Weigher(catalogue, query, neighbours);
    const rows = new Int32Array(catalogue.people.size).fill(-1);
    for (const { entry } of neighbours) {
      for (const { person } of entry.participations) {
        if (rows[person.id]! < 0) rows[person.id] = this.people.push(person) - 1;
      }
    }
    this.sums = new Float64Array(this.people.length * ROW_LENGTH);

    for (const neighbour of neighbours) {
      const { entry } = neighbour;
      weigher.weigh(neighbour, this.weights);
      this.dropNegligibleWeights();
      this.hasComments ||= entry.hasComments;
      this.hasRequests ||= entry.asked > 0;
      this.add(this.totals, 0, TOTAL.all, 1);
      if (entry.reviewers > 0) this.add(this.totals, 0, TOTAL.reviewed, 1);
      if (entry.reviewers > 0) this.add(this.totals, 0, TOTAL.reviewers, entry.reviewers);
      if (entry.reviewers + entry.asked > 0) this.add(this.totals, 0, TOTAL.askedOrReviewed, 1);
      for (const participation of entry.participations) {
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

  /** Two imagined pull requests, with three reviewers between them, steady a short history. */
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
    const { entry, reviewed, comments } = participation;
    if (reviewed) {
      this.add(sums, row, ROLE.reviewed, 1);
      this.add(sums, row, ROLE.carried, 1 / entry.reviewers);
      if (comments > 0) this.add(sums, row, ROLE.feedback, Math.log(1 + comments));
    } else if (comments > 0) this.add(sums, row, ROLE.commented, 1);
    if (participation.wrote) this.add(sums, row, ROLE.wrote, 1);
    if (participation.person === entry.author && entry.reviewers > 0) this.add(sums, row, ROLE.own, 1);
    if (participation.askedAt === NEVER || participation.ignoredRequestBy(at)) return;
    const part = 1 / Math.sqrt(entry.asked);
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
