import fc from "fast-check";
import { expect, it } from "vitest";
import { auditOwners } from "../../src/owners/audit.js";
import { correctCodeowners } from "../../src/owners/correct.js";
import { draftLines, draftText } from "../../src/owners/draft.js";
import { mapKnowledge } from "../../src/owners/knowledge-map.js";
import { learningConfig } from "../../src/owners/reliance.js";
import { Survey } from "../../src/owners/survey.js";
import { parseCodeowners, patternOfDirectory } from "../../src/policy/codeowners.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { monorepoHistory } from "./monorepo.js";

const AT = Date.UTC(2025, 0, 1);
const SEEDED = { seed: 24, numRuns: 150 };
const WRITERS = ["ana", "bob", "cy", "dee"];

const repeated = (count: number, files: string[], author: string, reviewer: string) =>
  Array.from({ length: count }, (_, position) => ({ daysAgo: 1 + position, files, author, reviewer }));

function surveyOf(changes, text?: string, more = {}) {
  const directory = { teams: [], access: new Map(WRITERS.map((login) => [login, "write" as const])) };
  const codeowners = text === undefined ? undefined : parseCodeowners(text);
  return new Survey({
    at: AT,
    pulls: monorepoHistory(AT, changes),
    config: DEFAULT_CONFIG,
    directory,
    codeowners,
    ...more,
  });
}

const found = (...given: Parameters<typeof surveyOf>) =>
  auditOwners(surveyOf(...given)).findings.map(({ kind, path }) => `${kind} ${path}`);

it("does not blame a sole owner for the changes that they wrote", () => {
  expect(found(repeated(30, ["a/x"], "ana", "bob"), "/a/ @ana")).toEqual([]);
  expect(found(repeated(30, ["a/x"], "ana", "bob"), "/a/ @ana @cy")).toContain("others-review /a/");
});

it("does not count a reviewer who came as the owner of another file", () => {
  const changes = [...repeated(30, ["a/x", "b/x"], "ana", "bob"), ...repeated(3, ["a/x"], "ana", "cy")];
  expect(found(changes, "/a/ @cy\n/b/ @BOB")).toEqual([]);
});

it("calls an owner inactive who stopped over six months ago, but not after a few changes without them", () => {
  const earlier = [{ daysAgo: 200, files: ["a/x"], author: "ana", reviewer: "cy" }];
  expect(found([...earlier, ...repeated(30, ["a/x"], "ana", "bob")], "/a/ @bob @cy")).toEqual(["inactive /a/"]);
  expect(found([...earlier, ...repeated(15, ["a/x"], "ana", "bob")], "/a/ @bob @cy")).toEqual([]);
});

it("suggests a large team whose members each review a little", () => {
  const members = Array.from({ length: 15 }, (_, position) => `dev-${position}`);
  const changes = members.flatMap((login) => repeated(2, ["a/x"], "ana", login));
  const directory = { owner: "acme", teams: [{ slug: "all", members, secret: false, canWrite: true }] };
  expect(auditOwners(surveyOf(changes, "/a/ @bob", { directory })).findings).toContainEqual(
    expect.objectContaining({ kind: "others-review", suggested: ["acme/all"] }),
  );
});

it("keeps a line for everything although later lines take all of today's files", () => {
  expect(found([], "* @ana\n/a/ @bob", { files: ["a/x"] })).toEqual([]);
});

it("carries a directory's history through a move", () => {
  const changes = [
    ...repeated(12, ["new/x"], "gone", "ana"),
    { daysAgo: 20, files: ["new/x"], author: "gone", reviewer: "ana" },
  ];
  const pulls = monorepoHistory(AT, [...changes, { daysAgo: 30, files: ["old/x"], author: "bob", reviewer: "ana" }]);
  expect(found([], "* @ana", { pulls })).toEqual(["one-person new/"]);
  Object.assign(pulls[1]!, { renames: [{ from: "old/x", to: "new/x" }] });
  expect(found([], "* @ana", { pulls })).toEqual([]);
});

it("names each unowned directory that has reviewers of its own, and otherwise their parent", () => {
  const owned = (second: string) => [
    ...repeated(12, ["lib/a/x"], "ana", "bob"),
    ...repeated(12, ["lib/b/x"], "ana", second),
  ];
  expect(found(owned("bob"))).toEqual(["unowned lib/"]);
  expect(found(owned("cy"))).toEqual(["unowned lib/a/", "unowned lib/b/"]);
});

it("maps no directory that only leads to another", () => {
  const changes = ["src/main/a/A.java", "src/main/b/B.java", "pom.xml"].flatMap((file) =>
    repeated(1, [file], "ana", "bob"),
  );
  const { directories } = mapKnowledge(surveyOf(changes));
  expect(directories.map(({ path }) => path)).toEqual(["src/main/", "src/main/a/", "src/main/b/"]);
});

