import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { HOUR } from "../../src/history/time.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { CONFIG, changes, USUAL_HISTORY, useScenes } from "../bot/scene.js";
import { GIT_COMMANDS, gitWith } from "../support/real-git.js";
import { signedInAt, Visitor } from "./visitor.js";

const scene = useScenes({ app: { pages: createDashboard } });

/** The page's text, and the people whom it says that the bot would ask. */
async function ask(world, fields = {}) {
  const body = new URLSearchParams({ paths: "api/a.ts", author: "ana", ...fields });
  const visitor = await signedInAt(world);
  const page = await (
    await visitor.fetch(`/repos/${world.repository.fullName}/reviewers`, { method: "POST", body })
  ).text();
  const { document } = parseHTML(page);
  const people = [...document.querySelectorAll(".person")].filter((row) => row.textContent.includes("Would be asked"));
  return { text: document.body.textContent, picks: people.map((row) => row.querySelector("bdi").textContent) };
}

it.each([
  ["@fay", ["bob"]],
  ["@Bob @ana @eli", ["cy"]],
  ["@ORG/backend", ["bob", "dee"]],
  ["@ORG/backend @fay @cy", []],
])("counts the code owners whom GitHub would request: %s", async (owners, picks) => {
  const world = await scene({
    teams: { backend: { members: ["dee", "fay"] } },
    files: { CODEOWNERS: `/api/ ${owners}` },
  });
  const answer = await ask(world);
  expect(answer.picks).toEqual(picks);
  expect(answer.text).toContain("GitHub itself would request these code owners");
  expect(world.pinged(await world.open()).sort()).toEqual(picks);
});

it("names whom the bot then asks, where people differ in the kind of change that they review", async () => {
  const sized = (lines: number, title, reviewsBy) => changes(["api/a.ts"], reviewsBy, { lines, title });
  const history = [
    ...sized(1, "Fix typo", { bob: 12 }),
    ...sized(30, "Tidy cache", { cy: 12 }),
    ...sized(2_000, "Rewrite parser", { dee: 12 }),
  ];
  const world = await scene({ config: "count: 1\nspreadLoad: 0", history });
  const named = [];
  for (const [typed, lines, title] of [
    ["", 30, "Tidy cache"],
    ["1", 1, "Fix typo"],
    ["2,000", 2_000, "Rewrite parser"],
  ]) {
    const { picks } = await ask(world, { lines: typed, title });
    expect(
      world.pinged(await world.open({ files: [{ path: "api/a.ts", additions: lines, deletions: 0 }], title })),
    ).toEqual(picks);
    named.push(...picks);
  }
  expect(new Set(named).size).toBeGreaterThan(1);
});

it("applies rules by label and size, and to a new directory typed without its slash", async () => {
  const rules =
    "[{ paths: [services/tax/], reviewers: [fay] }, { labels: [security], minLines: 50, reviewers: [dee] }]";
  const world = await scene({ config: `count: 1\nrules: ${rules}` });
  expect((await ask(world, { paths: "services/tax" })).picks).toEqual(["fay"]);
  expect((await ask(world, { labels: "bug, Security", lines: "80" })).picks).toEqual(["dee"]);
  expect((await ask(world, { labels: "security", lines: "8" })).picks).toEqual(["bob"]);
});

it("reads a paste whole, and says how", async () => {
  const history = [...USUAL_HISTORY, ...changes(["docs/café.md"], { fay: 12 })];
  const world = await scene({ config: "count: 1", history });
  const quoted = await ask(world, { paths: '"docs/caf\\303\\251.md"' });
  expect(quoted).toEqual({ picks: ["fay"], text: expect.stringContaining("Read as 1 path: docs/café.md.") });
  const paths = Array.from({ length: 900 }, (_, number) => `文档/用户指南/第${number}章安装与配置.md`).join("\r\n");
  expect((await ask(world, { paths })).text).toContain("Read as 900 paths");
});

it.each([
  [{ paths: " \n" }, "at least one"],
  [{ paths: Array.from({ length: 3_001 }, (_, number) => `${number}.ts`).join(" ") }, "3,001 paths"],
  [{ paths: "a ".repeat(30_000) }, "20,000 words"],
  [{ paths: "a".repeat(6_000_000) }, "too much text"],
  [{ paths: "a\0b" }, "control characters"],
  [{ paths: "a/".repeat(200) }, "deep"],
  [{ author: "bobb" }, "Did you mean bob?"],
  [{ author: "somebody-else" }, "write newcomer"],
  [{ paths: " .../deep/a.ts | 2 +-" }, "git diff --name-status"],
  [{ lines: "many" }, "whole number"],
])("names what is wrong with a question: %#", async (fields, problem) => {
  expect(await ask(await scene({ history: [] }), fields)).toEqual({
    picks: [],
    text: expect.stringContaining(problem),
  });
});

it("takes the viewer for the author, unless another is named", async () => {
  const world = await scene({ config: "count: 1\nrules: [{ authors: [ana], reviewers: [fay] }]" });
  expect(await ask(world, { author: " " })).toEqual({ picks: ["fay"], text: expect.stringContaining("author is ana") });
  expect(await ask(world, { author: "newcomer" })).toEqual({
    picks: ["bob"],
    text: expect.stringContaining("a newcomer"),
  });
});

it("names whom the bot then asks, from whatever real git prints for a change with a rename", async () => {
  const history = [...USUAL_HISTORY, ...changes(["docs/old.md"], { fay: 12 })];
  const world = await scene({ config: "count: 1", history });
  const git = gitWith(["docs/old.md"]);
  git("mv", "docs/old.md", "moved.md");
  for (const command of GIT_COMMANDS) {
    const { picks, text } = await ask(world, { paths: git(...command.split(" ")).replaceAll("\n", "\r\n") });
    expect([picks, text], command).toEqual([["fay"], expect.stringContaining("Read as 1 path: moved.md.")]);
  }
  const files = [{ path: "moved.md", previousPath: "docs/old.md" }];
  expect(world.pinged(await world.open({ files }))).toEqual(["fay"]);
});

it("follows a config whose push was never announced", async () => {
  const world = await scene();
  world.github.webhooks.drop({ event: "push" });
  world.repository.push({ by: "ana", files: { [CONFIG]: "exclude: [bob]" } });
  expect((await ask(world)).picks).toEqual(["cy", "dee"]);
  expect(world.pinged(await world.open())).toEqual(["cy", "dee"]);
});

it.each([
  ["exclde: [bob]", "the config is broken"],
  ["skip: { authors: [ana] }", "the config skips its author"],
])("names nobody where the bot would ask nobody: %s", async (config, reason) => {
  const world = await scene({ config });
  expect(await ask(world)).toEqual({ picks: [], text: expect.stringContaining(reason) });
  expect(world.pinged(await world.open())).toEqual([]);
});

it("knows the config again after the app is reinstalled", async () => {
  const { github, owner, installation, clock, settle, appUrl } = await scene({ config: "mode: shadow" });
  installation.uninstall();
  await settle();
  clock.now += HOUR;
  github.install(owner);
  await settle();
  const visitor = new Visitor(appUrl);
  await visitor.signIn("ana");
  expect(await visitor.section("/", owner)).toMatch(/shadow.*Valid/);
});
