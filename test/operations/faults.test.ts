import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { job } from "../../src/bot/job-catalogue.js";
import { connect } from "../../src/store/database/database.js";
import { countJobs, insertJobs } from "../../src/store/queue/jobs.js";
import { startStandIn } from "../../stand-in/index.js";
import { SERVER_URL } from "../support/database.js";
import { busyTeam } from "./support/busy-team.js";
import { changingTeam } from "./support/changing-team.js";
import { startCluster } from "./support/cluster.js";
import { killProcesses, REPLICA, SERVE, startProcess } from "./support/processes.js";
import {
  configured,
  newOrganisation,
  outcomeOf,
  pastPulls,
  pathOf,
  SERVED_ONCE,
  TEAM,
  unannounced,
} from "./support/scenes.js";
import { storedPulls } from "./support/stored.js";
import { until, untilIdle } from "./support/waiting.js";

const DELIVERIES = Number(process.env.FAULT_TEST_DELIVERIES ?? 400);
const SEED = Number(process.env.FAULT_TEST_SEED ?? 1);
const TIME_LIMIT = 400_000 + DELIVERIES * 200;
const WAVES = Math.max(6, Math.round(DELIVERIES / 200));
const BALANCED = { concurrency: 6 };

/** The bot dates its own requests by its own clock, until it next reads the pull request. */
const withoutRequestTimes = (pull) => ({
  ...pull,
  requests: pull.requests.map(({ by, reviewer, removedAt }) => `${by} ${reviewer} ${removedAt}`).sort(),
});

