import type { Database } from "../../store/database/database.js";
import { visitDatabase } from "../../store/database/open.js";
import { countJobs, type QueueCounts } from "../../store/queue/jobs.js";
import { findTrouble, type StuckJob, type Trouble } from "../../store/trouble.js";
import type { AppSettings } from "../settings.js";
import type { Diagnosis } from "./diagnosis.js";

// A large backfill keeps jobs due for minutes at a time.
const STUCK_AFTER_SECONDS = 30 * 60;
const REPOSITORIES_NAMED = 5;

export async function checkDatabase(settings: AppSettings): Promise<Diagnosis[]> {
  const subject = "database";
  let database: Database | undefined;
  try {
    database = await visitDatabase(settings, () => {});
    const kind = settings.databaseUrl ? "the PostgreSQL server" : `the embedded database in ${settings.dataDir}`;
    return [
      { subject, detail: `${kind} answers, and is migrated` },
      checkQueue(await countJobs(database.sql)),
      ...checkTrouble(await findTrouble(database.sql)),
    ];
  } catch (error) {
    const fix = `Check ${settings.databaseUrl ? "DATABASE_URL and its server" : "DATA_DIR"}. Only \`serve\` sets up a new database.`;
    return [{ subject, detail: (error as Error).message, fix }];
  } finally {
    await database?.close();
  }
}

function checkQueue({ due, scheduled, failed, oldestDueSeconds }: QueueCounts): Diagnosis {
  const diagnosis = { subject: "queue", detail: `${due} due, ${scheduled} scheduled, ${failed} out of attempts` };
  if (oldestDueSeconds > STUCK_AFTER_SECONDS) {
    return {
      ...diagnosis,
      fix: `A job has waited ${Math.round(oldestDueSeconds / 60)} minutes. Check that the app is running.`,
    };
  }
  return failed > 0
    ? {
        ...diagnosis,
        fix: 'Search the log for "Job failed". The app restores their history at its next half-hourly pass.',
      }
    : diagnosis;
}

function checkTrouble({ stuck, exhausted, clockSkew }: Trouble): Diagnosis[] {
  const quotas = exhausted.map(({ account, until }) => ({
    subject: "quota",
    detail: `${account} has exhausted GitHub's rate limit until ${new Date(until).toISOString()}`,
    fix: "Its jobs wait until then, and none is lost. If it recurs, install the app on fewer repositories.",
  }));
  const skew = `${Math.round(Math.abs(clockSkew) / 1000)} s ${clockSkew > 0 ? "ahead of" : "behind"}`;
  return [
    ...(stuck.length > 0 ? stuck.map(describeStuck) : [{ subject: "repositories", detail: "none is stuck" }]),
    ...(quotas.length > 0 ? quotas : [{ subject: "quota", detail: "every installation has some left" }]),
    clockSkew === 0
      ? { subject: "clock", detail: "agrees with the database's" }
      : { subject: "clock", detail: `is ${skew} the database's`, fix: "Synchronise both machines' clocks with NTP." },
  ];
}

function describeStuck({ job, repositories, failures, since, message }: StuckJob): Diagnosis {
  const named = repositories.slice(0, REPOSITORIES_NAMED).map(({ fullName }) => fullName);
  const unnamed = repositories.length - named.length;
  const which = named.join(", ") + (unnamed > 0 ? ` and ${unnamed} more` : "") || "an installation";
  return {
    subject: "repositories",
    detail: `${which} stuck since ${new Date(since).toISOString()}, after ${failures} failed "${job}" jobs: ${message}`,
    fix: 'Search the log for "Job failed", and remove the cause. The app tries again every half hour.',
  };
}
