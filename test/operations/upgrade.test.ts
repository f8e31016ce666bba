/**
 * Each release, on its own dependencies, fills a database and is stopped with work under way. Today's app then opens
 * it. `.ci/install-releases` builds the releases from git's history.
 */

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { DAY } from "../../src/history/time.js";
import { connect } from "../../src/store/database/database.js";
import { visitDatabase } from "../../src/store/database/open.js";
import { countJobs } from "../../src/store/queue/jobs.js";
import { findStateRow } from "../../src/store/review-states.js";
import { startStandIn } from "../../stand-in/index.js";
import { scratchFolder } from "../cli/spawn.js";
import { freshDatabase, SERVER_URL } from "../support/database.js";
import { killProcesses, REPLICA, startProcess } from "./support/processes.js";
import { RELEASES } from "./support/releases.js";
import { configured, newOrganisation, outcomeOf, pastPulls, pathOf, SERVED_ONCE, TEAM } from "./support/scenes.js";
import { wholeDatabase } from "./support/stored.js";
import { until, untilIdle } from "./support/waiting.js";

const run = promisify(execFile);
const LEAVER = "zedekiah";
/** The scene below must leave rows in these tables, or the comparison would prove nothing about them. */
const FILLED = [
  ...["people", "erased_people", "installations", "repositories", "pull_requests", "pull_files", "events"],
  ...["review_requests", "open_reviews", "commit_paths", "models", "decisions", "picks", "bot_comments", "commands"],
  ...["absences", "similarity_edges"],
];
/** Every other row and column of every table must still be there, perhaps with more in it. */
const RESHAPED = {
  // Decisions hold the links now, which the test checks. The rest only said when to look at a pull request again.
  tables: ["similarity_edges", "follow_ups", "follow_up_people"],
  columns: { pull_requests: ["linked", "held"], repositories: ["idle_open_read"] },
};

// On a server, the upgrade from the oldest release runs every migration that the later ones would.
for (const { commit, command, isInstalled } of SERVER_URL ? RELEASES.slice(0, 1) : RELEASES) {
  it.runIf(isInstalled)(
    `opens what ${commit} stored, whole, finishes its jobs, and wakes no idle pull request`,
    { timeout: 300_000 },
    () => upgradeFrom(command),
  );
}

/** Returns each table that has rows, as JSON text. */
async function tablesOf(sql) {
  const tables = {};
  for (const { name } of await sql(
    "select tablename as name from pg_tables where schemaname = 'public' and tablename <> 'workers'",
  )) {
    const [{ rows }] = await sql(`select jsonb_agg(each)::text as rows from ${name} each`);
    if (rows !== null) tables[name] = rows;
  }
  return tables;
}

async function expectNothingLost(sql, stored) {
  const lost = {};
  for (const [table, rows] of Object.entries(stored)) {
    if (RESHAPED.tables.includes(table)) continue;
    const [missing] = await sql(
      `with kept as materialized (select to_jsonb(each) as row from ${table} each)
       select old from jsonb_array_elements($1) old
       where not exists (select from kept where row @> (old - $2::text[])) limit 1`,
      [rows, RESHAPED.columns[table] ?? []],
    );
    if (missing) lost[table] = missing.old;
  }
  expect(lost).toEqual({});

  const links = JSON.parse(stored.similarity_edges);
  for (const { repository_id, number, decision } of await sql("select * from decisions")) {
    const { neighbours, similarities } =
      links.find((row) => row.repository_id === repository_id && row.number === number) ?? {};
    expect(decision.similarPulls).toEqual(
      neighbours?.map((number, place) => ({ number, similarity: similarities[place] })),
    );
  }
  expect(await sql("select from decisions where decision -> 'similarPulls' is not null")).not.toEqual([]);
}

