import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { openDatabase, visitDatabase } from "../../src/store/database/open.js";
import { tidyEmbedded } from "../../src/store/database/tidy.js";
import { startStandIn } from "../../stand-in/index.js";
import { run, scratchFolder } from "../cli/spawn.js";
import { SERVER_URL } from "../support/database.js";
import { killProcesses, REPLICA, startProcess } from "./support/processes.js";
import { newOrganisation, outcomeOf, pathOf, SERVED_ONCE, TEAM } from "./support/scenes.js";
import { until, untilIdle } from "./support/waiting.js";

const LEAVER = "zedekiah";

describe.skipIf(SERVER_URL)("the embedded database's folder", () => {
  let github: Awaited<ReturnType<typeof startStandIn>>;
  let env: Record<string, string>;
  let repository: ReturnType<typeof newOrganisation>["repository"];
  const start = async () => {
    const app = await startProcess(REPLICA, env);
    github.webhooks.setTargets(app.webhookUrl);
    return app;
  };
  const visit = async (work) => {
    const visitor = await visitDatabase({ dataDir: env.DATA_DIR }, () => {});
    return work(visitor.sql).finally(visitor.close);
  };
  const idle = () => visit((sql) => untilIdle(github, sql, { hurrying: true }));
  const health = async (app) => (await fetch(`${app.url}/healthz`)).status;

  beforeAll(async () => {
    github = await startStandIn();
    env = { ...github.env, DATA_DIR: await mkdtemp(join(tmpdir(), "reviewgraph-")) };
    const scene = newOrganisation(github, Date.now(), { people: [...TEAM, LEAVER] });
    repository = scene.repository;
    github.install(scene.owner);
  });
  afterEach(killProcesses);
  afterAll(async () => {
    await github.close();
    await rm(env.DATA_DIR, { recursive: true });
  });

  // A limit on the size of the process's files fails its writes as a full disk does.
  it.skipIf(spawnSync("prlimit", ["--version"]).error)("outlasts a full disk, and says so", async () => {
    const app = await start();
    await idle();
    const limit = (bytes) => execFileSync("prlimit", [`--pid=${app.pid}`, `--fsize=${bytes}:`]);
    limit(1_000);
    const pull = repository.openPull({ author: "ana", files: [pathOf(1)] });
    await github.settled();
    expect([github.webhooks.log.at(-1).statusCode, await health(app)]).toEqual([503, 503]);
    await until(() => app.output.some((line) => /has no room.*Free some disk space/.test(line)));

    limit("unlimited");
    await until(async () => (await health(app)) === 200);
    for (const delivery of github.webhooks.failed()) github.webhooks.redeliver(delivery);
    await idle();
    expect(outcomeOf(github, pull)).toEqual(SERVED_ONCE);
  });

  it("holds no trace of an erased login, in a table, the statistics or the log", async () => {
    await start();
    await idle();
    repository.openPull({ author: "ana", files: [pathOf(2)] }).comment(LEAVER, "/suggest-reviewers away");
    repository.push({ by: LEAVER, files: [pathOf(2)] });
    await idle();
    await visit(tidyEmbedded);
    const traces = () =>
      readdirSync(env.DATA_DIR, { recursive: true, encoding: "utf8" }).filter((name) => {
        const path = join(env.DATA_DIR, name);
        return statSync(path).isFile() && readFileSync(path).includes(LEAVER);
      });
    expect(traces().join()).toMatch(/base.*pg_wal|pg_wal.*base/);
    expect(await run(["erase", LEAVER], { cwd: scratchFolder(), env })).toMatchObject({ status: 0 });
    expect(traces()).toEqual([]);
  });

  it.each([
    ["a garbled control file", (cluster) => writeFileSync(join(cluster, "global/pg_control"), "garbled")],
    ["no log", (cluster) => rmSync(join(cluster, "pg_wal"), { recursive: true })],
    ["no tables", (cluster) => rmSync(join(cluster, "base"), { recursive: true })],
    ["no version", (cluster) => rmSync(join(cluster, "PG_VERSION"))],
  ])("is refused in one sentence with %s", async (_, damage) => {
    await (await openDatabase({ dataDir: env.DATA_DIR }, () => {})).close();
    const copy = scratchFolder();
    cpSync(env.DATA_DIR, copy, { recursive: true });
    damage(join(copy, "postgres/cluster"));
    const { status, stderr } = await run(["serve"], { cwd: copy, env: { ...env, DATA_DIR: copy } });
    expect(stderr).toMatch(/^error: The embedded database in \S+ is damaged or unreadable \(.{9,120}\)\. Restore.*\n$/);
    expect(status).toBe(1);
  });
});
