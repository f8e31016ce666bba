import { expect, it } from "vitest";
import { warningsAboutNames } from "../../src/policy/warnings.js";
import { configOf, decisionOf, inputOf, picked, team } from "./builders.js";

const directory = {
  ...inputOf({ teams: [team("elsewhere", ["zoe"])] }).situation.directory,
  formerLogins: new Map([["robert", "Bob"]]),
};
const warningsOf = (yaml, files = {}) => warningsAboutNames(configOf(yaml, files), directory);

const PLACES = [
  "pool: [NAME]",
  "fallback: [NAME]",
  "exclude: [NAME]",
  "bots: [NAME]",
  "skip: { authors: [NAME] }",
  "rules: [{ reviewers: [NAME] }]",
  "rules: [{ authors: [NAME], reviewers: [cy] }]",
  "assign: { groups: [{ from: [NAME] }] }",
  "absences: [{ who: NAME }]",
  "teams: { core: [NAME] }\npool: [core]",
  "people: { NAME: { share: 0.5 } }",
  "limits: { people: { NAME: 1 } }",
  "locations: { NAME: Oslo }",
];

it.each(PLACES)("reports a mistyped or renamed login in %j", (place) => {
  const [mistyped, renamed, right] = ["bobb", "Robert", "BOB"].map((name) => warningsOf(place.replace("NAME", name)));
  expect(mistyped).toEqual([{ kind: "unknown-login", login: "bobb", meant: "Bob" }]);
  expect(renamed).toEqual([{ kind: "renamed-login", login: "robert", now: "Bob" }]);
  expect(right).toEqual([]);
});

it("does not report those who need no access, or whom only the organisation's file speaks of", () => {
  expect(warningsOf('skip: { authors: [dependabot, "renovate[bot]"] }\nbots: [jenkins]\nexclude: [zoe]')).toEqual([]);
  const organisation = "exclude: [director]\nfallback: [leaver]";
  expect(warningsOf("exclude: [unheard]", { organisation }).map(({ login }) => login)).toEqual(["leaver", "unheard"]);
});

it("goes by the history where the collaborators are unknown", () => {
  const offline = { teams: [], spellings: new Map([["bob", "Bob"]]) };
  expect(warningsAboutNames(configOf("pool: [bob, bobb]"), offline)).toMatchObject([{ login: "bobb", meant: "Bob" }]);
});

it.each([
  ["jean-bot", "pool: [jean-bot, cy]", ["jean-bot"]],
  ["JeanBot", "people: { jeanbot: { share: 1 } }", ["JeanBot"]],
  ["jean-bot", "", ["cy"]],
  ["jean-bot", "pool: [acme/all]", ["cy"]],
  ["jean-bot", "pool: [jean-bot, cy]\nbots: [jean-bot]", ["cy"]],
  ["jean[bot]", 'pool: ["jean[bot]", cy]', ["cy"]],
])("takes %s for a person or a bot under %j", (login, yaml, expected) => {
  const facts = { scores: { [login]: 9, cy: 1 }, access: { [login]: "write" }, teams: [team("all", [login, "cy"])] };
  expect(picked({ yaml: `count: 1\nspreadLoad: 0\n${yaml}`, ...facts })).toEqual(expected);
});

it.each([
  ["[{ from: [cy, dee] }]", ["dee"], []],
  ["[{ from: [cy, dee], count: 2 }]", ["fay"], ["cy"]],
  ["[{ from: [cy, dee] }, { from: [eve] }]", ["dee", "fay"], ["eve"]],
  ["[{ from: [cy, dee], count: all }]", ["dee", "fay"], ["cy"]],
])("counts existing assignees towards %s", (groups, assignees, added) => {
  expect(decisionOf({ yaml: `assign: { groups: ${groups} }`, reviewers: { assignees } }).assignees).toEqual(added);
});
