import { expect, it } from "vitest";
import { describeBasis, describeEvidence, describeSkip, describeWarning } from "../../src/policy/output/wording.js";

it("words evidence as a fact that can be checked", () => {
  const evidence = { kind: "reviewed-path", path: "src/db/", count: 6, outOf: 9, pulls: [812, 798] };
  expect(describeEvidence(evidence)).toBe("reviewed 6 of the last 9 changes to src/db/: #812, #798");
  expect(describeEvidence({ ...evidence, path: "", count: 1, outOf: 1, pulls: [3] })).toBe(
    "reviewed the last change to this repository: #3",
  );
});

it("passes all user text through the style", () => {
  const style = { code: () => "CODE", pull: () => "PULL" };
  const text = "<typed>";
  const facts = {
    path: text,
    team: text,
    login: text,
    meant: text,
    now: text,
    author: text,
    pattern: text,
    word: text,
    label: text,
    branch: text,
    count: 2,
    outOf: 3,
    pulls: [1],
  };
  const kindsByDescriber = [
    [describeEvidence, ["reviewed-path", "authored-path", "commented-path", "committed-path", "code-owner"]],
    [describeBasis, ["coverage", "team", "rule", "learner"]],
    [describeSkip, ["title-word", "label", "base-branch"]],
    [describeWarning, ["unknown-team", "team-lacks-access", "unknown-login", "renamed-login"]],
  ];
  for (const [describer, kinds] of kindsByDescriber) {
    for (const kind of kinds) expect(describer({ kind, ...facts }, style)).toMatch(/^[^<#]*CODE[^<#]*$/);
  }
});
