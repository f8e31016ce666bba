import { describe, expect, it } from "vitest";
import { loadConfig } from "../../src/policy/config/load.js";
import { configOf, decisionOf, picked, team } from "./builders.js";

const using = (autoAssign, facts = {}) => ({ config: configOf(undefined, { autoAssign }), ...facts });
const POOL = "addReviewers: true\nreviewers: [ana, FAY, eve, dee]\n";
const GROUPS = `${POOL}useReviewGroups: true\nreviewGroups: { A: [cy, bob], B: [fay, eve] }\n`;

describe("auto_assign.yml", () => {
  it.each([
    [`${POOL}numberOfReviewers: 2\nunknownKey: [1]`, ["dee", "eve"]],
    [POOL, ["dee"]],
    [`${POOL}numberOfReviewers: 0`, ["dee", "eve", "fay"]],
    [
      "addReviewers: true\nnumberOfReviewers: 0\nreviewers: [bob, cy, dee, eve, fay, gus]",
      ["Bob", "cy", "dee", "eve", "fay", "gus"],
    ],
    [`${GROUPS}numberOfReviewers: 1`, ["Bob", "eve"]],
    [`${GROUPS}numberOfReviewers: 0`, ["Bob", "cy", "eve", "fay"]],
    ["addReviewers: false\nreviewers: [bob]", []],
    ["addReviewers: true\nnumberOfReviewers: 2", []],
  ])("keeps the pool and count of %j", (text, expected) => {
    expect(picked(using(text))).toEqual(expected);
  });

  it("requests every team besides the sampled people", () => {
    const text = "addReviewers: true\nnumberOfReviewers: 1\nreviewers: [/backend, eve, dee]";
    expect(decisionOf(using(text, { teams: [team("backend", ["Bob"])] }))).toMatchObject({
      picks: [{ login: "dee" }],
      teamPicks: ["backend"],
    });
  });

  it.each([
    ["addAssignees: author", ["ana"]],
    ["addAssignees: true", ["dee"]],
    ["addAssignees: true\nassignees: [gus, cy, bob]\nnumberOfAssignees: 2", ["Bob", "cy"]],
    ["addAssignees: true\nuseAssigneeGroups: true\nassigneeGroups: { A: [gus], B: [bob, dee] }", ["gus", "dee"]],
    ["addAssignees: true\nassignees: [gus, cy]\nnumberOfReviewers: 1\nnumberOfAssignees: 0", ["cy", "gus"]],
    ["addAssignees: false\nassignees: [gus]", []],
  ])("assigns for %j", (text, expected) => {
    expect(decisionOf(using(POOL + text)).assignees).toEqual(expected);
  });

  it.each([
    ["skipKeywords: ['[skip]']", { change: { title: "[SKIP]it" } }, "title-word"],
    ["skipUsers: [Ana]", {}, "author"],
    ["filterLabels: { exclude: [hold] }", { change: { labels: ["hold"] } }, "label"],
    ["filterLabels: { include: [ready] }", {}, "missing-label"],
    ["", { draft: true }, "draft"],
    ["runOnDraft: true", { draft: true, change: { title: "WIP" } }, undefined],
  ])("skips for %j", (text, facts, kind) => {
    expect(decisionOf(using(POOL + text, facts)).skip?.kind).toBe(kind);
  });

  it("yields to reviewgraph.yml, and keeps the organisation's exclusions and cap", () => {
    expect(configOf("", { autoAssign: "[" }).pool).toEqual([]);
    const files = { organisation: "exclude: [dee]\nmaxReviewers: 1", autoAssign: `${POOL}numberOfReviewers: 0` };
    expect(picked({ config: configOf(undefined, files) })).toEqual(["eve"]);
  });

  it("translates into something that is itself a valid config", () => {
    const { config } = using(`${GROUPS}addAssignees: true\nnumberOfReviewers: 0`);
    expect(configOf(JSON.stringify(config))).toEqual(config);
  });

  it.each(["", "# addReviewers: true\n# reviewers: [bob]\n", "---\nreviewers:\n"])("takes %j for no file", (text) => {
    expect(using(text).config).toEqual(configOf(""));
  });

  it("refuses a misspelt key, and notes one that is merely unknown", () => {
    expect(
      loadConfig({ autoAssign: `${POOL}numberOfReviewer: 2\nfilterLabels: { exlude: [a] }` }).problems,
    ).toMatchObject([
      { line: 3, message: expect.stringContaining('Did you mean "numberOfReviewers"?') },
      { line: 4, message: expect.stringContaining('Did you mean "exclude"?') },
    ]);
    expect(loadConfig({ autoAssign: "reviewers: [bob]\nnumberOfTeamReviewers: 1" }).notes).toMatchObject([
      { line: 1, message: expect.stringContaining("Without addReviewers") },
      { line: 2, message: expect.stringContaining("numberOfTeamReviewers") },
    ]);
  });

  it("reports what it cannot honour", () => {
    expect(loadConfig({ autoAssign: "addAssignees: everyone\n_extends: settings" }).problems).toMatchObject([
      { file: "autoAssign", line: 1, message: expect.stringContaining("author") },
      { file: "autoAssign", line: 2, message: expect.stringContaining("Copy") },
    ]);
  });
});
