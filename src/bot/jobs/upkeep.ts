import { listInstallationIds } from "../../github/installations.js";
import { listMissedDeliveries, redeliver } from "../../github/redelivery.js";
import { readInstallUrl } from "../../github/registration.js";
import { DAY, type Time } from "../../history/time.js";
import { tidyEmbedded } from "../../store/database/tidy.js";
import { findLastSearch, saveSearch } from "../../store/delivery-log.js";
import { listInstallationIds as listStoredInstallationIds } from "../../store/installations.js";
import { pruneFailedJobs } from "../../store/queue/jobs.js";
import { deleteRemoved, pruneRecords } from "../../store/retention.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";

/** How long a removed installation's data is kept, so that an uninstall made by mistake can be undone. */
const KEEP_REMOVED = 30 * DAY;
/** Records are kept for longer than GitHub keeps a delivery, so that a redelivered command is not answered twice. */
const KEEP_RECORDS = 14 * DAY;
const GITHUB_KEEPS_DELIVERIES = 3 * DAY;
/** This stays well inside the app's hourly quota. The next upkeep asks for the rest. */
const MAX_REDELIVERIES = 2_000;

/** The periodic job: deletes what has expired, reconciles every installation, and asks for missed deliveries again. */
export async function runUpkeep(services: Services, { afterDowntime }: Payloads["upkeep"]): Promise<void> {
  const { database, github, queue, settings } = services;
  const { sql } = database;
  const now = services.clock();
  await deleteRemoved(sql, now - KEEP_REMOVED);
  await pruneRecords(sql, now - KEEP_RECORDS);
  await pruneFailedJobs(sql, KEEP_RECORDS);
  if (!settings.databaseUrl) await tidyEmbedded(sql);

  const app = await github.asApp();
  const installations = new Set([...(await listInstallationIds(app)), ...(await listStoredInstallationIds(sql))]);
  await queue.add(
    ...[...installations].map((installationId) => job("installation", { installationId, afterDowntime })),
  );
  await queueRedeliveries(services, now);
  if (installations.size === 0) services.log.warn(`The app is installed nowhere. Open ${await readInstallUrl(app)}`);
}

/**
 * Asks GitHub to send missed deliveries again. A sync restores history, but only a delivery carries a command or a
 * push.
 */
async function queueRedeliveries({ database, github, queue, pacing }: Services, now: Time): Promise<void> {
  // We overlap the last three searches, to find attempts that GitHub logged late and to count those that failed again.
  const since = ((await findLastSearch(database.sql)) ?? 0) - 3 * pacing.upkeepEvery;
  const missed = await listMissedDeliveries(await github.asApp(), Math.max(since, now - GITHUB_KEEPS_DELIVERIES));
  await queue.add(...missed.slice(-MAX_REDELIVERIES).map((id) => job("redeliver", { deliveryId: String(id) })));
  if (missed.length <= MAX_REDELIVERIES) await saveSearch(database.sql, now);
}

export async function askForRedelivery({ github }: Services, { deliveryId }: Payloads["redeliver"]): Promise<void> {
  await redeliver(await github.asApp(), BigInt(deliveryId));
}
