import { expect, it } from "vitest";
import { describeEvidence, describeSkip } from "../../src/policy/wording.js";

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
    [["coverage", "team", "rule", "learner"]],
    [describeSkip, ["title-word", "label", "base-branch"]],
    [describeWarning, ["unknown-team", "team-lacks-access"]],
  ];
  for (const [describer, kinds] of kindsByDescriber) {
    for (const kind of kinds) expect(describer({ kind, ...facts }, style)).toMatch(/^[^<#]*CODE[^<#]*$/);
  }
});
