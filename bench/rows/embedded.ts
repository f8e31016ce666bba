import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quantile } from "simple-statistics";
import { visitDatabase } from "#built/store/database/open.js";
import { untilSettled } from "../../demo/rig.js";
import { startStandIn } from "../../stand-in/index.js";
import { duration, type Figure, megabytes, rounded, within } from "../support/figures.js";
import { type Fixtures, LABELS, Missing } from "../support/fixtures.js";
import { mostlyClosed } from "../support/histories.js";
import { startLoad } from "../support/load.js";
import { nextMessage, startChild } from "../support/processes.js";
import { type Site, WEBHOOK_PATH } from "../support/site.js";
import { repeat, waitFor } from "../support/timing.js";
import { aimedAt, openExample, recordDiscussion } from "../support/traffic.js";

const WARM_UP = 5;
const PULLS = 20;
const FLOOD = { pace: { connections: 32 }, most: { count: 2_000, time: 5_000 } };
const MOST_MEMORY = 600e6;
const SAMPLE_EVERY = 10;

/** The default database, beside a PostgreSQL server doing the same work. */
export async function* embedded(fixtures: Fixtures): AsyncGenerator<Figure> {
  if (!existsSync(`/proc/self/task/${process.pid}/children`))
    throw new Missing("memory is read from /proc, which only Linux has.");
  const dataDir = await mkdtemp(join(tmpdir(), "reviewgraph-"));
  const github = await startStandIn({ hourlyLimit: 1_000_000 });
  const env = { ...github.env, DATA_DIR: dataDir, HOST: "127.0.0.1", PORT: "0", LOG_LEVEL: "error" };
  try {
    const first = await start(env);
    await first.stop();
    const app = await start(env);
    const database = await visitDatabase({ dataDir }, () => {});
    github.webhooks.setTargets(app.url + WEBHOOK_PATH);
    github.createOrganization("embedded");
    github.install("embedded");
    const site = { organisation: "embedded", github, settled: () => untilSettled(github, database.sql) } as Site;
    const ours = await exercise(fixtures, site, app.url).finally(() => database.close().then(app.stop));
    yield {
      what: "The first start on the embedded database, with the process that creates it",
      measured: `${megabytes(first.peakBytes)} at most, in ${duration(first.time)}`,
      baseline: `${megabytes(app.peakBytes)} and ${duration(app.time)} for a later start`,
      target: { text: megabytes(MOST_MEMORY), met: first.peakBytes < MOST_MEMORY },
    };

    const serverSite = await fixtures.site("beside-embedded");
    const onServer = await serverSite.startApp();
    const theirs = await exercise(fixtures, serverSite, onServer.url).finally(onServer.stop);
    const compare = (what: string, field: keyof Timings, format: (value: number) => string): Figure => ({
      what: `${what}, embedded`,
      measured: format(ours[field]),
      baseline: `${format(theirs[field])} on a PostgreSQL server`,
    });
    yield compare(`Backfilling and tuning on ${LABELS.small}`, "backfill", duration);
    yield { ...compare("Webhook to review request, p95", "request", duration), target: within(300, ours.request) };
    yield compare("Deliveries stored and answered per second", "rate", rounded);
  } finally {
    await github.close();
    await rm(dataDir, { recursive: true });
  }
}

type Timings = Record<"backfill" | "request" | "rate", number>;

async function exercise(fixtures: Fixtures, site: Site, url: string): Promise<Timings> {
  const pulls = mostlyClosed(await fixtures.history("small"));
  const reviewers = [...new Set(pulls.flatMap(({ reviews }) => reviews.map(({ by }) => by)))];
  const repository = site.github.createRepository(`${site.organisation}/small`, { collaborators: reviewers });
  site.github.importHistory(repository, pulls);
  const backfill = await waitFor(site.settled);
  const examples = pulls.slice(-PULLS).map(({ author, files }) => ({ author, files }));
  const seeded = { site, repository, reviewers, examples };
  const opened = (await repeat(WARM_UP + PULLS, (turn) => openExample(seeded, turn))).slice(WARM_UP);
  const webhooks = await recordDiscussion(
    seeded,
    opened.map(({ pull }) => pull),
  );
  const { latencies, failures, time } = await (await startLoad({ ...aimedAt(url, site), webhooks, ...FLOOD })).result;
  const times = opened.map((each) => each.time);
  return { backfill, request: quantile(times, 0.95), rate: (1000 * (latencies.length - failures)) / time };
}

async function start(env: Record<string, string>) {
  const began = performance.now();
  const child = startChild("app-process.ts", env);
  let peakBytes = 0;
  const sample = (): void => {
    peakBytes = Math.max(peakBytes, residentBytes(child.pid!));
  };
  const sampling = setInterval(sample, SAMPLE_EVERY);
  const url = await nextMessage<string>(child).finally(() => clearInterval(sampling));
  const stop = (): Promise<unknown> => {
    child.disconnect();
    return once(child, "exit");
  };
  return { url, peakBytes, time: performance.now() - began, stop };
}

/** Of a process and its children, any of which may have just ended. */
function residentBytes(pid: number): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children.reduce((total, child) => total + residentBytes(Number(child)), own);
  } catch {
    return 0;
  }
}
