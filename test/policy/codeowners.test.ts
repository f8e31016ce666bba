import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_CODEOWNERS_BYTES, parseCodeowners } from "../../src/policy/codeowners.js";

const matches = (pattern, path) => parseCodeowners(`${pattern} @owner`).ownersOf(path).length > 0;

describe("patterns", () => {
  it.each([
    ["*", ["a", ".env", "a/b/c"], []],
    ["*.js", ["a.js", "x/y/.js", "lib.js/readme"], ["a.jsx", "a.JS"]],
    ["/build/logs/", ["build/logs/a", "build/logs/x/a"], ["build/logs", "x/build/logs/a"]],
    ["docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]],
    ["/*", ["a.md"], ["x/a.md"]],
    ["apps/", ["apps/a", "x/apps/y/a"], ["apps", "myapps/a"]],
    ["**/logs", ["logs/a", "x/y/logs/z/a", "x/logs"], ["x/logs2/a"]],
    ["/apps/github", ["apps/github", "apps/github/a"], ["apps/github2"]],
    ["a/**/b", ["a/b", "a/x/y/b", "a/x/b/c"], ["x/a/b", "a/xb"]],
    ["a/**", ["a/b", "a/b/c"], ["a"]],
    ["src/*/test/", ["src/x/test/a"], ["src/test/a", "src/x/y/test/a"]],
    ["v?.txt", ["v1.txt"], ["v.txt", "v12.txt"]],
    ["my\\ docs/", ["my docs/a"], ["my/a"]],
    ["app/\\[id\\]/", ["app/[id]/a"], ["app/i/a"]],
    ["c++/(x).{a,b}", ["c++/(x).{a,b}"], ["c++/(x).a"]],
    ["Übersicht/", ["Übersicht/a"], ["übersicht/a"]],
  ])("%s", (pattern, inside, outside) => {
    expect([...inside, ...outside].filter((path) => matches(pattern, path))).toEqual(inside);
  });

  it("finds the same line through its index as by trying each line alone", () => {
    const joined = (names) =>
      fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
    const patterns = fc
      .tuple(
        fc.constantFrom("", "/"),
        joined(["src", "db", "*", "**", "*.json", "s*", "?b", "*ain*"]),
        fc.constantFrom("", "/"),
      )
      .map((parts) => parts.join(""));
    const asRegExp = (pattern) => {
      const names = pattern.split("/").filter(Boolean);
      const body = names.map((name) =>
        name === "**" ? "(/[^/]+)*" : `/${name.replace(".", "\\.").replaceAll("*", "[^/]*").replace("?", "[^/]")}`,
      );
      const end = pattern.endsWith("/") || names.at(-1) === "**" ? "/.+" : names.at(-1) === "*" ? "" : "(/.+)?";
      return new RegExp(`${pattern.startsWith("/") || names.length > 1 ? "^" : ""}${body.join("")}${end}$`);
    };
    fc.assert(
      fc.property(fc.array(patterns, { maxLength: 6 }), joined(["src", "db", "main.json", "s"]), (lines, path) => {
        const last = lines.findLastIndex((pattern) => asRegExp(pattern).test(`/${path}`));
        const codeowners = parseCodeowners(lines.map((pattern, line) => `${pattern} @line${line}`).join("\n"));
        expect(codeowners.ownersOf(path)).toEqual(last < 0 ? [] : [`@line${last}`]);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  it("finishes patterns that would stall a backtracking matcher", () => {
    expect(matches(`${"*a".repeat(60)}*b`, "a".repeat(250))).toBe(false);
    expect(matches(`${"**/a/".repeat(40)}b`, `${"a/".repeat(120)}c`)).toBe(false);
  });
});

describe("the budget for matching", () => {
  const letters = "abcdeghilmnoprstuw";
  const lines = Array.from({ length: 5000 }, (_, line) => {
    const middle = [...line.toString(18).padStart(3, "0")].map((digit) => letters[Number.parseInt(digit, 18)]);
    return `*${"packagesandmodules".slice(line % 15, (line % 15) + 4)}*${middle.join("*")}*Z @slow`;
  });
  const codeowners = parseCodeowners(["* @all", ...lines].join("\n"));

  it("still answers for ordinary paths under thousands of alike lines", () => {
    const path = "packagesandmodules/web/src/components/index.ts";
    expect([codeowners.ownersOf(path), codeowners.isTooSlowFor(path)]).toEqual([["@all"], false]);
  });

  it("gives up on a path that takes too long, says so, and lets it spoil no other", () => {
    const path = `packagesandmodules${letters.repeat(10)}/Z`;
    expect([codeowners.ownersOf(path), codeowners.isTooSlowFor(path)]).toEqual([[], true]);
    expect(codeowners.ownersOf("packaaaZ")).toEqual(["@slow"]);
  });
});

describe("lines", () => {
  it.each([
    ["/docs/", "*", true],
    ["/docs/api/", "/docs/", true],
    ["/src/*.ts", "*.ts", true],
    ["/docs/", "/docs/", true],
    ["/docs/a.md", "docs/", true],
    ["*", "/docs/", false],
    ["*.ts", "/src/", false],
    ["*.ts", "/*", false],
    ["*.ts", "?.ts", false],
    ["/docs/", "/docs/*", false],
    ["docs/", "/docs/", false],
  ])("of %s and then %s, the first has no effect: %s", (first, second, isOverridden) => {
    const lines = parseCodeowners(`# owners\n${first} @a\n/other @b\n${second} @c`).overriddenLines();
    expect(lines.find(({ line }) => line === 2)).toEqual(isOverridden ? { line: 2, by: 4 } : undefined);
  });

  it("takes the last match, whose owners may be none, from a file saved on Windows", () => {
    const codeowners = parseCodeowners(
      "\uFEFF* @All\r\n\r\n# note\r\n  /apps/\t@acme/Apps  a@example.com # why\r\n/apps/free\r\n",
    );
    expect(["x", "apps/x", "apps/free/x"].map(codeowners.ownersOf)).toEqual([
      ["@All"],
      ["@acme/Apps", "a@example.com"],
      [],
    ]);
    expect(codeowners.invalidLines).toEqual([]);
  });

  it.each(["!a.c @x", "*.[ch] @x", "\\#a.c @x", "a.c nobody", "a.c @x, @y", "***/a.c @x"])(
    "skips the invalid line %s",
    (line) => {
      const codeowners = parseCodeowners(`* @all\n${line}`);
      expect(["a.c", "#a.c", "!a.c"].flatMap(codeowners.ownersOf)).toEqual(["@all", "@all", "@all"]);
      expect(codeowners.invalidLines).toEqual([2]);
    },
  );

  it("skips a pattern that is longer than any path", () => {
    expect([4096, 4097].map((length) => matches("a".repeat(length), "a".repeat(length)))).toEqual([true, false]);
  });

  it("reads tens of thousands of rules", () => {
    const lines = Array.from({ length: 30_000 }, (_, line) => `/services/svc-${line}/src/**/*.ts @owner${line}`);
    expect(parseCodeowners(lines.join("\n")).ownersOf("services/svc-12345/src/a/b.ts")).toEqual(["@owner12345"]);
  });

  it("reads thousands of rules that are made of the same few folder names", () => {
    const names = ["api", "core", "web", "auth", "billing", "search", "test", "config", "lib", "data"];
    const folder = (line) => [...String(line).padStart(4, "0")].map((digit) => names[digit]).join("/");
    const lines = Array.from({ length: 10_000 }, (_, line) => `/src/${folder(line)}/ @owner${line}`);
    expect(parseCodeowners(lines.join("\n")).ownersOf(`src/${folder(4321)}/a.ts`)).toEqual(["@owner4321"]);
  });

  it.each([
    ["3 MB", "* @all\n".padEnd(MAX_CODEOWNERS_BYTES, "#")],
    ["100000 rules", "* @all\n".repeat(100_001)],
    ["too alike", Array.from({ length: 501 }, (_, line) => `*${[...String(line)].join("*")}* @all`).join("\n")],
  ])("owns nothing past the limit: %s", (cause, text) => {
    const codeowners = parseCodeowners(text);
    expect(codeowners.refusal).toContain(cause);
    expect(codeowners.ownersOf("1")).toEqual([]);
  });
});
