import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Sql } from "../store/database/database.js";
import { countJobs } from "../store/queue/jobs.js";
import { findTrouble } from "../store/trouble.js";

export interface AppMetrics {
  registry: Registry;
  deliveries: Counter<"outcome">;
  jobs: Histogram<"job" | "outcome">;
  decisions: Counter<"mode">;
}

export function createMetrics(sql: Sql): AppMetrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => Promise<number> | number): void => {
    new Gauge({
      name: `reviewgraph_${name}`,
      help,
      registers,
      async collect() {
        this.set(await Promise.resolve(read()).catch(() => Number.NaN));
      },
    });
  };
  const queueCounts = sharedByScrape(() => countJobs(sql));
  const trouble = sharedByScrape(() => findTrouble(sql));
  gauge("queue_due_jobs", "Jobs running or due to run.", async () => (await queueCounts()).due);
  gauge("queue_failed_jobs", "Jobs that ran out of attempts.", async () => (await queueCounts()).failed);
  gauge("queue_oldest_due_seconds", "Age of the oldest due job.", async () => (await queueCounts()).oldestDueSeconds);
  gauge("stuck_repositories", "Repositories that wait for a job that keeps failing.", async () => {
    const { stuck } = await trouble();
    return new Set(stuck.flatMap(({ repositories }) => repositories.map(({ id }) => id))).size;
  });
  gauge("exhausted_quotas", "Installations out of hourly quota.", async () => (await trouble()).exhausted.length);
  gauge("clock_skew_seconds", "This clock's lead on the database's.", async () => (await trouble()).clockSkew / 1000);
  gauge("resident_memory_bytes", "Memory that this process holds.", () => process.memoryUsage.rss());
  return {
    registry,
    deliveries: new Counter({
      name: "reviewgraph_deliveries_total",
      help: "Webhook deliveries.",
      labelNames: ["outcome"],
      registers,
    }),
    jobs: new Histogram({
      name: "reviewgraph_job_seconds",
      help: "Time taken by jobs.",
      labelNames: ["job", "outcome"],
      buckets: [0.01, 0.05, 0.25, 1, 5, 30, 120],
      registers,
    }),
    decisions: new Counter({
      name: "reviewgraph_decisions_total",
      help: "Decisions carried out.",
      labelNames: ["mode"],
      registers,
    }),
  };
}

/** Makes calls that overlap share one `read`. A scrape collects every gauge at once, and several use the same query. */
function sharedByScrape<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let reading: Promise<Value> | undefined;
  return () => {
    reading ??= read().finally(() => {
      reading = undefined;
    });
    return reading;
  };
}
