import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { referenceFiles } from "../../scripts/config-reference/files.js";
import { loadConfig, MAX_CONFIG_BYTES } from "../../src/policy/config/load.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { allTeams } from "../../src/policy/config/team-names.js";
import { configOf } from "./builders.js";

const problemsOf = (repository) =>
  loadConfig({ repository }).problems.map(({ line, message }) => `${line}: ${message}`);

describe("reading", () => {
  it.each([undefined, "", "# nothing\n", "---\n", "exclude:\nskip:\n"])("gives the defaults for %j", (text) => {
    expect(configOf(text)).toEqual(DEFAULT_CONFIG);
  });

  it("reads a file as people type it like a tidy one", () => {
    const tidy =
      'mode: "off"\ncount: 3\ncomment: false\nexclude: [bob, acme/leads, "007", "null"]\nskip: { baseBranches: ["1.10"] }\nabsences: [{ who: cy, until: 2030-01-05 }]';
    const typed =
      '\uFEFFmode: Off\r\ncount: "3"\r\ncomment: No\r\nexclude:\r\n- @Bob\r\n- "@Acme/Leads"\r\n-\r\n- 007\r\n- null\r\n\r\nskip:\r\n  baseBranches: 1.10\r\nabsences:\r\n  who: @CY\r\n  until: 2030/1/5\r\n';
    expect(configOf(typed)).toEqual(configOf(tidy));
    expect(configOf(tidy.replaceAll("\n", "\r").replaceAll(" ", "\u00A0"))).toEqual(configOf(tidy));
  });

  it.each(["21/07/2030", "7/21/2030", "21.07.2030", "21 Jul 2030", "July 21st, 2030"])("reads the date %s", (date) => {
    expect(configOf(`absences:\n  who: ｂｏｂ\n  until: ${date}`).absences).toEqual([
      { who: ["bob"], until: "2030-07-21" },
    ]);
  });

  it("takes quoted text with a comma as one entry", () => {
    expect(configOf('skip:\n  labels: "yes, later"').skip.labels).toEqual(["yes, later"]);
  });

  it("follows aliases", () => {
    expect(configOf("pool: &core [bob, cy]\nfallback: *core").fallback).toEqual(["bob", "cy"]);
  });

  it("lets the cap follow a large count unless it is set", () => {
    expect(["count: 2", "count: 8", "count: 8\nmaxReviewers: 3"].map((text) => configOf(text).maxReviewers)).toEqual([
      5, 8, 3,
    ]);
  });

  it("lays the repository over the organisation, adding to its exclusions", () => {
    const organisation =
      "count: 3\nexclude: [dee]\nbots: [ci]\npool: [a]\nskip: { labels: [hold] }\nlimits: { default: 4, people: { Bob: 1, cy: 1 } }";
    const repository = "exclude: [eve]\nbots: []\npool: [b]\nskip: { titleWords: [] }\nlimits: { people: { bob: 2 } }";
    expect(configOf(repository, { organisation })).toMatchObject({
      count: 3,
      exclude: ["dee", "eve"],
      bots: ["ci"],
      pool: ["b"],
      skip: { labels: ["hold"], titleWords: [] },
      limits: { default: 4, people: { bob: 2, cy: 1 } },
    });
  });

  it("lists the GitHub teams that it names", () => {
    const config = configOf(
      "exclude: [Acme/A, bob]\nrules: [{ reviewers: [/b, own] }]\nteams: { own: [acme/c, acme/a] }",
    );
    expect(allTeams(config).sort()).toEqual(["/b", "acme/a", "acme/c"]);
  });
});

