import fc from "fast-check";
import { expect, it } from "vitest";
import { parseConfigFiles } from "../../src/engine/config-in-force.js";
import { notesOnNames } from "../../src/engine/config-report.js";
import { configCheck, noConfigCheck } from "../../src/engine/messages/config-check.js";
import { team } from "./builders.js";

const repository = { owner: "acme", name: "api", private: false };
const directory = {
  owner: "acme",
  access: new Map([
    ["bob", "write"],
    ["privatereader", "read"],
  ]),
  formerLogins: new Map([["privateformer", "bob"]]),
  teams: [team("privateteam", ["bob"], { secret: true, canWrite: false })],
};
const DEFAULTS = [
  "exclude: [privatelogin, privateformer, acme/privatemissing]",
  "teams: { core: [privatetypo, acme/privateteam] }",
  "rules: [{ paths: [privatepath/], reviewers: [acme/privateteam] }]",
  "privatekey: 1",
  "count: privatevalue",
];
const OWN = ["pool: [core, bobb]", "fallback: [prvatereader]", "learner: maybe"];

const fileOf = (lines, inherited) => {
  const text = lines.join("\n");
  return { path: ".github/reviewgraph.yml", oid: `${Boolean(inherited)} ${text}`, text, inherited };
};

it("puts nothing from private defaults, or of who only reads, into a public repository's check runs", () => {
  const conclusions = new Set();
  const property = fc.property(fc.subarray(DEFAULTS), fc.subarray(OWN), (defaults, own) => {
    const files = { organisation: fileOf(defaults, { private: true }), repository: fileOf(own) };
    const { problems, notes } = parseConfigFiles(files);
    const check = configCheck(problems, [...notes, ...notesOnNames(files, repository, directory)]);
    expect(JSON.stringify([check, noConfigCheck(problems)])).not.toContain("private");
    conclusions.add(check.conclusion);
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  expect([...conclusions].sort()).toEqual(["failure", "neutral", "success"]);
});
