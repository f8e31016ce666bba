import { afterEach, expect, it, vi } from "vitest";
import { checkDatabase } from "../../src/bot/doctor/check-database.js";
import { job, later } from "../../src/bot/job-catalogue.js";
import { HOUR, MINUTE } from "../../src/history/time.js";
import { findTrouble } from "../../src/store/trouble.js";
import { SERVER_URL } from "../support/database.js";
import { useRig } from "../support/rig.js";
import { installed, newOrganisation, outcomeOf, pathOf, SERVED_ONCE } from "./support/scenes.js";
import { until, untilIdle } from "./support/waiting.js";

const rig = useRig();
const sql = (text, values?) => rig().app.services.database.sql(text, values);
const idle = (options?) => untilIdle(rig().github, sql, options);
const openPull = (repository) => repository.openPull({ author: "ana", files: [pathOf(1)] });
const toFix = async () =>
  (await checkDatabase(rig().app.services.settings)).filter(({ fix }) => fix).map(({ detail }) => detail);
const gauge = async (name) =>
  (await rig().app.services.metrics.registry.getSingleMetric(`reviewgraph_${name}`).get()).values[0].value;
const catchUp = async () => {
  await rig().app.services.queue.add(job("upkeep", { afterDowntime: true }));
  await idle();
};
afterEach(() => vi.restoreAllMocks());

it("serves one installation while others' calls hang, and gives a lone one eight workers", async () => {
  const { github } = rig();
  const scenes = [await installed(rig()), await installed(rig()), await installed(rig())];
  const running = async () => (await sql("select from graphile_worker.jobs where locked_at is not null")).length;
  const pulls = [];
  for (const [{ owner, repository }, workers] of [
    [scenes[0], 8],
    [scenes[1], 8 + 4],
  ]) {
    github.faults.hold({ account: owner, rate: 1 });
    github.webhooks.hold();
    for (let count = 0; count < 20; count++) pulls.push(openPull(repository));
    github.webhooks.release();
    await github.settled();
    await until(async () => (await running()) >= workers);
  }
  const served = openPull(scenes[2].repository);
  await until(async () => served.appComments.length > 0 && (await running()) === 12);
  expect(await sql("select from failures")).toEqual([]);
  github.faults.clear();
  await rig().settled();
  expect(pulls.filter((pull) => pull.appComments.length !== 1)).toEqual([]);
});

it.each([
  ["sync", "graphql"],
  ["installation", "/installation/repositories"],
])("reports a repository whose %s job always fails, until it passes", async (name, route) => {
  const { github } = rig();
  const sound = await installed(rig());
  const { owner, repository } = await installed(rig());
  github.faults.fail({ account: owner, route, status: 501, rate: 1 });
  await catchUp();
  expect(await toFix()).toEqual([]);
  await catchUp();
  await catchUp();
  expect(await toFix()).toContainEqual(expect.stringMatching(`^${owner}/api stuck since .* failed "${name}" jobs`));
  expect(await gauge("stuck_repositories")).toBe(1);
  const { stuck } = await findTrouble(sql, [repository.id]);
  expect(stuck.find(({ job }) => job === name)).toMatchObject({ repositories: [{ id: repository.id }] });
  expect((await findTrouble(sql, [sound.repository.id])).stuck).toEqual([]);

  github.faults.clear();
  await idle({ hurrying: true });
  expect([await toFix(), await gauge("stuck_repositories")]).toEqual([[], 0]);
});

// The embedded database shares this process, and so its clock.
it.skipIf(!SERVER_URL)(
  "reports a clock that disagrees with the database's, and still waits as long as it means to",
  async () => {
    const { now } = Date;
    const { queue } = rig().app.services;
    vi.spyOn(Date, "now").mockImplementation(() => now() - 10 * MINUTE);
    expect(await toFix()).toEqual(["is 600 s behind the database's"]);
    expect(await gauge("clock_skew_seconds")).toBeCloseTo(-600, -1);
    await queue.add(later(job("directory", { installationId: 1 }), 5 * MINUTE));
    expect(await sql("select from graphile_worker.jobs where run_at > now() + interval '4 minutes'")).toHaveLength(1);
    vi.restoreAllMocks();
    await idle({ hurrying: true });
  },
);

it("reports an exhausted quota, but not a backfill that leaves some for live work", async () => {
  const { github, clock } = rig();
  const sound = await installed(rig());
  const { owner, repository } = newOrganisation(github, clock.now, { pulls: 60 });
  github.quotas.set(owner, { resource: "graphql", remaining: 1_000 });
  github.install(owner);
  await idle();
  expect(await toFix()).toEqual([]);

  github.quotas.set(owner, { resource: "graphql", resetInSeconds: HOUR / 1000 });
  const pull = openPull(repository);
  await idle();
  expect(await toFix()).toEqual([expect.stringContaining(`${owner} has exhausted GitHub's rate limit until`)]);
  expect(await gauge("exhausted_quotas")).toBe(1);
  expect((await findTrouble(sql, [repository.id])).exhausted).toMatchObject([{ account: owner }]);
  expect((await findTrouble(sql, [sound.repository.id])).exhausted).toEqual([]);

  github.quotas.reset();
  await rig().restart();
  await idle({ hurrying: true });
  expect(outcomeOf(github, pull)).toEqual(SERVED_ONCE);
});

it("is unhealthy for as long as deliveries cannot be stored, though reads still work", async () => {
  const { github, app } = rig();
  const { repository } = await installed(rig());
  const health = async () => (await fetch(`${app.url}/healthz`)).status;
  await sql(`create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
    create trigger no_room before insert on graphile_worker._private_jobs execute function no_room()`);
  openPull(repository);
  await github.settled();
  expect([github.webhooks.log.at(-1).statusCode, await health(), await health()]).toEqual([503, 503, 503]);
  await sql("drop function no_room cascade");
  expect(await health()).toBe(200);
  await rig().settled();
});
