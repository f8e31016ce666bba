import { InputError } from "../history/input-error.js";
import { monthStart } from "../history/months.js";
import { formatTime } from "../history/parse-time.js";
import { DAY, type Span, type Time } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import { isScored } from "./truth.js";

const USUAL_MONTHS = 12;
/** For a quiet repository, the span reaches further back than a year, until it holds this many pull requests. */
const WANTED_PULLS = 200;
const FEWEST_PULLS = 10;
/** The span never starts in the first third of a history, which the rankers need to learn from. */
const LEARNING_SHARE = 1 / 3;

/** Returns the span to score, filling in the dates that the user left out. `pulls` are uncleaned, oldest first. */
export function chooseSpan(pulls: readonly PullRequest[], given: Partial<Span>): Span {
  if (given.from !== undefined && given.to !== undefined && given.from >= given.to) {
    throw new InputError("--from must be earlier than --to, which is exclusive.");
  }
  const openings = pulls.filter(isScored).map(({ createdAt }) => createdAt);
  const inSpan = openings.filter((time) => time >= (given.from ?? -Infinity) && time < (given.to ?? Infinity));
  if (inSpan.length === 0 && openings.length > 0) {
    throw new InputError(
      "No reviewed pull request was opened between those dates. " +
        `Choose --from and --to within ${formatTime(openings[0]!)} to ${formatTime(openings.at(-1)!)}.`,
    );
  }
  if (inSpan.length < (given.from === undefined ? FEWEST_PULLS : 1)) {
    throw new InputError(
      `Too little history to backtest: ${inSpan.length} pull requests have both files and a review, and ${FEWEST_PULLS} ` +
        "are needed. Use a longer history (from GitHub, an earlier --from reads one), " +
        "or install the app with `mode: shadow` and see what it would have done.",
    );
  }
  return { from: given.from ?? usualStart(inSpan), to: given.to ?? (Math.floor(inSpan.at(-1)! / DAY) + 1) * DAY };
}

function usualStart(openings: readonly Time[]): Time {
  const earliest = openings[Math.floor(openings.length * LEARNING_SHARE)]!;
  const enough = monthStart(openings.at(-WANTED_PULLS) ?? earliest);
  return Math.max(earliest, Math.min(enough, monthStart(openings.at(-1)!, 1 - USUAL_MONTHS)));
}
