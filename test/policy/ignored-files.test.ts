import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { linesThatCount, unreadFiles } from "../../src/policy/ignored-files.js";
import { attributeReader, parseGitAttributes } from "../../src/policy/patterns/git-attributes.js";
import { scratchFolder } from "../cli/spawn.js";

const settings = (attributes = "", ignoreFiles = []) => ({ ignoreFiles, linguist: parseGitAttributes(attributes) });

it("reads .gitattributes as git does", () => {
  const root = scratchFolder();
  execFileSync("git", ["init", "-q", root]);
  const names = ["gen", "api", "a.c", "a.h", "b1.ts", "my file", "{a,b}"];
  const paths = names.flatMap((a) => [
    a,
    ...names.flatMap((b) => [`${a}/${b}`, ...names.map((c) => `${a}/${b}/${c}`)]),
  ]);
  const patterns =
    String.raw`gen gen/ gen/* gen/** /gen /a.c **/gen/** api/**/a.c api/*.c * ** *.c *.[ch] b[0-9].ts a.? !a.c \!x
    {a,b} my[[:space:]]file #gen GEN/** gen/api */a.h`.split(/\s+/);
  const words = ["", "-", "!"].map((sign) => `${sign}linguist-generated`);
  const line = fc.tuple(
    fc.constantFrom(...patterns, '"my file"', '  "gen/my file"'),
    fc.array(fc.constantFrom(...words, "linguist-generated=true", "linguist-generated=false", "built", "-diff"), {
      maxLength: 2,
    }),
  );
  const check = (lines, ending) => {
    const written = lines.map(([pattern, attributes]) => [pattern, ...attributes].join(" \t"));
    const text = `\uFEFF${[...written, "[attr]built linguist-generated -diff"].join(ending)}`;
    writeFileSync(join(root, ".gitattributes"), text);
    const options = { cwd: root, input: paths.join("\n"), encoding: "utf8", stdio: "pipe" };
    const said = execFileSync("git", ["check-attr", "--stdin", "linguist-generated"], options).trim().split("\n");
    const values = { set: true, true: true, unset: false, false: false };
    const read = attributeReader(parseGitAttributes(text)?.generated ?? []);
    expect(paths.map((path) => [path, read(path)])).toEqual(
      said.map((each, row) => [paths[row], values[each.split(": ")[2]]]),
    );
  };
  fc.assert(fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), fc.constantFrom("\n", "\r\n"), check), {
    seed: 23,
    numRuns: 80,
  });
});

it.each([
  ["vendor/x/a.go", "", [], true],
  ["libs/third_party/a.cc", "", [], true],
  ["src/vendor.ts", "", [], false],
  [".github/workflows/ci.yml", "", [], false],
  ["extern/a.c", "extern/** linguist-vendored", [], true],
  ["vendor/ours/a.go", "vendor/ours/** -linguist-vendored", [], false],
  ["vendor/ours/a.go", "vendor/ours/** -linguist-generated", [], true],
  ["yarn.lock", "yarn.lock linguist-generated=false", [], false],
  ["yarn.lock", "* -linguist-generated\nyarn.lock !linguist-generated", [], true],
  ["gen/a.ts", "gen/** linguist-generated", ["!gen/a.ts"], false],
  ["gen/b.ts", "gen/** linguist-generated", ["!gen/a.ts"], true],
  ["a.snap", "*.snap -linguist-generated", ["*.snap"], true],
  ["app/vendor/a.rb", "", ["!app/vendor/"], false],
])("tells whether nobody reads %s, given %j and %j", (path, attributes, ignoreFiles, isUnread) => {
  expect(unreadFiles(settings(attributes, ignoreFiles))(path)).toBe(isUnread);
});

it("counts the lines of files that people read, as far as they were known", () => {
  const fileLines = [
    { path: "a.ts", lines: 3 },
    { path: "yarn.lock", lines: 900 },
  ];
  const none = { laterFiles: [], commits: [], reviews: [], comments: [], reviewComments: [] };
  const pull = { ...none, createdAt: 0, files: ["a.ts", "yarn.lock"], lines: 903, fileLines };
  const count = (fields) => linesThatCount(settings(), { ...pull, ...fields });
  expect(count({})).toBe(3);
  expect(count({ lines: 1_000 })).toBe(100);
  expect(count({ fileLines: undefined })).toBe(903);
  expect(count({ fileLines: undefined, files: ["yarn.lock"] })).toBe(0);
  expect(count(pullAsOf({ ...pull, commits: [{ by: "ana", at: 9, lines: 903 }] }, 1))).toBeNaN();
});
