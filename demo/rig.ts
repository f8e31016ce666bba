import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Pacing } from "../src/bot/pacing.js";
import { type AppOptions, type RunningApp, startApp } from "../src/bot/server/start-app.js";
import { type Environment, readSettings } from "../src/bot/settings.js";
import type { Time } from "../src/history/time.js";
import type { Sql } from "../src/store/database/database.js";
import { countJobs } from "../src/store/queue/jobs.js";
import { type StandIn, type StandInOptions, startStandIn } from "../stand-in/index.js";

/** The real app, joined to a GitHub stand-in by HTTP, on a clock that the caller moves. */
export interface Rig {
  github: StandIn;
  app: RunningApp;
  env: Environment;
  clock: { now: Time };
  /** Resolves once every delivery is made and every job is done, retries included. */
  settled(): Promise<void>;
  /** Stops the app, runs `whileDown`, and starts it again on the same database. */
  restart(whileDown?: () => unknown): Promise<void>;
  stop(): Promise<void>;
}

export interface RigOptions {
  startAt: Time;
  env?: Environment;
  standIn?: Omit<StandInOptions, "clock">;
  app?: Omit<AppOptions, "clock">;
}

/** The stand-in needs none of the courtesy that GitHub does. */
const UNHURRIED_GITHUB: Partial<Pacing> = {
  openingWait: 0,
  codeownersWait: 0,
  backfillWait: 200,
  // Timers run on real time, which the rig's clock does not follow.
  longestTimer: 0,
  writesPerMinute: Infinity,
  secondaryWait: 1_000,
};

const POLL = 10;

export async function startRig(options: RigOptions): Promise<Rig> {
  const clock = { now: options.startAt };
  const github = await startStandIn({ hourlyLimit: 1_000_000, ...options.standIn, clock: () => clock.now });
  const dataDir = await mkdtemp(join(tmpdir(), "reviewgraph-"));
  const env = { ...github.env, HOST: "127.0.0.1", PORT: "0", DATA_DIR: dataDir, LOG_LEVEL: "error", ...options.env };
  const start = async (): Promise<RunningApp> => {
    const settings = readSettings(env);
    const pacing = { ...UNHURRIED_GITHUB, ...options.app?.pacing };
    const app = await startApp(settings, { ...options.app, pacing, clock: () => clock.now });
    github.webhooks.setTargets(app.url + settings.webhookPath);
    return app;
  };
  const rig: Rig = {
    github,
    env,
    clock,
    app: await start(),
    settled: () => untilSettled(github, rig.app.services.database.sql),
    async restart(whileDown) {
      await rig.app.stop();
      await whileDown?.();
      await github.settled();
      rig.app = await start();
    },
    async stop() {
      await rig.app.stop();
      await github.close();
      await rm(dataDir, { recursive: true });
    },
  };
  return rig;
}

/** Jobs cause deliveries and deliveries cause jobs, so both must be found empty with nothing sent in between. */
export async function untilSettled(github: StandIn, sql: Sql): Promise<void> {
  for (;;) {
    await github.settled();
    const delivered = github.webhooks.log.length;
    const { due, scheduled } = await countJobs(sql);
    await github.settled();
    if (due + scheduled === 0 && github.webhooks.log.length === delivered) return;
    await sleep(POLL);
  }
}
