import { expect, it } from "vitest";
import { isAgent } from "../../src/policy/authors.js";
import { isUrgent } from "../../src/policy/conditions.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { asFile, DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { NameResolver } from "../../src/policy/name-resolver.js";
import { applyingRules, wantedCount } from "../../src/policy/rules.js";
import { readStoredConfig } from "../../src/store/configs.js";

const configOf = (repository, organisation) => loadConfig({ repository, organisation }).config;
const messagesOf = (list) => list.map(({ line, message }) => `${line}: ${message}`);

it.each(["paths", "authors", "labels", "baseBranches", "minLines", "reviewers"])(
  "refuses a rule with blank %s",
  (key) => {
    for (const blank of ["", "~", "\n    # - commented out", "\n    -", "[]", '""']) {
      const { problems } = loadConfig({ repository: `rules:\n- count: 2\n  ${key}: ${blank}` });
      expect(messagesOf(problems), blank).toEqual([expect.stringMatching(`^3: rules.${key} `)]);
    }
  },
);

it.each(["{ paths: [a] }", "{ count: all }", "{ count: 2, requestTeams: true }"])("wants reviewers in %s", (rule) => {
  expect(loadConfig({ repository: `rules: [${rule}]` }).problems).toMatchObject([
    { message: expect.stringContaining("rules.reviewers is missing") },
  ]);
});

it("raises the count by the highest rule that applies, up to a maxReviewers that was given", () => {
  const rules =
    'rules: [{ labels: [small], count: 1 }, { labels: ["risk/*"], count: 3 }, { labels: [risk/high], count: 7 }]';
  const wanted = (config, ...labels) =>
    wantedCount(config, applyingRules(config, { files: [], labels }, new NameResolver(config, { teams: [] })));
  expect(["other", "small", "risk/low", "risk/high"].map((label) => wanted(configOf(rules), label))).toEqual([
    2, 2, 3, 7,
  ]);
  const { config, notes } = loadConfig({ repository: `${rules}\nmaxReviewers: 4` });
  expect(wanted(config, "risk/high")).toBe(4);
  expect(messagesOf(notes)).toEqual([expect.stringMatching(/^2: A rule asks for 7 reviewers, and gets only 4/)]);
});

it.each([
  ["", "rules: { reviewers: own }", ["shared", "own"]],
  ["", "rules: []", ["shared"]],
  ["", "inheritRules: false", []],
  ["inheritRules: false", "rules: { reviewers: own }", ["own"]],
  ["inheritRules: false", "count: 1", ["shared"]],
  ["inheritRules: false", "inheritRules: true\nrules: { reviewers: own }", ["shared", "own"]],
])("joins the rules of an organisation with %j and a repository with %j", (shared, own, reviewers) => {
  const { rules } = configOf(own, `rules: { reviewers: shared }\n${shared}`);
  expect(rules.flatMap((rule) => rule.reviewers)).toEqual(reviewers);
});

it("names the cause when the two files have too many rules together", () => {
  const many = `rules:\n${"- { reviewers: a }\n".repeat(300)}`;
  expect(messagesOf(loadConfig({ organisation: many, repository: many }).problems)).toEqual([
    expect.stringContaining("more than 500 rules"),
  ]);
});

it("merges a person's settings over their teams', key by key", () => {
  const config = configOf(`
teams: { interns: [bob] }
people:
  Bob: { hours: 10-16 }
  "@acme/East": { timezone: Asia/Singapore, hours: 8-17, share: 2 }
  interns: { share: 0.5 }`);
  const resolver = new NameResolver(config, { teams: [{ slug: "east", members: ["BOB", "cy"] }] });
  expect(["bob", "cy", "dee"].map((login) => resolver.settingsOf(login))).toEqual([
    { timezone: "Asia/Singapore", hours: "10:00-16:00", share: 0.5 },
    { timezone: "Asia/Singapore", hours: "08:00-17:00", share: 2 },
    {},
  ]);
});

it("knows an agent in every spelling, and not a person who shares its name", () => {
  const config = configOf("agents: [app/Acme-Agent]", "agents: [robo]");
  const agents = ["Copilot", "copilot-swe-agent[bot]", "app/claude", "claude[bot]", "acme-agent[bot]", "Robo"];
  const others = ["claude", "dependabot[bot]", "copilot-pull-request-reviewer[bot]"];
  expect([...agents, ...others].filter((login) => isAgent(config, login))).toEqual(agents);
  expect(config.bots).toContain("robo");
});

it("takes a pull request for urgent only by a listed label", () => {
  const config = configOf('urgent: { labels: [hotfix, "sev*"] }');
  expect(["HotFix", "sev1", "bug"].map((label) => isUrgent(config, { labels: [label] }))).toEqual([true, true, false]);
  expect(isUrgent(DEFAULT_CONFIG, { labels: ["urgent"] })).toBe(false);
});

it.each([
  ["0.5", 0.5],
  ['"2"', 2],
  ["off", false],
  ["true", undefined],
  ["-1", undefined],
])("reads requestAgainAfterHours: %s", (written, hours) => {
  expect(configOf(`requestAgainAfterHours: ${written}`)?.requestAgainAfterHours).toBe(hours);
});

it("reads back a config that was stored or printed, now or by an earlier release", () => {
  const config = configOf("rules: [{ authors: app/claude, count: 3 }]\nabsences: { who: bob }\nagents: robo");
  expect(readStoredConfig(JSON.parse(JSON.stringify(config)))).toEqual(config);
  expect(configOf(JSON.stringify(asFile(config)))).toEqual(config);
  expect(readStoredConfig({ absences: [{ who: "bob" }] }).absences).toEqual([{ who: ["bob"] }]);
});
