import { expect, it, onTestFinished } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { startRig } from "../../demo/rig.js";
import { job, later } from "../../src/bot/job-catalogue.js";
import { connect } from "../../src/store/database/database.js";
import { hurry } from "../operations/support/waiting.js";
import { freshDatabase, SERVER_URL } from "../support/database.js";
import { START } from "../support/rig.js";
import { run, scratchFolder } from "./spawn.js";

const TABLES = ["people", "pull_requests", "events", "timeline_events", "decisions", "picks", "absences"];
const contents = (sql) =>
  Promise.all(TABLES.map((table) => sql(`select to_jsonb(row)::text as json from ${table} row`)));

it.skipIf(!SERVER_URL)("moves everything from the embedded database to a server, and carries on there", async () => {
  const target = await freshDatabase();
  const rig = await startRig({ startAt: START, env: { LOG_LEVEL: "silent" } });
  onTestFinished(() => rig.stop().then(target.drop));
  const people = ["ana", "bob", "cy", "dee"];
  rig.github.createOrganization("acme", { members: people });
  const repository = rig.github.createRepository("acme/api", { collaborators: people });
  const areas = [{ directory: "src", files: ["a.ts", "b.ts"], people }];
  rig.github.importHistory(repository, generateHistory({ areas, pulls: 60, days: 60, endsAt: START, seed: 1 }));
  const { id: installationId } = rig.github.install("acme");
  repository
    .openPull({ author: "ana", files: ["src/a.ts"], draft: true })
    .ready()
    .comment("bob", "/suggest-reviewers away");
  for (let round = 0; round < 10; round++) await rig.app.services.queue.add(job("installation", { installationId }));
  await rig.settled();
  const before = await contents(rig.app.services.database.sql);
  expect(before.every((rows) => rows.length > 0)).toBe(true);
  await rig.app.services.queue.add(later(job("directory", { installationId }), 3_600_000));

  const move = () => run(["move-database"], { cwd: scratchFolder(), env: { ...rig.env, ...target.env } });
  expect((await move()).stderr).toContain("Another Reviewgraph process");
  await rig.restart(async () => {
    expect(await move()).toMatchObject({ status: 0 });
    const server = connect({ connectionString: target.env.DATABASE_URL }, () => {});
    expect((await contents(server.sql)).map(sorted)).toEqual(before.map(sorted));
    expect(await server.sql("select task_identifier from graphile_worker.jobs where run_at > now()")).toEqual([
      { task_identifier: "directory" },
    ]);
    await hurry(server.sql);
    await server.close();
    expect((await move()).stderr).toContain("already holds");
    Object.assign(rig.env, target.env);
  });

  repository.rename("renamed");
  const pull = repository.openPull({ author: "ana", files: ["src/a.ts"] });
  await rig.settled();
  expect(pull.requested.sort()).toEqual(["cy", "dee"]);
});

const sorted = (rows) => rows.map(({ json }) => json).sort();
