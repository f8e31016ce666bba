import { describe, expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { knowersFrom } from "../../src/policy/picking/file-knowledge.js";
import { NOW, pull } from "./builders.js";

const merged = { merged: true, closedAt: NOW - DAY };
const filesOf = (count) => ["api/a.ts", ...Array.from({ length: count - 1 }, (_, nth) => `other/${nth}.ts`)];
const knowers = (pulls) => Object.fromEntries(knowersFrom(pulls));

describe("knowing a file", () => {
  it("comes from writing or reviewing a change, once for each pull request", () => {
    const pulls = [
      pull(1, { ...merged, files: ["api/a.ts", "api/b.ts"], reviewers: ["Bob", "Bob"] }),
      pull(2, { ...merged, author: "renovate[bot]", reviewers: ["Bob"] }),
    ];
    expect(knowers(pulls)).toEqual({ ana: 1, Bob: 2 });
  });

  it("does not come from one codemod, nor from any number of bulk changes", () => {
    const wide = (number, files) => pull(number, { ...merged, files: filesOf(files), reviewers: ["Bob"] });
    expect(knowers([wide(1, 60)])).toEqual({});
    expect(knowers([wide(1, 60), wide(2, 60)])).toEqual({ ana: 1, Bob: 1 });
    expect(knowers([1, 2, 3, 4, 5].map((number) => wide(number, 101)))).toEqual({});
  });

  it("does not come from a change that was closed unmerged, or that nobody has approved yet", () => {
    const reviewed = (state, facts) => [pull(1, { reviews: [{ by: "Bob", at: NOW - 2 * DAY, state }], ...facts })];
    expect(knowers(reviewed("approved", { ...merged, merged: false }))).toEqual({});
    expect(knowers(reviewed("changes_requested"))).toEqual({});
    expect(knowers([pull(1)])).toEqual({});
    expect(knowers(reviewed("approved"))).toEqual({ ana: 1, Bob: 1 });
  });
});
