/** This folder is the app's HTTP server. This file starts one process: its services, the server and the job workers. */

import type { Hono } from "hono";
import type { Logger } from "pino";
import { CodeownersCache } from "../../engine/codeowners-cache.js";
import { GitHubApp } from "../../github/client/github-app.js";
import { InputError } from "../../history/input-error.js";
import { MINUTE, type Time } from "../../history/time.js";
import { openDatabase } from "../../store/database/open.js";
import { DatabaseSetupError } from "../../store/database/setup-error.js";
import { JobQueue } from "../../store/queue/job-queue.js";
import reviewgraph from "../app.js";
import { Directories } from "../caches/directories.js";
import { FreshCache } from "../caches/fresh-cache.js";
import { Graphs } from "../caches/graphs.js";
import { OwnerAudits } from "../caches/owner-audits.js";
import { ReviewsElsewhere } from "../caches/reviews-elsewhere.js";
import { TeamTimesCache } from "../caches/team-times.js";
import { job } from "../job-catalogue.js";
import { createLanes } from "../jobs/lanes.js";
import { createLogger } from "../logger.js";
import { createMetrics } from "../metrics.js";
import { DEFAULT_PACING, type Pacing } from "../pacing.js";
import type { Services } from "../services.js";
import type { AppSettings } from "../settings.js";
import { listen } from "./listen.js";
import { createRoutes } from "./routes.js";

export interface AppOptions {
  clock?: () => Time;
  pacing?: Partial<Pacing>;
  log?: Logger;
  /** Further pages to serve. */
  pages?: (services: Services) => Hono | undefined;
  /** Runs once the database is ready, which can take a while. */
  beforeListening?: () => Promise<void>;
}

export interface RunningApp {
  url: string;
  services: Services;
  /** Stops taking deliveries, lets running jobs finish, and closes the database. */
  stop(): Promise<void>;
}

export async function startApp(settings: AppSettings, options: AppOptions = {}): Promise<RunningApp> {
  const services = await createServices(settings, options);
  const { database, queue, pacing, log } = services;
  const routes = createRoutes(services, reviewgraph, options.pages?.(services));
  await options.beforeListening?.();
  const server = await listen(routes, settings).catch(async (error) => {
    await database.close();
    throw error;
  });
  queue.start(createLanes(services), pacing.workerTimeout);

  const queueUpkeep = (afterDowntime: boolean): Promise<void> =>
    queue.add(job("upkeep", { afterDowntime })).catch((error) => log.warn({ err: error }, "Upkeep was not queued"));
  await queueUpkeep(true);
  const timer = setInterval(() => queueUpkeep(false), pacing.upkeepEvery);
  return {
    url: server.url,
    services,
    async stop() {
      clearInterval(timer);
      await server.close();
      await queue.stop();
      await database.close();
    },
  };
}

async function createServices(settings: AppSettings, options: AppOptions): Promise<Services> {
  if (!settings.credentials) throw new InputError("APP_ID is not set. Run `reviewgraph serve` to register the app.");
  const log = options.log ?? createLogger(settings.logLevel);
  const pacing = { ...DEFAULT_PACING, ...options.pacing };
  const clock = options.clock ?? Date.now;
  const github = await GitHubApp.create(settings.credentials, pacing, log);
  const database = await openDatabase(settings, (error) =>
    error instanceof DatabaseSetupError
      ? log.error(error.message)
      : log.warn({ err: error }, "Database connection lost"),
  );
  return {
    settings,
    pacing,
    clock,
    log,
    database,
    github,
    metrics: createMetrics(database.sql),
    queue: new JobQueue(database, log),
    graphs: new Graphs(database.sql, clock),
    directories: new Directories(database.sql, github, clock, log),
    codeowners: new CodeownersCache(),
    ownerAudits: new OwnerAudits(),
    teamTimes: new TeamTimesCache(database.sql, clock, log),
    // These are kept only briefly, since with the app's permissions no event tells of a change to branch rules.
    branchRules: new FreshCache({ max: 5_000, lifetime: 10 * MINUTE }, clock),
    reviewsElsewhere: new ReviewsElsewhere(database.sql, clock),
  };
}
