import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY } from "../../src/history/time.js";
import { countFailure, markQuotaExhausted } from "../../src/store/trouble.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { CONFIG, changes, useScenes } from "../bot/scene.js";
import { readSection as read } from "./visitor.js";

const scene = useScenes({ app: { pages: createDashboard } });

const overview = (world, title: string) => read(world, `/orgs/${world.owner}`, title);
const WAITING = "Waiting for a reviewer";

describe("what is waiting", () => {
  it("lists what waits for a reviewer, oldest first, with whose turn it is, why, and the next step", async () => {
    const world = await scene({ config: "count: 1\npool: [bob]\nskip: { labels: [wip] }" });
    const silent = await world.open({ title: "Silent" });
    (await world.open({ title: "Approved", reviewers: ["cy", "dee"] })).review("cy");
    (await world.open({ title: "With its author" })).review("bob", "changes_requested");
    await world.open({ title: "Draft", draft: true });
    (await world.open({ title: "Skipped", labels: ["wip"] })).review("passer-by", "commented");
    await world.settle();
    world.clock.now += 2 * DAY;
    await world.open({ title: "Fresh" });
    await world.open({ title: "Nobody", author: "bob" });
    const { rows, links } = await overview(world, WAITING);
    expect(rows).toEqual([
      expect.stringMatching(
        /^Silent.* by ana · Details \| bob Overdue \| 2 days \| bob was requested by the bot.*They review/,
      ),
      expect.stringMatching(/^Skipped.*No reviewer \| 2 days \| .*skipped because it has the label wip/),
      expect.stringMatching(/^Fresh.* \| bob \| 2 minutes/),
      expect.stringMatching(/^Nobody.*No reviewer \| 1 minute \| Nobody can be asked.*request a reviewer by hand/),
    ]);
    expect(links.slice(0, 2)).toEqual(
      ["", "^/repos/.*"].map((start) => expect.stringMatching(`${start}/api/pull/${silent.number}$`)),
    );
    expect((await read(world, `/orgs/${world.owner}/waiting`, "Waiting for the author")).rows).toEqual([
      expect.stringMatching(/^With its author.*The author \| 2 days \| bob requested changes/),
    ]);
    expect((await read(world, `/repos/${world.repository.fullName}`, WAITING)).rows).toEqual(rows);
  });

  it("does not count a weekend as silence", async () => {
    const world = await scene();
    world.clock.now += 4 * DAY;
    await world.open();
    world.clock.now += 3 * DAY;
    expect((await overview(world, WAITING)).rows).toEqual([expect.not.stringContaining("Overdue")]);
    world.clock.now += DAY;
    expect((await overview(world, WAITING)).rows).toEqual([expect.stringContaining("Overdue")]);
  });

  it("pages a long list, and keeps what was given up on apart", async () => {
    const open = changes(["a.ts"], {}, { closedAt: undefined, merged: false });
    const old = open.slice(0, 2).map((pull) => ({ ...pull, createdAt: pull.createdAt - 100 * DAY }));
    const world = await scene({ config: "mode: off", history: [...Array(9).fill(open).flat(), ...old] });
    const path = `/orgs/${world.owner}/waiting`;
    expect((await overview(world, WAITING)).links.slice(-2)).toEqual([path, `${path}?dormant`]);
    expect((await read(world, path, "108 pull requests")).links).toContain("?from=100");
    expect((await read(world, `${path}?from=100`, "108 pull requests")).rows).toHaveLength(8);
    expect((await read(world, `${path}?dormant`, "2 pull requests")).rows).toHaveLength(2);
  });

  it("gives people their own list, which their count opens too", async () => {
    const world = await scene({ config: "mode: off" });
    await world.open({ title: "Quiet", reviewers: ["bob"] });
    world.clock.now += 20 * DAY;
    (await world.open({ title: "Begun", reviewers: ["bob"] })).review("bob", "commented");
    (await world.open({ title: "Done", reviewers: ["bob"] })).review("bob");
    (await world.open({ title: "Sent back", reviewers: ["bob"] })).review("bob", "changes_requested");
    await world.open({ title: "Asked", reviewers: ["bob"] });
    await world.catchUp();
    const counts = await overview(world, "Open reviews");
    expect(counts.rows).toEqual(["bob | 2"]);
    const list = await read(world, counts.links[0], "Open reviews");
    expect(list.rows).toEqual(
      [/^Begun.*no verdict/, /^Asked.*requested/, /^Quiet/].map((row) => expect.stringMatching(row)),
    );
    expect((await read(world, counts.links[0], "Waiting for others")).rows).toEqual([
      expect.stringMatching(/^Sent back/),
    ]);
    expect(list.text).toContain("1 more, on which nothing has happened for 14 days");
    expect((await read(world, "/", "Your reviews", "bob")).rows).toEqual(expect.arrayContaining(list.rows));
  });
});

