import { max, median, quantile } from "simple-statistics";
import { duration, type Figure, within } from "../support/figures.js";
import { type Fixtures, LABELS } from "../support/fixtures.js";
import { lastOpenings } from "../support/histories.js";
import { decider } from "../support/offline-decision.js";
import { timeOf } from "../support/timing.js";

const WARM_UP = 100;
const DECISIONS = 500;
const HUGE_FILES = 3_000;
const HUGE_PULLS = 5;

export async function* decisions(fixtures: Fixtures): AsyncGenerator<Figure> {
  for (const [name, limit] of [
    ["large", 50],
    ["electron", 5],
  ] as const) {
    const pulls = await fixtures.history(name);
    const { index, openings } = lastOpenings(pulls, WARM_UP + DECISIONS);
    const [byDefault, byActivity] = [decider(index), decider(index, "most-active")];
    const turns = openings
      .map(({ pull, at, catchUp }) => ({
        ours: timeOf(() => {
          catchUp();
          byDefault(pull, at);
        }),
        simplest: timeOf(() => byActivity(pull, at)),
      }))
      .slice(WARM_UP);
    const times = turns.map(({ ours }) => ours);
    yield {
      what: `A whole default decision, warm, p95, ${LABELS[name]}`,
      measured: duration(quantile(times, 0.95)),
      baseline: `${duration(
        quantile(
          turns.map(({ simplest }) => simplest),
          0.95,
        ),
      )} with the most-active ranker`,
      target: within(limit, quantile(times, 0.95)),
    };

    // The most recently changed paths have the longest records to read.
    const files = [...new Set(pulls.toReversed().flatMap((pull) => pull.files))].slice(0, HUGE_FILES);
    const last = openings.at(-1)!;
    const hugeTimes = Array.from({ length: HUGE_PULLS }, (_, turn) => {
      const pull = { ...last.pull, number: 1e6 + turn, createdAt: last.at + turn, files: [...files] };
      return timeOf(() => {
        index.upsert(pull);
        byDefault(pull, pull.createdAt + 1);
      });
    });
    yield {
      what: `Indexing and deciding a ${files.length}-file pull request, slowest of ${HUGE_PULLS}, ${LABELS[name]}`,
      measured: duration(max(hugeTimes)),
      baseline: `${duration(median(times))} for the median pull request`,
      target: within(250, max(hugeTimes)),
    };
  }
}
