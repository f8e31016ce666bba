import { expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { LoadLog, REVIEW_LAPSES_AFTER } from "../../src/policy/load.js";
import { listLoads } from "../../src/store/workloads.js";
import { changes, useScenes } from "./scene.js";

const scene = useScenes();

it("frees someone from their limit while a pull request is a draft or abandoned", async () => {
  const { open, settle, clock } = await scene({ config: "count: 1\nspreadLoad: 0\nlimits: { default: 1 }" });
  const nextPick = async () => {
    const pull = await open();
    const { requested } = pull;
    pull.close();
    await settle();
    return requested;
  };
  const held = await open();
  expect([held.requested, await nextPick()]).toEqual([["bob"], ["cy"]]);
  held.convertToDraft();
  await settle();
  expect(await nextPick()).toEqual(["bob"]);
  held.ready();
  await settle();
  expect(await nextPick()).toEqual(["cy"]);
  clock.now += REVIEW_LAPSES_AFTER;
  expect(await nextPick()).toEqual(["bob"]);
  held.comment("ana", "Back on this.");
  await settle();
  expect(await nextPick()).toEqual(["cy"]);
});

it.each([1, 2])("spreads three pull requests in a minute over three equals, with count: %i", async (count) => {
  const equals = ["bob", "cy", "dee"];
  const history = changes(["api/a.ts"], { bob: 12 }).map((pull, age) => {
    const reviewer = equals[age % 3];
    const requests = [{ by: "ana", reviewer, at: pull.createdAt }];
    return { ...pull, requests, reviews: [{ ...pull.reviews[0], by: reviewer }] };
  });
  const { open } = await scene({ config: `count: ${count}`, history });
  const requested = [await open(), await open(), await open()].flatMap((pull) => pull.requested);
  expect(requested.sort()).toEqual(equals.flatMap((login) => Array(count).fill(login)));
});

it("reads the same load from the database as from the history", async () => {
  const { open, settle, clock, services, repository, installation } = await scene();
  const steps = [
    (pull) => pull.review(pull.requested[0]),
    (pull) => pull.request("fay"),
    (pull) => pull.review("fay", "changes_requested"),
    (pull) => pull.removeRequest(pull.requested[0]),
    (pull) => pull.merge(),
  ];
  for (const step of steps) {
    step(await open());
    await settle();
    clock.now += 4 * DAY;
  }
  const { index } = await services.graphs.current(repository.id);
  const where = { installationId: installation.id, repositoryId: repository.id, number: 0 };
  const stored = await listLoads(services.database.sql, where, clock.now);
  const expected = index.view(LoadLog).workloads({ agents: [] }, clock.now, 0);
  expect([...expected.values()].some(({ openReviews }) => openReviews > 0)).toBe(true);
  expect(stored.map(({ login }) => login).sort()).toEqual([...expected.keys()].sort());
  for (const load of stored) {
    const { fadedRequests, ...counts } = expected.get(load.login);
    expect(load, load.login).toMatchObject({ ...counts, fadedRequests: expect.closeTo(fadedRequests, 4) });
  }
});