describe("load", () => {
  it("counts colleagues only: no passer-by, no bot, and nobody who has left", async () => {
    const world = await scene({
      config: "mode: off\npool: [jean-bot]",
      people: ["ana", "bob", "cy", "contractor", "jean-bot", "lint-bot"],
    });
    const pull = await world.open({ reviewers: ["bob", "jean-bot", "cy", "contractor", "lint-bot"] });
    for (const login of ["passer-by", "cy", "contractor", "ana"]) pull.review(login, "commented");
    await world.settle();
    world.repository.removeCollaborator("cy");
    world.organisation.removeMember("cy");
    await world.settle();
    expect((await overview(world, "Open reviews")).rows).toEqual(["bob | 1", "contractor | 1", "jean-bot | 1"]);
  });

  it("shows how evenly requests fell, with those who had none", async () => {
    const world = await scene({
      config: "mode: off",
      others: { db: { history: changes(["sql/a.sql"], { dee: 12 }) } },
    });
    for (const login of ["bob", "bob", "bob", "cy"]) await world.open({ reviewers: [login] });
    const { text, rows } = await overview(world, "How evenly requests fell");
    expect(rows).toEqual(["bob | 3", "cy | 1", "ana | 0", "dee | 0", "fay | 0"]);
    expect(text).toMatch(/Unevenness is 70\..*75% of 4 requests; the mean is 0.8/);
  });
});

describe("who is away", () => {
  it("joins overlapping absences, and says where one holds", async () => {
    const world = await scene({
      config: `absences:
        - { who: bob, until: 2026-06-10 }
        - { who: bob, from: 2026-06-08, until: 2026-06-20 }
        - { who: bob, from: 2026-06-21, until: 2026-06-22 }
        - { who: cy, from: 2026-06-04, until: 2026-06-09 }
        - { who: dee, until: 2026-05-01 }`,
      others: { web: {}, docs: {} },
    });
    await world.say(await world.open(), "cy", "/suggest-reviewers away until 2026-06-05");
    await world.say(await world.open(), "fay", "/suggest-reviewers away from 2026-07-01");
    expect((await overview(world, "Away")).rows).toEqual([
      "bob until 22 Jun 2026, only in api",
      "cy until 5 Jun 2026, except in api",
      "cy until 9 Jun 2026, only in api",
      "fay from 1 Jul 2026 with no end date",
    ]);
  });

  it("leaves out what only a private .github repository says", async () => {
    const defaults = { [CONFIG]: "absences: [{ who: bob }]" };
    const world = await scene({ defaults, privateDefaults: true });
    world.defaultsRepository.removeCollaborator("cy");
    await world.settle();
    expect((await overview(world, "Away")).rows).toEqual([expect.stringMatching(/^bob/)]);
    expect((await read(world, `/orgs/${world.owner}`, "Away", "cy")).rows).toEqual([]);
  });

  it("has a member who has done nothing yet, and nobody who has left", async () => {
    const world = await scene({ config: "absences: [{ who: '@Newbie' }, { who: dee }]" });
    world.organisation.addMember("newbie");
    await world.say(await world.open(), "cy", "/suggest-reviewers away");
    for (const login of ["cy", "dee"]) {
      world.repository.removeCollaborator(login);
      world.organisation.removeMember(login);
    }
    await world.settle();
    expect((await overview(world, "Away")).rows).toEqual(["newbie with no end date"]);
  });
});

it("tells of a wrong clock, a stuck repository and a quota that is used up", async () => {
  const world = await scene();
  const { sql } = world.services.database;
  expect((await overview(world, "Needs attention")).text).toBeUndefined();
  const sync = { job: "sync", installationId: world.installation.id, repositoryId: world.repository.id };
  vi.spyOn(Date, "now").mockImplementation(() => performance.timeOrigin + performance.now() + 600_000);
  onTestFinished(() => void vi.restoreAllMocks());
  expect((await overview(world, "Needs attention")).text).toContain("10 minutes ahead of its database's");
  vi.restoreAllMocks();
  for (let tries = 0; tries < 3; tries++) await countFailure(sql, sync, world.clock.now, "Too large");
  await markQuotaExhausted(sql, world.installation.id, Date.now() + DAY);
  for (const path of ["/", `/orgs/${world.owner}`, `/repos/${world.repository.fullName}`]) {
    expect((await read(world, path, "Needs attention")).text).toMatch(
      /api: stuck.*3 times.*Too large.*quota is used up/,
    );
  }
});