describe.skipIf(!SERVER_URL)("on a PostgreSQL server that crashes", () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  const cleanUps = [];
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterEach(async () => {
    await killProcesses();
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  });
  afterAll(() => cluster.remove());

  async function deployment(name, github) {
    const connectionString = await cluster.createDatabase(name);
    const { sql, transaction, close } = connect({ connectionString }, () => {});
    cleanUps.push(close);
    return {
      sql,
      transaction,
      start: (command = REPLICA) => startProcess(command, { ...github.env, DATABASE_URL: connectionString }),
    };
  }

  async function newGitHub() {
    const github = await startStandIn({ seed: SEED, hourlyLimit: 1_000_000 });
    cleanUps.push(github.close);
    return github;
  }

  it("answers 5xx while the database is down or hangs, and carries on once it is back", async () => {
    const github = await newGitHub();
    const { owner, repository } = newOrganisation(github, Date.now());
    github.install(owner);
    const { sql, transaction, start } = await deployment("outage", github);
    const replica = await start(SERVE);
    github.webhooks.setTargets(replica.webhookUrl);
    const webhookStatus = () => github.webhooks.log.at(-1).statusCode;
    await until(async () => (await storedPulls(sql, repository.id)).length > 0);
    await untilIdle(github, sql);

    await cluster.crash();
    const pull = repository.openPull({ author: "ana", files: ["src/area1/file1.ts"] });
    await github.settled();
    const health = await fetch(`${replica.url}/healthz`);
    await cluster.start();
    expect([webhookStatus(), health.status]).toEqual([503, 503]);

    await until(async () => (await fetch(`${replica.url}/healthz`)).ok);
    await insertJobs(sql, [job("upkeep", { afterDowntime: false })]);
    await untilIdle(github, sql, { hurrying: true });
    expect(outcomeOf(github, pull)).toEqual(SERVED_ONCE);

    await transaction(async (locking) => {
      await locking("lock table graphile_worker._private_jobs");
      pull.review("bob");
      await github.settled();
    });
    expect(webhookStatus()).toBe(504);
    await cluster.crash();
    const exit = await replica.kill("SIGTERM");
    await cluster.start();
    expect(exit).toBe(0);
  });

  it(`three replicas lose nothing and repeat nothing over ${DELIVERIES} deliveries`, {
    timeout: TIME_LIMIT,
  }, async () => {
    const github = await newGitHub();
    const { webhooks, faults, quotas } = github;
    const { owner, repository } = newOrganisation(github, Date.now(), { pulls: 60 });
    const repositories = [repository, ...["web", "docs"].map((name) => github.createRepository(`${owner}/${name}`))];
    for (const each of repositories.slice(1)) github.importHistory(each, pastPulls(20, Date.now()));
    const { sql, start } = await deployment("faulty", github);
    const replicas = await Promise.all([start(), start(), start()]);
    const balance = () =>
      webhooks.setTargets(
        replicas.map(({ webhookUrl }) => webhookUrl),
        BALANCED,
      );
    balance();
    github.install(owner);
    const scarce = newOrganisation(github, Date.now(), configured("count: 1\nlimits: { default: 1 }"));
    github.install(scarce.owner);
    const changing = changingTeam(github, SEED);
    github.install(changing.owner);
    await untilIdle(github, sql);

    // Six people can take one review each, so two picks made at once would ask someone twice.
    const burst = TEAM.map(() => scarce.repository.openPull({ author: "visitor", files: [pathOf(1)] }));
    await untilIdle(github, sql);
    expect(burst.flatMap(({ requested }) => requested).sort()).toEqual(TEAM);

    for (let count = 0; count < 3; count++) changing.act();
    await untilIdle(github, sql);

    webhooks.duplicate({ rate: 0.1 });
    webhooks.drop({ rate: 0.05 });
    webhooks.fail({ rate: 0.02 });
    faults.fail({ rate: 0.02 });
    faults.fail({ rate: 0.1, when: "after", route: /^POST \/repos/ });
    faults.partialData({ field: "reviews", rate: 0.002 });
    const team = busyTeam(repositories, SEED);
    const mishaps = { kills: 0, databaseCrashes: 0, unannounced: 0 };
    const announced = () => new Set(webhooks.log.map(({ guid }) => guid)).size;

    for (let wave = 1; announced() < DELIVERIES || wave <= WAVES; wave++) {
      const actions = Math.ceil(DELIVERIES / WAVES / 2);
      for (let count = 0; count < actions / 20; count++, mishaps.unannounced++) unannounced(github, team.act, BALANCED);
      webhooks.hold();
      for (let count = 0; count < actions; count++) team.act();
      for (let count = 0; count < actions / 20; count++) changing.act();
      if (wave % 3 === 0) faults.secondaryLimit({ status: wave % 2 ? 403 : 429, skip: 3 });
      if (wave % 6 === 4) quotas.set(owner, { remaining: 10, resetInSeconds: 2 });
      const write = faults.hold({ route: wave % 4 === 1 ? "requested_reviewers" : "/comments", method: "POST" });
      webhooks.release({ order: "shuffled" });
      // Strikes while a write has landed on GitHub and its answer has not come back.
      await Promise.race([write.reached, sleep(3_000)]);
      if (wave % 6 === 2) {
        await cluster.crash();
        write.release();
        await sleep(1_000);
        await cluster.start();
        mishaps.databaseCrashes++;
      } else if (wave % 2 === 1) {
        const victim = replicas.shift();
        balance();
        expect(await victim.kill("SIGKILL")).toBe("SIGKILL");
        write.release();
        replicas.push(await start());
        balance();
        mishaps.kills++;
      }
      write.release();
      await github.settled();
      await until(
        () =>
          countJobs(sql).then(
            ({ due }) => due < 100,
            () => false,
          ),
        TIME_LIMIT,
      );
    }

    team.finishDrafts();
    await github.settled();
    webhooks.clear();
    faults.clear();
    await untilIdle(github, sql, { hurrying: true, timeout: TIME_LIMIT });
    // The periodic catch-up, without waiting half an hour for it.
    await insertJobs(sql, [job("upkeep", { afterDowntime: true })]);
    await untilIdle(github, sql, { hurrying: true, timeout: TIME_LIMIT });
    expect(await countJobs(sql)).toMatchObject({ failed: 0 });
    // Any other ending would mean that one had crashed.
    expect(await killProcesses()).toEqual(["SIGKILL", "SIGKILL", "SIGKILL"]);

    webhooks.setTargets([]);
    const statuses = github.calls.map(({ status }) => status);
    const figures = {
      ...mishaps,
      ...changing.counts(),
      deliveries: announced(),
      attempts: webhooks.log.length,
      failedAttempts: webhooks.log.filter(({ statusCode }) => statusCode !== 200).length,
      pulls: team.pulls.length,
      calls: statuses.length,
      serverErrors: statuses.filter((status) => status >= 500).length,
      rateLimited: statuses.filter((status) => status === 403 || status === 429).length,
    };
    if (process.env.FAULT_TEST_DELIVERIES) console.log(figures);
    expect(
      Object.keys(figures).filter((name) => figures[name] === 0),
      "mishaps that never struck",
    ).toEqual([]);

    const clean = await deployment("clean", github);
    await clean.start();
    const backfilled = async () => (await clean.sql("select from repositories where synced_at is not null")).length;
    await until(async () => (await backfilled()) === repositories.length + 2, TIME_LIMIT);
    for (const { id, state } of repositories) {
      const expected = (await storedPulls(clean.sql, id)).map(withoutRequestTimes);
      expect(expected).toHaveLength(state.pulls.size);
      expect((await storedPulls(sql, id)).map(withoutRequestTimes)).toEqual(expected);
    }
    for (const pull of team.pulls) expect(outcomeOf(github, pull), `#${pull.number}`).toEqual(SERVED_ONCE);
    expect(changing.faults()).toEqual([]);
    expect(await sql("select from decisions where not completed")).toEqual([]);
    // GitHub ignores a request for someone who is already asked, so the calls are checked too.
    const requests = github.calls.filter(
      ({ route, status, account }) =>
        route.endsWith("/requested_reviewers") && status === 201 && account !== changing.owner,
    );
    expect(new Set(requests.map(({ path }) => path)).size).toBe(requests.length);
    expect(github.violations).toEqual([]);
  });
});
