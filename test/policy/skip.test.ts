import { describe, expect, it } from "vitest";
import { decisionOf, team } from "./builders.js";

describe("skip rules", () => {
  const skipOf = (yaml, change, facts = {}) => decisionOf({ yaml, change, ...facts }).skip;

  it.each(["WIP: cache", "[wip] cache", "Swipe (WiP)", "wip_cache", "WIP缓存"])("waits on the title %j", (title) => {
    expect(decisionOf({ change: { title } })).toMatchObject({ skip: { kind: "title-word", word: "wip" }, picks: [] });
  });

  it.each(["Fix swipe", "Wipe the cache", "wipé"])("does not wait on the title %j", (title) => {
    expect(skipOf("", { title })).toBeUndefined();
  });

  it.each([
    ['["*", "!main"]', ["dev", "release/1"]],
    ['["*", "!{main,release/*}", release/1]', ["dev", "release/1"]],
    ['["{dev, MAIN}"]', ["main", "dev"]],
  ])("with the base branches %s, skips %j", (patterns, skipped) => {
    const isSkipped = (baseBranch) => skipOf(`skip: { baseBranches: ${patterns} }`, { baseBranch });
    expect(["main", "dev", "release/1"].filter(isSkipped)).toEqual(skipped);
  });

  it.each([
    [{ files: ["docs/a.md", "web/b.mdx"] }, "paths"],
    [{ files: ["docs/a.md", "src/b.ts"] }, undefined],
    [{ files: ["docs/api/a.ts"] }, undefined],
    [{ files: ["docs/a.ts"], renames: [{ from: "src/a.ts", to: "docs/a.ts" }] }, undefined],
    [{ files: [] }, undefined],
    [{ files: Array.from({ length: 3000 }, (_, rank) => `docs/${rank}`) }, undefined],
  ])("skips a change that touches only listed paths: case %#", (change, kind) => {
    expect(skipOf('skip:\n  paths:\n  - docs/\n  - web/*.{md,mdx}\n  - "!docs/api/"', change)?.kind).toBe(kind);
  });

  it("matches phrases, labels, authors and branches in any case", () => {
    expect(skipOf("skip: { titleWords: do not merge }", { title: "Do  NOT merge!" })?.kind).toBe("title-word");
    expect(skipOf("skip: { labels: on hold }", { labels: ["bug", "On Hold"] })).toEqual({
      kind: "label",
      label: "On Hold",
    });
    expect(skipOf("skip: { unlessLabels: ready }", { labels: ["Ready"] })).toBeUndefined();
    expect(skipOf("skip: { authors: Renovate }", { author: "renovate[bot]" })?.kind).toBe("author");
    expect(skipOf("skip: { authors: acme/sync }", {}, { teams: [team("sync", ["ana"])] })?.kind).toBe("author");
    expect(skipOf("skip: { baseBranches: feature/* }", { baseBranch: "feature/a/b" })?.kind).toBe("base-branch");
    expect(skipOf("skip: { baseBranches: feature }", { baseBranch: "feature-2" })).toBeUndefined();
  });
});
