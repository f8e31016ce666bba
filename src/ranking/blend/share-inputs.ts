import type { InputGroup, InputSet } from "./input-set.js";
import { ROLE, type Tallies, TOTAL } from "./tallies.js";
import { WEIGHTING, type Weighting } from "./weightings.js";

/**
 * Added to each denominator, so that a fraction shrinks towards 0 when it rests on few or barely similar pull requests.
 */
const SHRINKAGE = 0.25;

type Measure = (tallies: Tallies, row: number, weighting: number) => number;

function share(part: number, whole: number): number {
  return Math.sqrt(part / (Math.max(part, whole) + SHRINKAGE));
}

function shareOfReviewed(role: number): Measure {
  return (tallies, row, weighting) =>
    share(
      tallies.sum(row, role, weighting),
      tallies.total(TOTAL.reviewed, weighting) - tallies.sum(row, ROLE.own, weighting),
    );
}

function shareOf(role: number, total: number, knownIf?: "hasComments" | "hasRequests"): Measure {
  return (tallies, row, weighting) =>
    knownIf && !tallies[knownIf] ? NaN : share(tallies.sum(row, role, weighting), tallies.total(total, weighting));
}

const MEASURES = {
  reviewed: shareOfReviewed(ROLE.reviewed),
  carried: shareOfReviewed(ROLE.carried),
  wrote: shareOf(ROLE.wrote, TOTAL.all),
  commented: shareOf(ROLE.commented, TOTAL.all, "hasComments"),
  asked: shareOf(ROLE.asked, TOTAL.askedOrReviewed, "hasRequests"),
  awaited: shareOf(ROLE.awaited, TOTAL.askedOrReviewed, "hasRequests"),
  feedback: (tallies, row, weighting) =>
    tallies.hasComments
      ? tallies.sum(row, ROLE.feedback, weighting) / (tallies.sum(row, ROLE.reviewed, weighting) + 1) / 2
      : NaN,
  // This is the same for every candidate. It tells the network how far to trust the fractions.
  evidence: (tallies, _row, weighting) => Math.log1p(tallies.total(TOTAL.reviewed, weighting)) / 4,
} satisfies Record<string, Measure>;

const SHARES: [InputGroup, Weighting, ...(keyof typeof MEASURES)[]][] = [
  ["activity", "anyDays", "reviewed", "wrote", "commented"],
  ["activity", "anyWeeks", "reviewed", "evidence"],
  ["activity", "anyMonths", "reviewed", "wrote", "commented", "feedback"],
  ["author", "peersWeeks", "reviewed", "commented"],
  ["author", "writerDays", "reviewed", "evidence"],
  ["author", "writerWeeks", "commented"],
  ["author", "writerMonths", "reviewed", "evidence"],
  ["author", "writerLastFew", "reviewed"],
  ["author", "reviewedByWriterMonths", "reviewed", "wrote", "evidence"],
  ["context", "peersAndSize", "reviewed", "commented"],
  ["requests", "anyWeeks", "asked"],
  ["requests", "writerDays", "awaited"],
  ["requests", "writerWeeks", "asked"],
  ["requests", "writerLast", "asked"],
  ["requests", "closest", "asked", "awaited"],
  ["titles", "titleWeeks", "reviewed"],
  ["titles", "titleMonths", "reviewed", "wrote"],
  ["titles", "sameTitleWeeks", "wrote"],
  ["paths", "filesMonths", "reviewed", "wrote", "commented", "evidence"],
  ["paths", "filesLastFew", "reviewed"],
  ["paths", "sameFilesMonths", "reviewed", "wrote", "commented"],
  ["paths", "directoriesMonths", "reviewed", "wrote"],
  ["paths", "pathWordsMonths", "reviewed", "wrote"],
  ["paths", "overall", "carried", "commented", "feedback"],
];

const COLUMNS = SHARES.flatMap(([group, weighting, ...measures]) =>
  measures.map((measure) => ({
    group,
    name: `${measure}: ${weighting}`,
    weighting: WEIGHTING[weighting],
    measure: MEASURES[measure],
  })),
);

/**
 * Weighted fractions, such as "reviewed: filesMonths": of the past pull requests that changed these files, the fraction
 * that this person reviewed. Stored weights name these inputs, so the names cannot change.
 */
export const SHARE_INPUTS: InputSet = {
  inputs: COLUMNS,
  measure: ({ tallies, rows }) =>
    COLUMNS.map(({ measure, weighting }) => rows.map((row) => measure(tallies, row, weighting))),
};
