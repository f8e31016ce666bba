import { describe, expect, it } from "vitest";
import { MINUTE } from "../../src/history/time.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { CONFIG, changes, useScenes, WRITERS } from "../bot/scene.js";
import { readSection, signedInAt } from "./visitor.js";

const scene = useScenes({ app: { pages: createDashboard } });

describe("an error in the organisation's config", () => {
  const defaults = { [CONFIG]: "cuont: 1" };

  it("is listed once, with the repositories that it stops", async () => {
    const world = await scene({ defaults, others: { web: {}, cli: { config: "mdoe: shadow" } } });
    const { rows } = await readSection(world, `/orgs/${world.owner}`, "Config errors");
    expect(rows).toEqual([
      expect.stringMatching(/^\.github, api, cli, web request nobody until this is fixed.The organisation's.*cuont/),
      expect.stringMatching(/^cli requests nobody.*mdoe/),
    ]);
    expect(rows[0].match(/line 1/g)).toHaveLength(1);
  });

  it.each([true, false])(
    "is hidden from an outside collaborator if .github is private: %s",
    async (privateDefaults) => {
      const world = await scene({ defaults, privateDefaults, private: true, people: [...WRITERS, "contractor"] });
      const visitor = await signedInAt(world, "contractor");
      const errors = await visitor.section(`/repos/${world.repository.fullName}`, "Config errors");
      const home = await visitor.section("/", world.owner);
      expect([errors !== undefined, home.includes("1 error")]).toEqual([!privateDefaults, !privateDefaults]);
      const { number } = await world.open({ reviewers: ["bob"] });
      for (const page of ["waiting", `pull/${number}?person=cy`, "reviewers?paths=a.ts"]) {
        const html = await visitor.html(`/repos/${world.repository.fullName}/${page}`);
        expect(/config is/.test(html), page).toBe(!privateDefaults);
      }
    },
  );
});

it("says that an installation is suspended, until it is resumed", async () => {
  const world = await scene();
  const visitor = await signedInAt(world);
  const says = async () =>
    (await visitor.html("/")).includes(`<b>${world.owner}</b>: the app is installed but suspended`);
  expect(await says()).toBe(false);
  world.installation.suspend();
  await world.settle();
  expect(await says()).toBe(true);
  world.installation.unsuspend();
  await world.settle();
  expect([await says(), await visitor.status(`/orgs/${world.owner}`)]).toEqual([false, 200]);
});

describe("a person's reviews", () => {
  it("follow them through a rename that no webhook told of", async () => {
    const world = await scene({ people: [...WRITERS, "gus"] });
    await world.open({ title: "Waits for Gus", reviewers: ["gus"] });
    const own = await signedInAt(world, "gus");
    world.github.user("gus").rename("august");
    world.clock.now += 3 * MINUTE;
    expect(await own.section("/", "Your reviews")).toContain("Waits for Gus");
    const colleague = await signedInAt(world);
    for (const login of ["gus", "@August"]) {
      expect(await colleague.html(`/orgs/${world.owner}/people/${login}`)).toMatch(/<h1>august<.*Waits for Gus/s);
    }
  });

  it("are not shown as empty for a mistyped login, which looks like someone whom the viewer may not know", async () => {
    const history = changes(["keys.txt"], { auditor: 12 });
    const world = await scene({ history: [], others: { vault: { private: true, people: ["auditor"], history } } });
    const visitor = await signedInAt(world);
    const page = (login: string) => visitor.html(`/orgs/${world.owner}/people/${login}`);
    expect(await page("fay")).toContain("Open reviews");
    expect(await page("fayy")).toMatch(/Nobody called.*Did you mean <a[^>]*\/people\/fay">/s);
    expect((await page("auditor")).replaceAll("auditor", "unheard")).toBe(await page("unheard"));
  });
});
