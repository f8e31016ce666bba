import { changeTimes, pullAsOf } from "../../history/as-of.js";
import { linesChanged } from "../../history/lines-changed.js";
import { isBot, peopleIn } from "../../history/people.js";
import { DAY, type Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { subsetSampler } from "../../training/sampling.js";
import type { CandidatesAtOpening } from "./observations.js";

const MAX_LINES = 5000;
const MAX_REVIEW_LENGTH = 30 * DAY;
/** An open pull request younger than this may yet gain reviewers. */
const SETTLING_TIME = 7 * DAY;

export type Target = "participation" | "feedback";

export interface Examples {
  rows: number[][];
  /** Participation: 1 or 0. Feedback: log(1 + comments). */
  targets: number[];
  /** Real reviewers who were not candidates, and so have no row. */
  missed: number;
}

export type Dataset = Record<Target, Examples>;

/** The paper's filters: no bots' changes, none above 5,000 lines, and no review that went on for over 30 days. */
function passesFilters(pull: PullRequest): boolean {
  if (pull.files.length === 0 || pull.reviews.length === 0 || isBot(pull.author)) return false;
  const end = pull.closedAt ?? changeTimes(pull).at(-1)!;
  return !(linesChanged(pull) > MAX_LINES) && end - pull.createdAt <= MAX_REVIEW_LENGTH;
}

/** The examples that observations give, from what had happened before `moment`. */
export function datasetAsOf(
  observations: readonly CandidatesAtOpening[],
  pullOf: (number: number) => PullRequest | undefined,
  moment: Time,
): Dataset {
  const participation: Examples = { rows: [], targets: [], missed: 0 };
  const feedback: Examples = { rows: [], targets: [], missed: 0 };
  for (const observation of observations) {
    const latest = pullOf(observation.number);
    const pull = latest && pullAsOf(latest, moment);
    if (!pull || !passesFilters(pull)) continue;
    if (pull.closedAt === undefined && moment - pull.createdAt < SETTLING_TIME) continue;
    const reviewers = peopleIn(pull.reviews);
    const comments = [...pull.comments, ...pull.reviewComments];
    observation.logins.forEach((login, position) => {
      const row = observation.rows[position]!;
      const reviewed = reviewers.delete(login);
      participation.rows.push(row);
      participation.targets.push(Number(reviewed));
      if (!reviewed) return;
      feedback.rows.push(row);
      feedback.targets.push(Math.log1p(comments.filter(({ by }) => by === login).length));
    });
    participation.missed += reviewers.size;
  }
  return { participation, feedback };
}

/** Keeps every reviewer, and `rate` of those who did not review. */
export function undersample(examples: Examples, rate: number): Examples {
  if (rate === 1) return examples;
  const positions = [...examples.targets.keys()];
  const positives = positions.filter((position) => examples.targets[position] === 1);
  const negatives = positions.filter((position) => examples.targets[position] === 0);
  return examplesAt(examples, [...positives, ...subsetSampler()(negatives, Math.ceil(rate * negatives.length))]);
}

export function atMost(
  examples: Examples,
  size: number,
  sample: ReturnType<typeof subsetSampler> = subsetSampler(),
): Examples {
  return examplesAt(examples, sample([...examples.targets.keys()], size));
}

export function withColumns(examples: Examples, columns: readonly number[]): Examples {
  return { ...examples, rows: examples.rows.map((row) => columns.map((column) => row[column]!)) };
}

function examplesAt({ rows, targets, missed }: Examples, positions: number[]): Examples {
  return {
    rows: positions.map((position) => rows[position]!),
    targets: positions.map((position) => targets[position]!),
    missed,
  };
}