it("writes a pattern that matches a directory with any name", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a *?[]#!\\\t@é"), minLength: 1 });
  fc.assert(
    fc.property(name, (directory) => {
      expect(parseCodeowners(`${patternOfDirectory(`${directory}/`)} @ana`).ownersOf(`${directory}/x`)).toEqual([
        "@ana",
      ]);
    }),
    SEEDED,
  );
});

const FILES = ["a/x.ts", "a/b/x.ts", "a/b/y.md", "c/x.ts", "c/d/y.md", "top.md"];
const person = fc.constantFrom(...WRITERS, "gone");
const anyChanges = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 25 }), fc.subarray(FILES, { maxLength: 2 }), person, person), {
    maxLength: 8,
  })
  .map((groups) => groups.flatMap((group) => repeated(...group)));
const anyLine = fc
  .tuple(
    fc.constantFrom("*", "/a/", "/a/b/", "*.md", "/c/*", "d/", "/none/", "# A comment", ""),
    fc.subarray([...WRITERS, "gone"], { maxLength: 2 }),
    fc.constantFrom("", " # why", "\t"),
  )
  .map(([pattern, owners, end]) => (pattern ? [pattern, ...owners.map((login) => `@${login}`)].join(" ") + end : ""));

it("never takes from a file an owner who can review, nor touches a comment or a line without a finding", () => {
  fc.assert(
    fc.property(
      anyChanges,
      fc.array(anyLine, { maxLength: 7 }),
      fc.constantFrom("\n", "\r\n"),
      (changes, lines, end) => {
        const survey = surveyOf(changes, lines.join(end) + end, { files: FILES });
        const before = survey.facts.codeowners!;
        const { findings } = auditOwners(survey);
        const after = parseCodeowners(correctCodeowners(survey, findings));
        expect(after.invalidLines).toEqual([]);
        for (const file of FILES) {
          const able = before.ownersOf(file).filter((owner) => owner !== "@gone");
          expect(after.ownersOf(file)).toEqual(expect.arrayContaining(able));
          expect(after.ownersOf(file)).not.toContain("@gone");
        }
        const written = after.text.split(end);
        let position = 0;
        for (const [index, line] of lines.entries()) {
          if (line === "" || findings.some((finding) => finding.line === index + 1)) continue;
          position = written.indexOf(line, position) + 1;
          expect(position, line).toBeGreaterThan(0);
        }
        expect(after.text.match(/#.*/g)).toEqual(before.text.match(/#.*/g));
      },
    ),
    SEEDED,
  );
});

it("keeps an overridden line that applies again once a line without able owners is deleted", () => {
  const text = "/c/ @dee\n/a/ @gone\n/a/b/ @bob\t@gone\t@cy\n/a/ @gone @Gone\n/c/ @cy\n";
  const survey = surveyOf([], text, { files: FILES });
  const { findings } = auditOwners(survey);
  expect(findings.filter(({ line }) => line === 4)).toMatchObject([{ fix: "Replace Gone or delete the line." }]);
  expect(correctCodeowners(survey, findings)).toBe("/a/b/ @bob\t@cy\n/c/ @cy\n");
});

it("says when a pattern misses its files only by letter case", () => {
  const { findings } = auditOwners(surveyOf([], "/C/d/ @ana\n/none/ @ana", { files: FILES }));
  expect(findings.map(({ kind, evidence }) => [kind, /misses (\S+)/.exec(evidence)?.[1]])).toEqual([
    ["no-files", "c/d/y.md"],
    ["no-files", undefined],
  ]);
});

it("finds what rests on one person in a repository that keeps its code at the root", () => {
  const changes = repeated(12, ["main.go"], "gone", "bob");
  expect(found(changes)).toEqual(["one-person /"]);
  const { findings } = auditOwners(surveyOf(changes), ["bob"]);
  expect(findings).toMatchObject([{ path: "/", owner: "bob" }]);
  expect(learningConfig([{ ...findings[0]!, suggested: ["cy"] }])).toContain('learning: ["*"]');
  expect(found(repeated(12, ["main.go"], "ana", "bob"))).toEqual([]);
});

it("drafts at most 40 lines of at most three owners, however many directories have their own reviewers", () => {
  const changes = Array.from({ length: 60 * 5 }, (_, position) =>
    repeated(4, [`part-${position % 60}/x`], "ana", `dev-${position}`),
  ).flat();
  const lines = draftLines(surveyOf(changes, undefined, { directory: { teams: [] } }));
  expect(draftText(lines).trimEnd().split("\n")).toHaveLength(40);
  expect(Math.max(...lines.map(({ owners }) => owners.length))).toBe(3);
});
