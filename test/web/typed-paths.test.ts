import fc from "fast-check";
import { expect, it } from "vitest";
import { pathAndDirectories } from "../../src/history/paths.js";
import { readTypedPaths } from "../../src/history/typed-paths.js";

const FILES = ["src/a.ts", "bin/run", "docs/Node.js guide.md", "v1.x notes/a.md", ".github/ci.yml", "lib/a,b.ts"];
const KNOWN = new Set(FILES.flatMap((file) => [...pathAndDirectories(file)]));
const read = (text: string) => readTypedPaths([text], KNOWN).paths;

it.each([
  ['"docs/caf\\303\\251.md"', ["docs/café.md"]],
  ['"docs/say \\"hi\\".md" src/a.ts', ['docs/say "hi".md', "src/a.ts"]],
  ['"src\\new\\table.ts"', ["src/new/table.ts"]],
  ["\uFEFF./src/a.ts\r\n\r\n /bin/run \r\nsrc\\a.ts", ["src/a.ts", "bin/run"]],
  ["src/a.ts src/new.ts\tb.ts  bin/run Makefile", ["src/a.ts", "src/new.ts", "b.ts", "bin/run", "Makefile"]],
  ["src/a.ts, src/b.ts,src/c.ts lib/a,b.ts", ["src/a.ts", "src/b.ts", "src/c.ts", "lib/a,b.ts"]],
  ["src docs .github", ["src/", "docs/", ".github/"]],
  ["services/billing", ["services/billing/"]],
  ["services/billing services/tax src/new", ["services/billing/", "services/tax/", "src/new/"]],
  ["docs/Getting started.md src/a.ts", ["docs/Getting started.md", "src/a.ts"]],
  ["docs/User guide/intro.md", ["docs/User guide/intro.md"]],
  ["docs/Node.js guide.md v1.x notes/new.md", ["docs/Node.js guide.md", "v1.x notes/new.md"]],
  ["'a.b c.md' `d.ts`, my\\ file.ts it's.md", ["a.b c.md", "d.ts", "my file.ts", "it's.md"]],
  [" M src/a.ts\n?? new/\nR  old.ts -> new.ts", ["src/a.ts", "new/", "new.ts"]],
  ["M\tsrc/a.ts\nR100\told.ts\tnew.ts\n3\t1\tb.ts\n\tmodified:   c.ts", ["src/a.ts", "new.ts", "b.ts", "c.ts"]],
  [" src/a.ts | 12 ++--\n b.png    | Bin 0 -> 9 bytes\n 2 files changed, 8 insertions(+)", ["src/a.ts", "b.png"]],
  [".", [""]],
  [" \n\t", []],
])("reads %j", (typed, paths) => {
  expect(read(typed)).toEqual(paths);
});

it("reads back any files that git lists, on lines or on one", () => {
  const name = fc.string({ unit: fc.constantFrom(..."abé文_-"), minLength: 1, maxLength: 5 });
  const file = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `${names.join("/")}.ts`);
  const asGit = (path: string) => {
    const bytes = [...Buffer.from(path)].map((byte) =>
      byte < 128 ? String.fromCharCode(byte) : `\\${byte.toString(8)}`,
    );
    return bytes.length > path.length ? `"${bytes.join("")}"` : path;
  };
  fc.assert(
    fc.property(fc.uniqueArray(file), fc.constantFrom("\n", "\r\n", " ", ", "), (files, between) => {
      expect(read(files.map(asGit).join(between))).toEqual(files);
    }),
    { seed: 3 },
  );
});
