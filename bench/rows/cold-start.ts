import { max, median } from "simple-statistics";
import { Graphs } from "#built/bot/caches/graphs.js";
import { pullAsOf } from "#built/history/as-of.js";
import { duration, type Figure, megabytes, rounded, within } from "../support/figures.js";
import { type Fixtures, LABELS, type RepositoryName } from "../support/fixtures.js";
import { startLoad } from "../support/load.js";
import { decider } from "../support/offline-decision.js";
import { repeat, waitFor } from "../support/timing.js";
import { aimedAt, openExample } from "../support/traffic.js";

const LOADS = 3;
const PING = { event: "ping", body: "{}" };

export async function* coldStart(fixtures: Fixtures): AsyncGenerator<Figure> {
  yield await firstPull(fixtures, "large");
  yield await firstPull(fixtures, "electron");

  const { site, repository } = await fixtures.repository("electron");
  let held = 0;
  const loads = await repeat(LOADS, () =>
    waitFor(async () => {
      const { index } = await new Graphs(site.database.sql, Date.now).current(repository.id);
      const last = index.pulls.at(-1)!;
      decider(index)(pullAsOf(last, last.createdAt), Date.now());
      held = index.pulls.length;
    }),
  );
  yield {
    what: `Loading electron from PostgreSQL and deciding once (the ${rounded(held)} pull requests of two years)`,
    measured: duration(median(loads)),
    baseline: `${duration(await waitFor(() => fixtures.history("electron")))} to read its whole history file`,
    target: within(1_000, median(loads)),
  };
}

/** Pings go on meanwhile, and show for how long the app answers nothing. */
async function firstPull(fixtures: Fixtures, name: RepositoryName): Promise<Figure> {
  const seeded = await fixtures.repository(name);
  const app = await seeded.site.launchApp();
  const pings = await startLoad({
    ...aimedAt(app.url, seeded.site),
    webhooks: [PING],
    pace: { perSecond: 50 },
    most: { count: 5_000, time: 100_000 },
  });
  const first = await openExample(seeded, 0);
  const { latencies } = await pings.stop();
  const second = await openExample(seeded, 1);
  const peakBytes = await app.stop();
  return {
    what: `A review request for a pull request opened just as the app starts, ${LABELS[name]}`,
    measured: `${duration(first.time)}; the slowest delivery meanwhile ${duration(max(latencies))}; ${megabytes(peakBytes)}`,
    baseline: `${duration(second.time)} for the second`,
    target: within(3_000, first.time),
  };
}
