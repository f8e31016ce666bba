import { describe, expect, it } from "vitest";
import { listAbsenceSpans } from "../../src/store/absences.js";
import { erasePerson } from "../../src/store/people.js";
import { createWeb } from "../../src/web/web.js";
import { CONFIG, useScenes, WRITERS } from "../bot/scene.js";
import { readSection, signedInAt } from "./visitor.js";

const scene = useScenes({ app: { pages: createWeb } });

const away = (world, login?: string) => readSection(world, `/orgs/${world.owner}`, "Away", login);
const stored = (world) => listAbsenceSpans(world.services.database.sql, world.installation.id, world.clock.now);

async function formOf(world, login: string) {
  const visitor = await signedInAt(world, login);
  const path = `/orgs/${world.owner}/absences`;
  return {
    page: () => visitor.html(path),
    post: (fields, headers: object = { origin: world.appUrl }) =>
      visitor.fetch(path, { method: "POST", body: new URLSearchParams(fields), headers: { ...headers } }),
  };
}

describe("booking on the dashboard", () => {
  it.each([
    ["Asia/Singapore", "2026-06-07T16:00Z", "2026-06-12T16:00Z"],
    ["America/Los_Angeles", "2026-06-08T07:00Z", "2026-06-13T07:00Z"],
  ])("takes and shows the days of someone in %s", async (timezone, from, to) => {
    const config = `people: { ORG/far: { timezone: ${timezone} } }`;
    const world = await scene({ others: { web: { config } }, teams: { far: { members: ["bob"] } } });
    const bob = await formOf(world, "bob");
    expect((await bob.post({ from: "2026-06-08", until: "2026-06-12" })).status).toBe(303);
    expect(await stored(world)).toEqual([{ login: "bob", from: Date.parse(from), to: Date.parse(to) }]);
    expect(await bob.page()).toContain("Away from 8 Jun 2026 until 12 Jun 2026");
    expect((await away(world)).rows).toEqual(["bob from 8 Jun 2026 until 12 Jun 2026"]);
  });

  it("hands a review over at once, and lets only that person end the absence", async () => {
    const world = await scene({ config: "count: 1\npool: [bob, cy]\nspreadLoad: 0" });
    const pull = await world.open();
    const [bob, cy] = [await formOf(world, "bob"), await formOf(world, "cy")];
    await bob.post({ from: "", until: "2026-06-30", login: "cy" });
    await world.settle();
    expect(world.pinged(pull)).toEqual(["bob", "cy"]);
    const cancel = /name="cancel" value="([^"]+)"/.exec(await bob.page())![1];
    expect(await cy.page()).not.toContain(cancel);
    expect((await cy.post({ cancel })).status).toBe(400);
    expect(await stored(world)).toHaveLength(1);
    expect((await bob.post({ cancel })).status).toBe(303);
    expect(await stored(world)).toEqual([]);
  });

  it("works together with the commands", async () => {
    const world = await scene();
    const pull = await world.open();
    await (await formOf(world, "bob")).post({});
    expect((await away(world)).rows).toEqual(["bob with no end date"]);
    await world.say(pull, "bob", "/reviewgraph back");
    expect(await stored(world)).toEqual([]);
  });

  it("refuses other sites, strangers, erased people and bad dates, and takes an outside collaborator's", async () => {
    const world = await scene({ people: [...WRITERS, "contractor", "erased"] });
    world.github.user("stranger");
    const bob = await formOf(world, "bob");
    for (const headers of [{}, { origin: "null" }, { origin: "https://other.example", "sec-fetch-site": "same-site" }])
      expect((await bob.post({}, headers)).status).toBe(403);
    expect((await (await formOf(world, "stranger")).post({})).status).toBe(404);
    expect((await bob.post({ from: "9".repeat(2_000) })).status).toBe(413);
    expect(await (await bob.post({ until: "12/6" })).text()).toContain("such as 2026-06-30");
    expect(await (await bob.post({ from: "2026-07-02", until: "2026-07-01" })).text()).toMatch(
      /before the first day.*value="2026-07-02"/,
    );
    const erased = await formOf(world, "erased");
    await erasePerson(world.services.database, { id: world.github.user("erased").id, login: "erased" });
    expect(await (await erased.post({})).text()).toContain("Your data was erased");
    expect(await stored(world)).toEqual([]);
    await (await formOf(world, "contractor")).post({});
    expect((await away(world)).rows).toEqual(["contractor with no end date"]);
  });
});

describe("who is away", () => {
  it("lists whole teams, and a secret one without its name or members", async () => {
    const world = await scene({
      config: `teams: { oncall: [dee, ORG/hidden] }
absences: [{ who: ORG/core, until: 2026-06-05 }, { who: oncall, from: 2026-07-01 }, { who: ORG/hidden }]`,
      teams: { core: { members: ["bob", "cy"] }, hidden: { members: ["fay"], secret: true } },
    });
    expect((await away(world)).rows).toEqual([
      "A secret team with no end date",
      `${world.owner}/core until 5 Jun 2026 bob, cy`,
      "oncall from 1 Jul 2026 with no end date dee",
    ]);
  });

  it("does not take a config that the viewer cannot see for one without the absence", async () => {
    const defaults = { [CONFIG]: "absences: [{ who: bob }]" };
    const world = await scene({ defaults, privateDefaults: true, private: true, others: { site: {} } });
    world.defaultsRepository.removeCollaborator("cy");
    for (const repository of [world.defaultsRepository, world.repository]) repository.removeCollaborator("dee");
    await world.settle();
    expect((await away(world, "cy")).rows).toEqual(["bob with no end date"]);
    expect((await away(world, "dee")).text).toContain("Nobody has an absence that you can see");
  });
});
