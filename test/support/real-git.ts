import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** The commands whose output people paste most. */
export const GIT_COMMANDS = ["status", "status -sb", "diff HEAD", "diff HEAD --stat"];

/** Commits `files` to a new repository, and returns a function that runs git there. Its `write` changes a file. */
export function gitWith(files: string[]) {
  const cwd = mkdtempSync(join(tmpdir(), "reviewgraph-git-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => execFileSync("git", args, { cwd, env, encoding: "utf8" });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text, { flag: "a" });
  };
  git("init", "-q", "-b", "main");
  for (const path of files) write(path, `${path}\n`);
  git("add", ".");
  git("-c", "user.name=Ana", "-c", "user.email=ana@example.com", "commit", "-qm", "Start");
  return Object.assign(git, { write });
}
