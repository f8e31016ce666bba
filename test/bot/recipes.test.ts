import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { HOUR } from "../../src/history/time.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { changes, useScenes } from "./scene.js";

const scene = useScenes();
const sections = readFileSync("docs/guide/recipes.md", "utf8").split(/^## /m);
const RECIPES = new Map(
  sections.flatMap((section) => {
    const yaml = /```yaml\n([^`]+)/.exec(section)?.[1];
    return yaml ? [[section.split("\n")[0], yaml]] : [];
  }),
);
const teamsOf = (members) =>
  Object.fromEntries(Object.entries(members).map(([slug, list]) => [slug, { members: list }]));

async function following(title, options = {}) {
  const stage = await scene({ config: RECIPES.get(title).replaceAll("acme/", "ORG/"), ...options });
  const askedFor = async (fields = {}) => {
    const pull = await stage.open(fields);
    expect(pull.appComments.map(({ body }) => body).join()).not.toMatch(/not found|matches nobody/);
    return pull.requested.toSorted();
  };
  return { ...stage, askedFor };
}

it("has eight recipes, each valid and without a line that has no effect", () => {
  const loaded = [...RECIPES.values()].map((repository) => loadConfig({ repository }));
  expect(loaded).toMatchObject(Array(8).fill({ problems: [], notes: [] }));
});

it("A small team", async () => {
  const { open, clock, catchUp, github } = await following("A small team", {
    history: changes(["api/a.ts"], { fay: 12, bob: 6 }),
  });
  expect((await open()).requested).toEqual(["bob"]);
  clock.now += 25 * HOUR;
  await catchUp();
  expect(github.notifications.splice(0).filter(({ kind }) => kind === "mention")).toMatchObject([{ to: "bob" }]);
});

it("A monorepo", async () => {
  const teams = teamsOf({ backend: ["cy"], frontend: ["dee"], seniors: ["fay"] });
  const { askedFor } = await following("A monorepo", { teams });
  expect(await askedFor()).toEqual(["cy"]);
  expect(await askedFor({ files: ["api/a.ts", "web/src/a.tsx"] })).toEqual(["cy", "dee"]);
  expect(await askedFor({ files: [{ path: "api/a.ts", additions: 500 }] })).toEqual(["cy", "fay"]);
  expect(await askedFor({ files: ["docs/a.md"] })).toEqual([]);
});

it("Dependabot", async () => {
  const { askedFor } = await following("Dependabot", { teams: teamsOf({ platform: ["fay"] }) });
  expect(await askedFor({ author: "dependabot[bot]" })).toEqual(["fay"]);
  expect(await askedFor()).toEqual(["bob"]);
});

it("Coding agents", async () => {
  const { askedFor, repository, settle } = await following("Coding agents", { people: ["ana", "bob", "cy"] });
  const byAgent = { author: "acme-agent[bot]", reviewers: ["ana"] };
  const copilots = repository.openAgentPull({ promptedBy: "ana", files: ["api/a.ts"] });
  await settle();
  expect(copilots.requested.toSorted()).toEqual(["ana", "bob", "cy"]);
  for (let count = 0; count < 3; count++) expect(await askedFor(byAgent)).toEqual(["ana", "bob", "cy"]);
  expect(await askedFor(byAgent)).toEqual(["ana"]);
});

it("Hotfixes", async () => {
  const teams = teamsOf({ "west-coast": ["bob"], europe: ["cy"] });
  const { askedFor, open } = await following("Hotfixes", { teams, people: ["ana", "bob", "cy"] });
  for (let count = 0; count < 3; count++) await open({ reviewers: ["bob", "cy"] });
  expect(await askedFor()).toEqual([]);
  expect(await askedFor({ labels: ["hotfix"] })).toEqual(["cy"]);
});

it("An open-source project", async () => {
  const { open, settle } = await following("An open-source project", { teams: teamsOf({ maintainers: ["dee"] }) });
  const pull = await open({ author: "eli", fork: true });
  expect(pull.requested).toEqual([]);
  pull.label("ready for review", "bob");
  await settle();
  expect(pull.requested).toEqual(["dee"]);
});

it.each([
  ["the morning in Berlin", 0, "cy"],
  ["the morning in Los Angeles", 9, "bob"],
])("Several time zones, in %s", async (_, hours, login) => {
  const history = changes(["api/a.ts"], { bob: 12, cy: 12 });
  const { askedFor, clock } = await following("Several time zones", {
    history,
    teams: teamsOf({ "west-coast": ["bob"] }),
  });
  clock.now += hours * HOUR;
  expect(await askedFor()).toEqual([login]);
});

it("Moving from GitHub's team assignment", async () => {
  const teams = teamsOf({ backend: ["cy", "dee", "fay"] });
  const { askedFor, github, owner } = await following("Moving from GitHub's team assignment", { teams });
  expect(await askedFor()).toEqual(["cy", "dee"]);
  const notified = github.notifications.filter(({ repository }) => repository === `${owner}/api`);
  expect(notified.map(({ to }) => to).sort()).toEqual(["cy", "dee"]);
});
