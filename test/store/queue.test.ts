import { expect, it, onTestFinished } from "vitest";
import { createLogger } from "../../src/bot/logger.js";
import { openDatabase } from "../../src/store/database/open.js";
import { JobQueue } from "../../src/store/queue/job-queue.js";
import { until } from "../operations/support/waiting.js";
import { quickDatabase } from "../support/database.js";

it("frees a job whose end could not be recorded, though later ones' were, and still stops", async () => {
  const { env, drop } = await quickDatabase();
  const database = await openDatabase({ databaseUrl: env.DATABASE_URL, dataDir: env.DATA_DIR }, () => {});
  onTestFinished(() => database.close().then(drop));
  const { sql } = database;
  // A sequence counts even what is rolled back.
  await sql(`create sequence endings;
    create function lose_first() returns trigger language plpgsql as
      'begin if nextval(''endings'') = 1 then raise disk_full; end if; return old; end';
    create trigger lose_first before delete on graphile_worker._private_jobs for each row execute function lose_first()`);
  const runs = [];
  const left = async () => (await sql("select from graphile_worker.jobs")).length;
  const tasks = {
    async numbered({ position }) {
      runs.push(position);
      if (position === 0) return until(() => runs.length >= 4);
      // The others end one by one, after the first one's failure has retired their pool and another has started.
      await until(async () => (await sql("select from workers")).length > 1 && (await left()) <= 5 - position);
    },
  };
  const queue = new JobQueue(database, createLogger("silent"));
  queue.start([{ tasks, concurrency: 8 }], 3_000);
  await queue.add(...[0, 1, 2, 3].map((position) => ({ task: "numbered", payload: { position } })));
  await until(async () => (await left()) === 0, 20_000);
  await queue.stop();
  expect(runs.toSorted()).toEqual([0, 0, 1, 2, 3]);
});
