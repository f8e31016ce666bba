import { DJANGO_VERTICES, denseSolveTime } from "../support/closed-form.js";
import { duration, type Figure, megabytes, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { runCommand } from "../support/processes.js";

const TIMES_FASTER = 600;
const MOST_BYTES = 500e6;

/** Each also replays some time before its span, to tune on, and that is charged to the pull requests that are scored. */
const RUNS = [
  { history: "electron", label: "30 months", span: ["--from", "2019-06-01", "--to", "2021-12-01"] },
  { history: "electron", label: "the default span", span: [] },
  { history: "django", label: "the default span", span: [] },
] as const;

export async function* backtest(fixtures: Fixtures): AsyncGenerator<Figure> {
  const denseTime = denseSolveTime();
  for (const { history, label, span } of RUNS) {
    const { time, peakBytes, output } = await runCommand("backtest", fixtures.file(history), "--json", ...span);
    const scored: number = JSON.parse(output).rankers[0].pulls;
    const gain = denseTime / (time / scored);
    yield {
      what: `Default backtest of ${history} over ${label}, tuning included, whole process`,
      measured:
        `${duration(time)} and ${megabytes(peakBytes)}; ${duration(time / scored)} for each of ${rounded(scored)} ` +
        `scored pull requests, ${rounded(gain)} times faster`,
      baseline: `${duration(denseTime)} for one dense solve of ${rounded(DJANGO_VERTICES)} vertices`,
      // With a few hundred to score, starting up and tuning beforehand are most of the time.
      ...(history === "electron" && {
        target: { text: "600 times faster, 500 MB", met: gain >= TIMES_FASTER && peakBytes <= MOST_BYTES },
      }),
    };
  }
}
