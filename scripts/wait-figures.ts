// How often the dashboard's before and after would claim a change that no bot made: each history is treated as if the
// app had been installed at the start of each month, and is looked at one month later. Takes history files.

import { mean, median } from "simple-statistics";
import { compareWaits, type PullOutcome, summariseOutcomes } from "../src/backtest/outcomes.js";
import { readHistoryFile } from "../src/history/history-file.js";
import { DAY, type Time, YEAR } from "../src/history/time.js";
import type { PullRequest } from "../src/history/types.js";

const MONTH = 30 * DAY;
const PULLS_EACH = 1_000;
const FEWEST_REVIEWED = { before: 20, after: 5 };

function outcomesOf(pulls: readonly PullRequest[], from: Time, to: Time, now: Time): PullOutcome[] {
  const opened = pulls.filter(({ createdAt }) => createdAt >= from && createdAt < to);
  return opened.slice(-PULLS_EACH).map(({ createdAt, closedAt = Infinity, reviews }) => {
    const firstReview = Math.min(...reviews.map(({ at }) => at));
    const reviewed = firstReview <= now;
    const waited = (reviewed ? firstReview : Math.min(closedAt, now)) - createdAt;
    return { waited, reviewed, stillWaiting: !reviewed && closedAt > now, followed: null };
  });
}

const reviewedWaits = (outcomes: PullOutcome[]): number[] =>
  outcomes.flatMap(({ reviewed, waited }) => (reviewed ? waited : []));

const verdicts = { shorter: 0, longer: 0, unclear: 0 };
const ratios: { shown: number; reviewedOnly: number }[] = [];
for (const file of process.argv.slice(2)) {
  const pulls = await readHistoryFile(file);
  for (let at = pulls[0]!.createdAt + YEAR; at + MONTH < pulls.at(-1)!.createdAt; at += MONTH) {
    const now = at + MONTH;
    const [before, after] = [outcomesOf(pulls, at - YEAR, at, now), outcomesOf(pulls, at, now, now)];
    const [then, since] = [summariseOutcomes(before), summariseOutcomes(after)];
    if (then.reviewed < FEWEST_REVIEWED.before || since.reviewed < FEWEST_REVIEWED.after) continue;
    verdicts[compareWaits(then, since)]++;
    const shown = since.medianWait.value / then.medianWait.value;
    const reviewedOnly = median(reviewedWaits(after)) / median(reviewedWaits(before));
    if (Number.isFinite(Math.log(shown * reviewedOnly))) ratios.push({ shown, reviewedOnly });
  }
}
console.log("Verdicts:", verdicts);
for (const key of ["shown", "reviewedOnly"] as const) {
  const typical = Math.exp(mean(ratios.map((ratio) => Math.log(ratio[key]))));
  console.log(`Median after over median before, ${key}: ${typical.toFixed(2)}`);
}
