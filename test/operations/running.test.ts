import { createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { job } from "../../src/bot/job-catalogue.js";
import { createLogger } from "../../src/bot/logger.js";
import { createRoutes } from "../../src/bot/server/routes.js";
import { tokenClient } from "../../src/github/client/token-client.js";
import { FULL_PAGE, readHistoryPage } from "../../src/github/pulls/read-history.js";
import { readRawHistory } from "../../src/history/history-file.js";
import { DAY, HOUR, YEAR } from "../../src/history/time.js";
import { listDecisions } from "../../src/store/decisions.js";
import { countJobs } from "../../src/store/queue/jobs.js";
import { findRepository } from "../../src/store/repositories.js";
import { startStandIn } from "../../stand-in/index.js";
import { useRig } from "../support/rig.js";
import {
  configured,
  installed,
  LEFT_ALONE,
  newOrganisation,
  outcomeOf,
  pastPulls,
  pathOf,
  SERVED_ONCE,
  unannounced,
} from "./support/scenes.js";
import { storedPulls } from "./support/stored.js";
import { hurry, until, untilIdle } from "./support/waiting.js";

const logLines = [];
const rig = useRig({
  env: { METRICS_TOKEN: "token-for-metrics" },
  app: { log: createLogger("trace", { write: (line) => logLines.push(line) }) },
});
const sql = (text, values?) => rig().app.services.database.sql(text, values);
const idle = (options?) => untilIdle(rig().github, sql, options);
const openPull = (repository, options = {}) => repository.openPull({ author: "ana", files: [pathOf(1)], ...options });
const outcome = (pull) => outcomeOf(rig().github, pull);
const pageCalls = (owner) =>
  rig().github.calls.filter(({ account, body }) => account === owner && body.variables?.cursor !== undefined);
const uninstalled = (pulls) =>
  newOrganisation(rig().github, rig().clock.now, { ...configured("ranker: hypergraph"), pulls });

describe("the backfill", () => {
  it("reads the last two years newest first, and resumes where it stopped", async () => {
    const { github, clock } = rig();
    const { owner, repository } = uninstalled(110);
    const ancient = pastPulls(3, clock.now - 2 * YEAR).map((pull) => ({ ...pull, number: 1_000 + pull.number }));
    github.importHistory(repository, ancient);
    const secondPage = github.faults.hold({ account: owner, body: ({ variables }) => Boolean(variables?.cursor) });
    github.install(owner);
    await secondPage.reached;
    expect((await storedPulls(sql, repository.id)).map(({ number }) => number)).toEqual(
      Array.from({ length: FULL_PAGE }, (_, position) => 111 - FULL_PAGE + position),
    );
    const restarted = rig().restart();
    secondPage.release();
    await restarted;
    await rig().settled();

    expect(await storedPulls(sql, repository.id)).toHaveLength(110);
    const backfill = pageCalls(owner).filter(({ body }) => body.variables.size === FULL_PAGE);
    expect(new Set(backfill.map(({ body }) => body.variables.cursor)).size).toBe(3);
    // The fourth looks for older ones that are still open.
    expect(backfill).toHaveLength(4);
  });

  it("shrinks pages that time out, and stores no partial answer", async () => {
    const { github } = rig();
    const { owner, repository } = uninstalled(30);
    github.faults.timeOutAbove(10, { field: "pullRequests", status: 504 });
    github.faults.partialData({ field: "reviews", skip: 8 });
    github.install(owner);
    await rig().settled();
    expect((await storedPulls(sql, repository.id)).map(({ reviews }) => reviews.length)).toEqual(Array(30).fill(1));
    expect(await sql("select from failures where repository_id = $1", [repository.id])).toEqual([]);
  });

  it("passes a pull request that GitHub cannot give, and comes back for it", async () => {
    const { github } = rig();
    const { owner, repository } = uninstalled(5);
    const { state } = repository.pull(3);
    github.faults.partialData({ field: "reviews", id: state.id, rate: 1 });
    github.install(owner);
    await idle();
    expect((await findRepository(sql, repository.id)).syncedAt).not.toBeNull();
    expect((await storedPulls(sql, repository.id)).map(({ number }) => number)).toEqual([1, 2, 4, 5]);
    github.faults.clear();
    await idle({ hurrying: true });
    expect(await storedPulls(sql, repository.id)).toHaveLength(5);
  });

  it("pages through lists, and lists inside lists", async () => {
    const { github, clock } = rig();
    const { owner, repository } = uninstalled(0);
    const [pull] = pastPulls(1, clock.now);
    const many = (count, by, more = {}) =>
      Array.from({ length: count }, (_, position) => ({ by, at: pull.createdAt + position * 1_000, ...more }));
    const lists = {
      files: Array.from({ length: 230 }, (_, position) => `src/${position}.ts`),
      commits: many(120, "ana", { lines: 1 }),
      reviews: [...many(160, "bob"), { by: "cyd", at: pull.createdAt + HOUR }],
      comments: many(130, "dee"),
      reviewComments: [...many(160, "bob"), ...many(210, "cyd")],
    };
    github.importHistory(repository, [{ ...pull, ...lists }]);
    github.install(owner);
    await rig().settled();
    const [stored] = await storedPulls(sql, repository.id);
    for (const [name, list] of Object.entries(lists)) expect(stored[name], name).toHaveLength(list.length);
  });

  it("leaves quota for live work, and answers a pull request that arrives midway", async () => {
    const { github } = rig();
    const { owner, repository } = uninstalled(60);
    github.quotas.set(owner, { resource: "graphql", remaining: 1_000 });
    github.install(owner);
    await idle();
    const pull = openPull(repository);
    await idle();
    expect(outcome(pull)).toEqual(SERVED_ONCE);
    expect(pageCalls(owner)).toHaveLength(1);

    github.quotas.reset();
    // The process remembers the quota until the hour is over.
    await rig().restart();
    await idle({ hurrying: true });
    expect(await storedPulls(sql, repository.id)).toHaveLength(61);
  });

  it("keeps one retry for a pull request that finds nobody midway, however often it changes", async () => {
    const { github, app, clock } = rig();
    const { owner, repository } = uninstalled(0);
    const page = github.faults.hold({ route: "graphql", account: owner });
    github.install(owner);
    await page.reached;
    clock.now += 1_000;
    const { pacing } = app.services;
    const { backfillWait } = pacing;
    pacing.backfillWait = HOUR;
    const pull = openPull(repository).label("bug").label("urgent");
    await idle({ running: 1 });
    const { scheduled } = await countJobs(sql);
    pacing.backfillWait = backfillWait;
    page.release();
    await idle({ hurrying: true });
    expect(scheduled).toBe(1);
    expect(await listDecisions(sql, { repositoryId: repository.id, number: pull.number })).toHaveLength(1);
  });

  it("holds up no new pull request while every background worker is stuck", async () => {
    const { github } = rig();
    const { repository } = await installed(rig());
    const pages = Array.from({ length: 6 }, () => uninstalled(1)).map(({ owner }) => {
      github.install(owner);
      return github.faults.hold({ route: "graphql", account: owner });
    });
    await Promise.all(pages.map((page) => page.reached));
    const pull = openPull(repository);
    await until(() => pull.appComments.length > 0);
    github.faults.clear();
    await rig().settled();
  });

  const HISTORIES = "../shared/history";
  it.skipIf(!existsSync(HISTORIES)).each(["django"])(
    "costs at most 10 points for 100 pull requests of %s",
    async (name) => {
      const history = await readRawHistory(`${HISTORIES}/${name}.jsonl.gz`);
      const github = await startStandIn();
      github.importHistory(github.createRepository(`ana/${name}`), history);
      const client = tokenClient(github.apiUrl, github.personalToken("ana"));
      const since = history.at(-1).createdAt - YEAR;
      let read = 0;
      for (let next = { cursor: null, size: FULL_PAGE }; next; ) {
        const page = await readHistoryPage(client, { owner: "ana", name }, { ...next, since }, { teams: false });
        read += page.snapshots.length;
        next = page.next;
      }
      await github.close();
      const per100 = (100 * github.calls.reduce((sum, call) => sum + call.points, 0)) / read;
      expect(per100).toBeLessThanOrEqual(10);
    },
  );
});

describe("GitHub's failures", () => {
  const quota = (options) => (github, owner) => github.quotas.set(owner, { resetInSeconds: 600, ...options });
  const secondary = (options) => (github, account) => github.faults.secondaryLimit({ account, ...options });
  const LIMITS = [
    ["the REST quota", quota({ resource: "core" })],
    ["the GraphQL quota", quota({ resource: "graphql" })],
    ["the GraphQL quota, spelt the other way", quota({ resource: "graphql", errorType: "RATE_LIMIT" })],
    ["a secondary 403", secondary({ status: 403, retryAfter: 600 })],
    ["a secondary 429", secondary({ status: 429, retryAfter: 600, route: "requested_reviewers" })],
  ];

  it("each kind of limit stops one installation for as long as GitHub says, and no other", async () => {
    const { github } = rig();
    const scenes = [...LIMITS, "unlimited"].map(() => uninstalled(6));
    for (const { owner } of scenes) github.install(owner);
    await rig().settled();
    for (const [position, [, limit]] of LIMITS.entries()) limit(github, scenes[position].owner);
    const pulls = scenes.map(({ repository }) => openPull(repository));
    await idle();
    expect(pulls.map(outcome)).toEqual([...LIMITS.map(() => LEFT_ALONE), SERVED_ONCE]);
    expect(
      await sql("select attempts, run_at > now() + interval '5 minutes' as waits from graphile_worker.jobs"),
    ).toEqual(LIMITS.map(() => ({ attempts: 0, waits: true })));

    const calls = github.calls.length;
    await hurry(sql);
    await idle();
    const refused = ({ status, route, points }) =>
      status === 403 || status === 429 || (route.endsWith("graphql") && !points);
    expect(github.calls.slice(calls).filter(refused)).toEqual([]);

    github.quotas.reset();
    await rig().restart();
    await idle({ hurrying: true });
    expect(pulls.map(outcome)).toEqual(pulls.map(() => SERVED_ONCE));
  });

  it("waits out a secondary limit that names no time", async () => {
    const { repository, owner } = await installed(rig());
    rig().github.faults.secondaryLimit({ account: owner, retryAfter: null, route: "/comments" });
    const pull = openPull(repository);
    await rig().settled();
    expect(outcome(pull)).toEqual(SERVED_ONCE);
    expect(await sql("select from failures where repository_id = $1", [repository.id])).toEqual([]);
  });

  it("doubles no write that landed and then answered 502", async () => {
    const { github } = rig();
    const { repository } = await installed(rig());
    for (const route of ["requested_reviewers", "/comments"])
      github.faults.fail({ route, method: "POST", when: "after" });
    const pull = openPull(repository);
    await idle({ hurrying: true });
    expect(outcome(pull)).toEqual(SERVED_ONCE);
    expect(
      github.calls.filter(({ path, route }) => path.includes(repository.fullName) && route.startsWith("POST")),
    ).toMatchObject([{ status: 502 }, { status: 502 }]);
  });

  it("gives up on a poisoned job, which holds up nothing else, not even its own pull request", async () => {
    const { repository, installation } = await installed(rig());
    const where = { installationId: installation.id, repositoryId: repository.id, number: 13 };
    await rig().app.services.queue.add(job("activity", { ...where, person: null }));
    const pull = openPull(repository);
    await idle();
    expect([pull.number, outcome(pull)]).toEqual([13, SERVED_ONCE]);
    await idle({ hurrying: true });
    expect(await countJobs(sql)).toMatchObject({ failed: 1 });
    expect(await sql("select from failures where repository_id = $1", [repository.id])).toHaveLength(11);
  });
});

describe("gaps", () => {
  it("catches up after downtime, and asks nobody about pull requests from before the installation", async () => {
    const { github, clock } = rig();
    const { owner, repository } = uninstalled(12);
    const beforeInstalling = openPull(repository);
    clock.now += HOUR;
    github.install(owner);
    await rig().settled();
    const pulls = {};
    const elsewhere = uninstalled(3);
    await rig().restart(async () => {
      github.webhooks.setTargets([]);
      clock.now += HOUR;
      pulls.old = openPull(repository);
      clock.now += 5 * DAY;
      for (const pull of [beforeInstalling, pulls.old]) pull.review("bob", "commented");
      pulls.unannounced = openPull(repository);
      pulls.merged = openPull(repository).merge();
      github.install(elsewhere.owner);
      github.webhooks.hold();
      pulls.command = repository.pull(1).comment("bob", "/suggest-reviewers help");
      github.webhooks.release();
    });
    await rig().settled();

    expect([beforeInstalling, pulls.merged].map(outcome)).toEqual([LEFT_ALONE, LEFT_ALONE]);
    expect([pulls.old, pulls.unannounced].map(outcome)).toEqual([SERVED_ONCE, SERVED_ONCE]);
    expect(pulls.command.reactions).toEqual(["+1"]);
    const stored = (await storedPulls(sql, repository.id)).slice(12);
    expect(stored.map(({ reviews }) => reviews.length)).toEqual([1, 1, 0, 0]);
    expect(await storedPulls(sql, elsewhere.repository.id)).toHaveLength(3);
  });

  it("catches up while running, however long ago the last catch-up was", async () => {
    const { github, app, clock } = rig();
    const { repository } = await installed(rig());
    clock.now += HOUR;
    github.webhooks.drop();
    const command = repository.pull(1).comment("bob", "/suggest-reviewers help");
    const pull = unannounced(github, () => openPull(repository));
    await rig().settled();
    clock.now += 6 * HOUR;
    await app.services.queue.add(job("upkeep", { afterDowntime: false }));
    await rig().settled();
    expect([command.reactions, outcome(pull)]).toEqual([["+1"], SERVED_ONCE]);
  });
});

describe("the endpoints", () => {
  const MEGABYTE = 1024 * 1024;
  const sign = (body, secret = rig().env.WEBHOOK_SECRET) =>
    `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const post = async (body, headers = {}) => {
    const answer = await fetch(`${rig().app.url}/api/github/webhooks`, {
      method: "POST",
      duplex: "half",
      body,
      headers: {
        "x-github-event": "pull_request",
        "x-github-delivery": "by-hand",
        "x-hub-signature-256": typeof body === "string" ? sign(body) : "sha256=0",
        ...headers,
      },
    });
    return `${answer.status} ${await answer.text()}`;
  };

  it.each([
    ["no signature", "{}", { "x-hub-signature-256": "" }, /^400 .*X-Hub-Signature-256/],
    ["another secret", "{}", { "x-hub-signature-256": sign("{}", "development") }, /^401 .*WEBHOOK_SECRET/],
    ["a short signature", "{}", { "x-hub-signature-256": "sha256=ab" }, /^401/],
    ["no body", "", {}, /^401/],
    ["broken JSON", '{"private words', {}, /^400 The body is not the JSON/],
    ["null", "null", {}, /^400/],
    ["missing fields", '{"action":"opened","installation":{"id":1}}', {}, /^400/],
    ["deep nesting", "[".repeat(100_000), {}, /^400/],
  ])("refuses a delivery with %s", async (_name, body, headers, answer) => {
    expect(await post(body, headers)).toMatch(answer);
  });

  it("takes a body of 25 MB, and refuses a larger one whether or not its length is declared", async () => {
    const atLimit = "{}".padEnd(25 * MEGABYTE);
    expect(await post(atLimit)).toMatch(/^200/);
    expect(await post(`${atLimit} `)).toMatch(/^413 .*25 MB/);
    expect(await post(new Blob([atLimit, " "]).stream())).toMatch(/^413/);
    expect(await post(new Blob(["{}"]).stream(), { "x-hub-signature-256": sign("{}") })).toMatch(/^200/);
  });

  it("is healthy, and shows metrics only to the holder of a token that the operator set", async () => {
    const { url, services } = rig().app;
    const metrics = (token) => fetch(`${url}/metrics`, { headers: token && { authorization: `Bearer ${token}` } });
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
    expect([(await metrics(undefined)).status, (await metrics("wrong")).status]).toEqual([401, 401]);
    await post("null");
    const text = await (await metrics("token-for-metrics")).text();
    expect(text).toMatch(/^reviewgraph_deliveries_total\{outcome="malformed"\} [1-9]/m);
    expect(text).toMatch(/^reviewgraph_queue_due_jobs \d/m);
    const byDefault = createRoutes(
      { ...services, settings: { ...services.settings, metricsToken: undefined } },
      () => {},
      undefined,
    );
    expect((await byDefault.request("/metrics", { headers: { authorization: "Bearer undefined" } })).status).toBe(404);
  });

  it("logs a delivery's id with the work that it causes, and no secret or comment at any level", async () => {
    const { github, env } = rig();
    const { repository } = await installed(rig());
    github.faults.fail({ route: "/comments", method: "POST" });
    const logged = github.webhooks.log.length;
    openPull(repository, { body: "private words" }).comment("bob", "private words");
    await idle({ hurrying: true });
    const { guid } = github.webhooks.log[logged];
    const messages = logLines.map((line) => JSON.parse(line)).filter(({ delivery }) => delivery === guid);
    expect(messages.map(({ msg }) => msg)).toEqual(expect.arrayContaining(["Delivery received", "Job failed"]));
    const everything = logLines.join("");
    const secrets = [env.WEBHOOK_SECRET, env.GITHUB_CLIENT_SECRET, env.METRICS_TOKEN, env.PRIVATE_KEY.split("\n")[1]];
    for (const secret of [...secrets, "ghs_", "eyJ", "postgres://", "private words", "<!-- reviewgraph"]) {
      expect(everything.includes(secret), secret).toBe(false);
    }
  });
});
