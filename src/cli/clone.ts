import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { RepositoryName } from "../github/client/client.js";
import { InputError } from "../history/input-error.js";
import type { FileLines, PullRequest, Rename } from "../history/types.js";

export interface Remote extends RepositoryName {
  /** Such as `origin`. */
  alias: string;
  host: string;
  /** Whether `gh repo set-default` chose it. */
  isChosen: boolean;
}

export type BranchChange = Pick<PullRequest, "files" | "renames" | "lines" | "fileLines" | "title">;

/** The remotes that `gh` prefers, best first. In a fork's clone, pull requests go to `upstream`. */
const USUAL_REMOTES = ["upstream", "github", "origin"];
const SCP_LIKE = /^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)\/?(.*)$/;
const REPOSITORY_PATH = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;
/**
 * One entry of `git diff --numstat -z`: the lines added and deleted, then the path, or a rename's old and new paths.
 */
const NUMSTAT_ENTRY = /([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g;

const run = promisify(execFile);

/** The git clone that the command was run in. */
export class Clone {
  /** The remotes that look like a repository on GitHub. The one most likely to take pull requests is first. */
  remotes: Remote[] = [];

  private constructor(
    /** The top of the working tree, or in a bare clone the folder that the command was run in. */
    private readonly root: string,
    /** The path of git's index. Undefined if nothing is checked out, as after `git clone --bare` or `--no-checkout`. */
    private readonly index: string | undefined,
  ) {}

  /** Opens the clone that holds `folder`. If there is none, the error ends with `advice` on how to do without one. */
  static async around(folder: string, advice: string): Promise<Clone> {
    const finding = run("git", ["rev-parse", "--git-path", "index", "--show-cdup"], { cwd: folder });
    const { stdout } = await finding.catch(({ code, stderr = "" }: { code?: unknown; stderr?: string }) => {
      if (code === "ENOENT") throw new InputError(`git is not installed. Install it, or ${advice}.`);
      throw new InputError(`This folder is not in a git clone. Go to one, or ${advice}.\ngit said: ${stderr.trim()}`);
    });
    const [indexPath = "", wayUp = ""] = stdout.split("\n");
    const here = await realpath(folder);
    const index = resolve(here, indexPath);
    const clone = new Clone(resolve(here, wayUp), existsSync(index) ? index : undefined);
    clone.remotes = await clone.readRemotes();
    return clone;
  }

  private async readRemotes(): Promise<Remote[]> {
    const [listed, chosen] = await Promise.all([
      this.git(["remote", "--verbose"]),
      this.git(["config", "--get-regexp", String.raw`^remote\..*\.gh-resolved$`, "^base$"]).catch(() => ""),
    ]);
    const chosenAlias = /^remote\.(.*)\.gh-resolved/.exec(chosen)?.[1];
    const order = [chosenAlias, ...USUAL_REMOTES];
    const position = ({ alias }: Remote): number => (order.includes(alias) ? order.indexOf(alias) : order.length);
    const fetched = Array.from(listed.matchAll(/^(\S+)\t(.*) \(fetch\)/gm), ([, alias, url]) => remoteAt(alias!, url!));
    return (await Promise.all(fetched))
      .flatMap((remote) => (remote ? { ...remote, isChosen: remote.alias === chosenAlias } : []))
      .sort((first, second) => position(first) - position(second));
  }

  /**
   * What a pull request into `base` would change if everything here were committed and pushed. `target` is the remote
   * that it would go to.
   */
  async changeAgainst(base: string, target?: string): Promise<BranchChange> {
    const branch = (await this.git(["branch", "--show-current"])).trim();
    const start = await this.branchPoint(base, branch, target);
    const [entries, log] = await Promise.all([
      this.differenceTo(start),
      this.git(["log", "--no-show-signature", "--format=%s", "--max-count=2", `${start}..HEAD`, "--"]),
    ]);
    const files: string[] = [];
    const renames: Rename[] = [];
    const fileLines: FileLines[] = [];
    for (const [, added, deleted, from, to] of entries.matchAll(NUMSTAT_ENTRY)) {
      files.push(to!);
      if (from) renames.push({ from, to: to! });
      // A binary file's counts are dashes.
      fileLines.push({ path: to!, lines: Number(added) + Number(deleted) || 0 });
    }
    // GitHub proposes a lone commit's subject as the title, and otherwise the branch's name.
    const [subject, another] = log.split("\n");
    return {
      files: files.sort(),
      renames,
      lines: fileLines.reduce((total, { lines }) => total + lines, 0),
      fileLines,
      title: subject && !another ? subject : branch.replace(/[-_/]/g, " "),
    };
  }

  /** The newest commit that this branch shares with any remote's copy of `base`, since some copies may be stale. */
  private async branchPoint(base: string, branch: string, target: string | undefined): Promise<string> {
    const patterns = [`refs/remotes/*/${base}`, `refs/remotes/${base}`, `refs/heads/${base}`];
    const listed = await this.git(["for-each-ref", "--format=%(refname)", ...patterns]);
    const refs = listed.split("\n").filter((ref) => ref.endsWith(`/${base}`));
    // Work on a fork's own copy of `base` is part of the change, and so is work on the local one.
    const preferred = [...(branch === base ? [`refs/remotes/${target}/`] : []), "refs/remotes/", "refs/"];
    const copies = preferred
      .map((start) => refs.filter((ref) => ref.startsWith(start)))
      .find(({ length }) => length > 0);
    if (!copies) {
      const remote = target ?? "origin";
      throw new InputError(
        `This clone has no branch ${base} to compare with. ` +
          `Run \`git fetch ${remote} ${base}:refs/remotes/${remote}/${base}\`, or name another with --base.`,
      );
    }
    const found = await this.git(["merge-base", "HEAD", ...copies]).catch(() => {
      throw new InputError(
        `This branch shares no commit with ${base}. ` +
          "If the clone is shallow, run `git fetch --unshallow`. Otherwise name its base with --base.",
      );
    });
    return found.trim();
  }

  /**
   * Returns `git diff --numstat` from `commit` to the working tree. Untracked files are added to a copy of the index
   * first, so that they count, and so that a file that was moved by hand shows as a rename.
   */
  private async differenceTo(commit: string): Promise<string> {
    const diff = ["diff", "--numstat", "-z", "--find-renames", "--no-textconv", commit];
    if (!this.index) return this.git([...diff, "HEAD", "--"]);
    const folder = await mkdtemp(join(tmpdir(), "reviewgraph-"));
    try {
      const env = { GIT_INDEX_FILE: join(folder, "index") };
      // git compares the index's own time with its entries' to notice an edit made in the same instant.
      await cp(this.index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      // One path that git will not add, such as a nested repository with no commit, must not hide the others.
      await this.git(["add", "--intent-to-add", "--ignore-errors", "--no-all", "."], env).catch(() => {});
      return await this.git([...diff, "--"], env);
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  private async git(words: string[], env: Record<string, string> = {}): Promise<string> {
    const options = { cwd: this.root, env: { ...process.env, ...env }, maxBuffer: Infinity };
    const { stdout } = await run("git", words, options).catch(({ stderr }: { stderr: string }) => {
      throw new InputError(`git ${words[0]} failed: ${stderr.trim()}`);
    });
    return stdout;
  }
}

async function remoteAt(alias: string, address: string): Promise<Omit<Remote, "isChosen"> | undefined> {
  const url = URL.parse(address.replace(SCP_LIKE, "ssh://$1/$2"));
  const [, owner, name] = REPOSITORY_PATH.exec(url?.pathname ?? "") ?? [];
  if (!url?.hostname || !owner || !name) return undefined;
  const host = url.protocol.startsWith("http") ? url.host : await hostBehind(url.hostname);
  return { alias, owner, name, host: host.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, "") };
}

/**
 * Returns the real host for an alias in the SSH config, as people with two accounts use. `ssh -G` connects to nothing.
 */
async function hostBehind(alias: string): Promise<string> {
  if (alias === "github.com") return alias;
  const settings = await run("ssh", ["-G", "--", alias]).catch(() => undefined);
  return /^hostname (.+)$/m.exec(settings?.stdout ?? "")?.[1] ?? alias;
}
