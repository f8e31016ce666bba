import { DAY } from "../../history/time.js";
import type { Query } from "../ranker.js";
import type { Neighbour } from "./neighbours.js";
import type { PullCatalogue } from "./pull-catalogue.js";
import { sizeOf, TRAIT } from "./traits.js";

/**
 * Most inputs are weighted fractions. For example: of the past pull requests that changed these files, what fraction
 * did this person review? A weighting says how much each past pull request counts in such a fraction. Its name says
 * what makes a pull request similar, and then how quickly it fades:
 *
 * - `Days`, `Weeks` and `Months` halve its weight every 4, 32 and 256 days.
 * - `Last` and `LastFew` lower its weight for each similar, reviewed pull request that has come since.
 */
export const WEIGHTING = {
  anyDays: 0,
  anyWeeks: 1,
  anyMonths: 2,
  /** Pull requests by authors who open about as many as this author does. */
  peersWeeks: 3,
  /** The writers' changes of the last few days are often one stack. */
  writerDays: 4,
  writerWeeks: 5,
  writerMonths: 6,
  writerLast: 7,
  writerLastFew: 8,
  reviewedByWriterMonths: 9,
  titleWeeks: 10,
  titleMonths: 11,
  sameTitleWeeks: 12,
  filesMonths: 13,
  filesLastFew: 14,
  sameFilesMonths: 15,
  directoriesMonths: 16,
  pathWordsMonths: 17,
  /** `overall` combines every kind of similarity. `closest` squares that, so only the most similar count. */
  overall: 18,
  closest: 19,
  /** Recent pull requests of about this size, by authors who open about as many as this author does. */
  peersAndSize: 20,
} as const;

export type Weighting = keyof typeof WEIGHTING;
export const WEIGHTING_COUNT: number = Object.keys(WEIGHTING).length;

/** Weighs a query's neighbours. Pass them in the order of `gatherNeighbours`, since `Last` weights depend on it. */
export class Weigher {
  private readonly at: number;
  private readonly size: number;
  /** How many of the repository's latest pull requests each person opened, by their id. */
  private readonly opened: Uint16Array;
  private readonly openedByAuthor: number;
  private writerLast = 1;
  private writerLastFew = 1;
  private filesLastFew = 1;

  constructor(catalogue: PullCatalogue, { pull, at }: Query, neighbours: Neighbour[]) {
    this.at = at;
    this.size = sizeOf(pull);
    this.opened = new Uint16Array(catalogue.people.size);
    for (const { summary, likeness } of neighbours) if (likeness[TRAIT.any]! > 0) this.opened[summary.author.id]!++;
    this.openedByAuthor = 1 + (this.opened[catalogue.people.get(pull.author)?.id ?? -1] ?? 0);
  }

  /** Writes the neighbour's weight under each `WEIGHTING` into `weights`. */
  weigh({ summary, likeness, reviewedByWriter }: Neighbour, weights: Float64Array): void {
    const age = Math.max(0, this.at - summary.lastReviewerAt) / DAY;
    const months = Math.exp((-Math.LN2 * age) / 256);
    const weeks = square(square(square(months)));
    const days = square(square(square(weeks)));
    const any = likeness[TRAIT.any]!;
    const writer = likeness[TRAIT.writer]!;
    const title = likeness[TRAIT.title]!;
    const file = likeness[TRAIT.file]!;
    const directory = likeness[TRAIT.directory]!;
    const word = likeness[TRAIT.word]!;
    const reviewed = reviewedByWriter ? 1 : 0;
    const experience = Math.max(1, this.opened[summary.author.id]!) / this.openedByAuthor;
    const peer = Math.min(experience, 1 / experience);
    // Where a size is unknown, all sizes are alike.
    const size = Math.min(summary.size / this.size, this.size / summary.size) || 1;
    // Kinds of likeness multiply: the same author in the same files says far more than either does alone.
    const overall = Math.exp(Math.sqrt(file) + 1.7 * directory + 1.5 * word + 3 * title + 2 * writer + reviewed - 3);

    weights[WEIGHTING.anyDays] = any * days;
    weights[WEIGHTING.anyWeeks] = any * weeks;
    weights[WEIGHTING.anyMonths] = any * months;
    weights[WEIGHTING.peersWeeks] = any * square(peer) * weeks;
    weights[WEIGHTING.writerDays] = writer * days;
    weights[WEIGHTING.writerWeeks] = writer * weeks;
    weights[WEIGHTING.writerMonths] = writer * months;
    weights[WEIGHTING.writerLast] = writer * this.writerLast;
    weights[WEIGHTING.writerLastFew] = writer * this.writerLastFew;
    weights[WEIGHTING.reviewedByWriterMonths] = reviewed * months;
    weights[WEIGHTING.titleWeeks] = 2 * square(title) * weeks;
    weights[WEIGHTING.titleMonths] = 2 * square(title) * months;
    weights[WEIGHTING.sameTitleWeeks] = 4 * square(square(title)) * weeks;
    weights[WEIGHTING.filesMonths] = file * months;
    weights[WEIGHTING.filesLastFew] = file * this.filesLastFew;
    weights[WEIGHTING.sameFilesMonths] = square(square(file)) * months;
    weights[WEIGHTING.directoriesMonths] = square(directory) * months;
    weights[WEIGHTING.pathWordsMonths] = word * square(word) * months;
    weights[WEIGHTING.overall] = (overall * Math.sqrt(peer)) / (1 + age / 10);
    weights[WEIGHTING.closest] = (square(overall) * peer) / (10 + age);
    weights[WEIGHTING.peersAndSize] = (peer * Math.sqrt(size)) / (1 + age / 5);

    if (summary.reviewers > 0) {
      this.writerLast *= 1 - 0.7 * writer;
      this.writerLastFew *= 1 - 0.15 * writer;
      this.filesLastFew *= 1 - 0.4 * file;
    }
  }
}

function square(value: number): number {
  return value * value;
}