describe("problems", () => {
  it("reports each with its line and fix", () => {
    const lines = [
      "cuont: 2",
      "ranker: blnd",
      "labels: [hold]",
      "exclude:",
      "  - bob",
      "  - dee,",
      "ignoreFiles: [*.ts]",
      "absences:",
      "  - who: cy",
      "    until: 01/02/2030",
      "rules:",
      "  - count: 0",
      "exclude: []",
    ];
    expect(problemsOf(lines.join("\n"))).toEqual([
      '1: Unknown key "cuont". Did you mean "count"?',
      '2: ranker cannot be "blnd". Did you mean "blend"?',
      '3: Unknown key "labels". It belongs under skip or under urgent or under rules.',
      expect.stringMatching(/^6: .*stray punctuation: dee/),
      '7: YAML reads *.ts as an alias. Put it in quotes: "*.ts".',
      expect.stringMatching(/^10: .*YYYY-MM-DD/),
      "12: rules.count must be at least 1.",
      '13: "exclude" is given twice. Merge the two entries.',
    ]);
  });

  it.each([
    ["count: 1\nexclude: [dee,, bob]", /^2: .*stray comma/],
    ["skip:\n\tlabels: a", /^2: .*spaces/],
    ["exclude: bob, cy", /^1: .*\[bob, cy\]/],
    ["skip:\n  labels: hold, blocked", /^2: .*\[hold, blocked\]/],
    ["exclude:\n  -bob", /^2: .*dash and a space/],
    ["exclude: [bob, renovate[bot]]", /^1: .*"renovate\[bot\]"/],
    ["skip: { titleWords: [“wip”] }", /^1: .*curly quotes/],
    ["# M\uFFFDnchen\nskip: { titleWords: [\uFFFDbauche] }", /^2: .*UTF-8/],
    ['ignoreFiles: ["src\\test"]', /^1: .*backslash/],
    ["ignoreFiles: [docs\\*.md]", /^1: .*backslash/],
    ["ignoreFiles: [./]", /^1: .*no file/],
    ["ignoreFiles: [../docs/]", /^1: .*no file/],
    ["absences: [{ who: a, to: 2030-02-01 }]", /^1: .*Use one of: who, from, until/],
    ["count: 1\n---\ncount: 2", /^2: .*second YAML document/],
    ["ignoreFiles:\n  - !yarn.lock", /^2: .*quotes/],
    ["ignoreFiles: [src/*.{ts,js}]", /^1: .*needs quotes/],
    [`ignoreFiles: ["${"{a,b}".repeat(40)}"]`, /^1: .*100 choices/],
    ['ignoreFiles: ["{docs,..}/"]', /^1: .*no file/],
    [
      `ignoreFiles: [${Array.from({ length: 900 }, (_, rank) => `"${rank}${"{a,b}".repeat(6)}"`)}]`,
      /256 KiB of patterns/,
    ],
    ["skip: { author: [bob] }", /^1: .*Did you mean "authors"/],
    ["assign: { authors: true }", /^1: .*Did you mean "author"/],
    ["reviewers: [bob]", /^1: .*belongs under rules or under assign\.$/],
    ["timezone: UTC", /^1: .*belongs under people\.LOGIN/],
    ["absences: [{ who: a, days: mon }]", /^1: .*Use one of: who, from, until. "days" is a key under people/],
    ["absences: [{ who: a, from: 2030-02-02, until: 2030-02-01 }]", /^1: .*ends before/],
    ["absences: [{ who: a, until: 2030-02-30 }]", /^1: .*not a date/],
    ["absences: [{ who: a, until: 21 July }]", /^1: .*not a date/],
    ["absences: [{ who: a, from: 2030-07-01 to 2030-07-21 }]", /^1: .*not a date/],
    ["- count: 1", /^1: .*not a list/],
    ["#".repeat(MAX_CONFIG_BYTES + 1), /^1: .*128 KiB/],
    ["- ".repeat(60_000), /^1: .*nested too deeply/],
    [`\nexclude: ${"[".repeat(100_000)}`, /^2: .*nested too deeply/],
    [`pool: &all [${"a,".repeat(1000)}]\nrules: [${"{ reviewers: *all },".repeat(400)}]`, /aliases expanded/],
    [`ignoreFiles: [${Array.from({ length: 501 }, (_, rank) => `"*${[...String(rank)].join("*")}*"`)}]`, /too alike/],
    [`pool: [${"$,".repeat(60_000)}]`, /^1: .*20000 entries/],
    ["pool: &loop [*loop]", /^1: .*not a list/],
  ])("names the cause of fault %#", (text, expected) => {
    expect(problemsOf(text)).toEqual([expect.stringMatching(expected)]);
  });

  it("stops after a hundred problems", () => {
    expect(problemsOf(Array.from({ length: 10_000 }, (_, rank) => `key${rank}: 1`).join("\n"))).toHaveLength(100);
  });

  it("notes a `!` that has nothing to take back, and still uses the file", () => {
    const repository = 'ignoreFiles: ["!yarn.lock"]\n# not "!main"\nskip:\n  baseBranches: ["!main"]';
    expect(loadConfig({ repository }).notes).toMatchObject([
      { line: 4, message: expect.stringContaining('put "*" first') },
    ]);
  });

  it("does not expand a bomb of nested aliases", () => {
    const levels = Array.from(
      { length: 30 },
      (_, level) => `  l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`,
    );
    expect(problemsOf(["teams:", "  l0: &l0 [a]", ...levels].join("\n"))).toHaveLength(30);
  });

  it("gives no config when either file is broken, and says which", () => {
    expect(loadConfig({ organisation: "count: -1", repository: "count: 1" })).toEqual({
      problems: [{ file: "organisation", line: 1, message: "count must be at least 0." }],
    });
  });

  it("answers any text with a config or with problems", () => {
    const pieces = [
      "exclude",
      "rules",
      "teams",
      "reviewers",
      "skip",
      "__proto__",
      "count",
      ": ",
      "\n",
      "  ",
      "- ",
      "? ",
      "[",
      "]",
      "{",
      "}",
      ",",
      "&a ",
      "*a ",
      "@b",
      "1",
      "~",
      '"',
      "!!binary ",
      "!!set ",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
        const { config, problems } = loadConfig({ repository: parts.join("") });
        expect(config === undefined).toBe(problems.length > 0);
      }),
      { seed: 8, numRuns: 1000 },
    );
  });
});

describe("the reference", () => {
  it("is up to date: run `npm run config-reference`", async () => {
    for (const [path, content] of Object.entries(await referenceFiles()))
      expect(readFileSync(path, "utf8")).toBe(content);
  });
});
