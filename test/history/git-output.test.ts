import { expect, it } from "vitest";
import { pathAndDirectories } from "../../src/history/paths.js";
import { readTypedPaths } from "../../src/history/typed-paths.js";
import { gitWith } from "../support/real-git.js";

const DEEP = "services/billing/src/main/java/com/example/billing/invoices/rendering";
const EDITED = ["api/a.ts", "docs/Getting started.md", "docs/café.md", `${DEEP}/Invoice.java`];
const RENAMES = [
  { from: "api/old.ts", to: "api/new.ts" },
  { from: "lib/b.ts", to: "lib/inner/b.ts" },
  { from: "top.txt", to: "docs/moved.md" },
  { from: `${DEEP}/Old.java`, to: `${DEEP}/New.java` },
];
const FILES = [...EDITED, ...RENAMES.map(({ from }) => from), "gone.ts", "untouched.ts"];
const CHANGED = [...EDITED, ...RENAMES.map(({ to }) => to), "gone.ts", "bin/run", "logo.png"].sort();

const read = (text: string, files = FILES) =>
  readTypedPaths([text], new Set(files.flatMap((file) => [...pathAndDirectories(file)])));

function changedRepository() {
  const git = gitWith(FILES);
  git.write("lib/inner/.keep", "");
  for (const { from, to } of RENAMES) git("mv", from, to);
  git("clean", "-qf");
  git.write("bin/run", "++ b/not-a-file.ts\ndiff --git a/x b/x\n");
  git.write("logo.png", "\0");
  git("add", ".");
  git("rm", "-q", "gone.ts");
  for (const path of EDITED) git.write(path, "On branch main\n");
  return git;
}

it.each([
  ["status", undefined],
  ["-c advice.statusHints=false -c color.ui=always status", undefined],
  ["status -sb", undefined],
  ["status -v", undefined],
  ["diff HEAD --name-status", undefined],
  ["diff HEAD", 7],
  ["diff HEAD --color --no-prefix", 7],
  ["-c diff.mnemonicPrefix=true diff HEAD", 7],
  ["diff HEAD --stat", 7],
  ["diff HEAD --stat --summary", 7],
  ["diff HEAD --numstat", 7],
])("reads git %s, as printed and as copied from a terminal", (command, lines) => {
  const printed = changedRepository()(...command.split(" "));
  const copied = `$ git status\r\n${printed.trim().replaceAll("\t", " ".repeat(7)).replaceAll("\n", "\r\n")}`;
  for (const text of [printed, copied]) {
    const { paths, renames, fileLines, ...rest } = read(text);
    expect([paths.toSorted(), new Set(renames), rest]).toEqual([CHANGED, new Set(RENAMES), { lines }]);
    if (lines) expect(fileLines).toContainEqual({ path: "bin/run", lines: 2 });
  }
});

it.each(["--name-only", "--name-status", "--stat", "--compact-summary", "--patch"])("reads git show %s", (form) => {
  const git = gitWith(["a.ts", "run.sh"]);
  git.write("a.ts", "more");
  git("add", ".");
  git("update-index", "--chmod=+x", "run.sh");
  git("-c", "user.name=Ana", "-c", "user.email=ana@example.com", "commit", "-qm", "Mend b.ts\n\nmodified: c.ts");
  expect(read(git("show", "--format=fuller", form)).paths).toEqual(["a.ts", "run.sh"]);
});

it.each(["--long", "-sb"])("refuses git status %s from a subdirectory, but not a new file of a known name", (form) => {
  const git = gitWith(["api/a.ts"]);
  git.write("api/a.ts", "more");
  expect(() => read(git("-C", "api", "status", form))).toThrow(/subdirectory/);
  git("checkout", "-q", ".");
  git.write("a.ts", "new");
  git("add", ".");
  expect(read(git("status", form)).paths).toEqual(["a.ts"]);
});

it("counts untracked files, but not ignored ones", () => {
  const git = gitWith(["a.ts"]);
  for (const path of ["my notes", "new/b.ts", "debug.log"]) git.write(path, "");
  git.write(".git/info/exclude", "*.log\n");
  for (const form of ["--long", "-sb"])
    expect(read(git("status", "--ignored", form)).paths).toEqual(["my notes", "new/"]);
});

it("names a command that works where the output does not settle which files changed", () => {
  const git = changedRepository();
  const stat = git("diff", "HEAD", "--stat");
  const advice = ".*git diff --name-status";
  expect(() => read(stat, [])).toThrow(new RegExp(`shortened.*cannot complete${advice}`));
  expect(() => read(stat, [...FILES, `old/${EDITED[3]}`])).toThrow(new RegExp(`2 files end like that${advice}`));
  expect(() => read(git("-C", "api", "status"))).toThrow(new RegExp(`subdirectory${advice}`));
  expect(() => read(gitWith(["a.ts"])("status"))).toThrow(new RegExp(`no changed file${advice}`));
});