async function upgradeFrom(releasedCommand) {
  let daysAgo = 0;
  const github = await startStandIn({ hourlyLimit: 1_000_000, clock: () => Date.now() - daysAgo * DAY });
  const database = await freshDatabase();
  const env = { ...github.env, ...database.env, DATA_DIR: scratchFolder() };
  const settings = { dataDir: env.DATA_DIR, databaseUrl: env.DATABASE_URL };
  onTestFinished(() => killProcesses().then(github.close).then(database.drop));

  const people = [...TEAM, LEAVER];
  const { owner, repository } = newOrganisation(github, Date.now(), {
    people,
    ...configured("skip: { labels: [wip] }"),
  });
  const tuned = github.createRepository(`${owner}/tuned`, configured("ranker: team-features"));
  github.importHistory(tuned, pastPulls(110, Date.now()));
  const suggesting = github.createRepository(`${owner}/suggesting`, configured("mode: suggest"));
  github.importHistory(suggesting, pastPulls(12, Date.now()));
  const open = (where = repository, options = {}) => where.openPull({ author: "ana", files: [pathOf(1)], ...options });
  daysAgo = 21;
  const [idlePull, activePull] = [open(), open()];
  daysAgo = 0;
  const older = open();
  github.install(owner);

  const released = await startProcess([releasedCommand, "serve"], env);
  github.webhooks.setTargets(released.webhookUrl);
  const socket = { host: join(env.DATA_DIR, "postgres"), user: "postgres", database: "postgres" };
  // Not through today's `visitDatabase`, which would migrate it.
  const old = connect(env.DATABASE_URL ? { connectionString: env.DATABASE_URL } : socket, () => {});
  await until(async () => (await old.sql("select from models")).length > 0);
  await untilIdle(github, old.sql, { hurrying: true });
  await run(process.execPath, [releasedCommand, "erase", LEAVER], { env, cwd: env.DATA_DIR });
  older.comment("bob", "/suggest-reviewers away");
  await untilIdle(github, old.sql, { hurrying: true });
  // On each, a reviewer requested changes and the author pushed. No release requested that reviewer again.
  const addressed = async (pull, days) => {
    daysAgo = days + 0.5;
    pull.comment("ana", "/suggest-reviewers request");
    await untilIdle(github, old.sql, { hurrying: true });
    const [reviewer] = pull.requested;
    daysAgo = days;
    pull.review(reviewer, "changes_requested");
    pull.push({ files: [pathOf(1)] });
    await untilIdle(github, old.sql, { hurrying: true });
    daysAgo = 0;
    return reviewer;
  };
  const [idleReviewer, activeReviewer] = [await addressed(idlePull, 20), await addressed(activePull, 3)];
  const [served, rerolled, reviewed, suggested] = [open(), open(), open(), open(suggesting)];
  const draft = open(repository, { draft: true });
  repository.push({ by: "cyd", files: ["pushed/before.ts"] });
  await untilIdle(github, old.sql, { hurrying: true });
  rerolled.comment("ana", `/suggest-reviewers reroll ${rerolled.requested[0]}`);
  reviewed.review(reviewed.requested[0], "approved");
  await untilIdle(github, old.sql, { hurrying: true });
  // A broken config leaves the last valid one, as stored, in force.
  repository.push({ by: "ana", files: { ".github/reviewgraph.yml": "count: many" } });
  await untilIdle(github, old.sql, { hurrying: true });

  // A rate limit cuts one round off before its comment, and keeps all that follows in the queue.
  github.faults.secondaryLimit({ route: "/comments", method: "POST", retryAfter: 3_600 });
  const halfServed = open();
  await until(async () => halfServed.requested.length > 0 && (await countJobs(old.sql)).due === 0);
  const unserved = open();
  const question = served.comment("ana", `/suggest-reviewers why ${served.requested[0]}`);
  served.comment("newcomer", "A remark.");
  await untilIdle(github, old.sql);
  expect([halfServed, unserved].map((pull) => pull.appComments)).toEqual([[], []]);
  const queued = await old.sql("select distinct task_identifier as task from graphile_worker.jobs");
  expect(queued.map(({ task }) => task)).toEqual(expect.arrayContaining(["pull", "command", "activity"]));
  await until(async () => !(await old.sql("select from graphile_worker.jobs where run_at < now() + '1 min'")).length);
  const stored = await tablesOf(old.sql);
  expect(Object.keys(stored)).toEqual(expect.arrayContaining(FILLED));
  await old.close();
  github.webhooks.setTargets([]);
  expect(await released.kill("SIGTERM")).toBe(0);
  const settled = [older, served, rerolled, reviewed, suggested, draft];
  const onGitHub = () => settled.map((pull) => ({ ...outcomeOf(github, pull), requested: pull.requested }));
  const before = onGitHub();

  const migrated = await visitDatabase(settings, () => {});
  await expectNothingLost(migrated.sql, stored).finally(migrated.close);

  const app = await startProcess(REPLICA, env);
  github.webhooks.setTargets(app.webhookUrl);
  const { sql, close } = await visitDatabase(settings, () => {});
  onTestFinished(close);
  const idle = () => untilIdle(github, sql, { hurrying: true });
  await idle();
  expect([halfServed, unserved].map((pull) => outcomeOf(github, pull))).toEqual([SERVED_ONCE, SERVED_ONCE]);
  expect(question.reactions).toEqual(["+1"]);
  expect(served.appComments.at(-1).body).toContain(served.requested[0]);
  before[settled.indexOf(served)].comments++;

  expect(activePull.requested).toContain(activeReviewer);
  expect(outcomeOf(github, idlePull)).toEqual(SERVED_ONCE);
  const { state } = await findStateRow(sql, { repositoryId: repository.id, number: idlePull.number });
  expect(state).toMatchObject({ turn: "reviewers", leftAlone: { kind: "dormant" } });
  idlePull.comment("ana", "Back on this.");
  await idle();
  expect(idlePull.requested).toContain(idleReviewer);

  for (const pull of settled) pull.label("touched").push({ files: [pathOf(1)] });
  const skipped = open(repository, { labels: ["wip"] });
  const fresh = [open(), open(tuned)];
  await idle();
  expect(onGitHub()).toEqual(before);
  draft.ready();
  served.review(LEAVER, "commented");
  await idle();
  expect([draft, ...fresh].map((pull) => outcomeOf(github, pull))).toEqual([SERVED_ONCE, SERVED_ONCE, SERVED_ONCE]);
  expect(skipped.requested).toEqual([]);
  const asked = [draft, unserved, ...fresh].flatMap(({ requested }) => requested);
  expect(asked.filter((login) => login === "bob" || login === LEAVER)).toEqual([]);
  expect(await wholeDatabase(sql)).not.toContain(LEAVER);
  expect(await sql("select job, message from failures")).toEqual([]);
}
