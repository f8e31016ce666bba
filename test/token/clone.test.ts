import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { Clone } from "../../src/cli/clone.js";
import { connect } from "../../src/token/connect.js";
import { run, scratchFolder } from "../cli/spawn.js";
import { changes, startScene, WRITERS } from "./scene.js";

const LINES = "one\ntwo\nthree\nfour\n";

/** A clone on the branch `work`, which has no changes yet. Nothing is ever fetched. */
function makeClone(remotes = { origin: "git@github.com:acme/api.git" }) {
  const root = scratchFolder();
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.org", ...words], {
      cwd: root,
      encoding: "utf8",
    });
  const write = (path, text = path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const commit = (message) => [git("add", "."), git("commit", "-qm", message)];
  git("init", "-qb", "main");
  for (const path of ["api/a.ts", "web/w.ts", "docs/d.md"]) write(path, path + LINES);
  write(".gitignore", "*.log");
  commit("Start");
  for (const [alias, url] of Object.entries(remotes)) {
    git("remote", "add", alias, url);
    git("update-ref", `refs/remotes/${alias}/main`, "main");
  }
  git("switch", "-qc", "work");
  return { root, git, write, commit };
}

/** The clone's commands see only git, and a `gh` that is signed in to one host. */
function tools(host, token) {
  const folder = scratchFolder();
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeFileSync(join(folder, "git"), `#!/bin/sh\nexec ${git} "$@"`, { mode: 0o755 });
  const gh = `#!/bin/sh\n[ "$*" = "auth token --hostname ${host}" ] && echo ${token}`;
  if (token) writeFileSync(join(folder, "gh"), gh, { mode: 0o755 });
  return folder;
}

it.each([
  ["https://github.com/acme/api", "github.com"],
  ["https://ana:secret@GitHub.com/acme/api.git/", "github.com"],
  ["git@github.com:acme/api.git", "github.com"],
  ["ssh://git@ssh.github.com:443/acme/api.git", "github.com"],
  ["https://git.example.org:8443/acme/api.git", "git.example.org:8443"],
  ["acme@acme.ghe.com:acme/api.git", "acme.ghe.com"],
])("reads the remote %s", async (origin, host) => {
  const clone = await Clone.around(makeClone({ backup: "/mnt/acme/api", origin }).root, "");
  expect(clone.remotes).toMatchObject([{ alias: "origin", host, owner: "acme", name: "api" }]);
});

it("finds committed, staged, untracked and moved files, and not what the base gained since", async () => {
  const { root, git, write, commit } = makeClone({
    origin: "git@github.com:ana/api",
    upstream: "git@github.com:acme/api",
  });
  git("switch", "-q", "main");
  write("theirs.ts");
  commit("Someone else's, which only the fork has fetched");
  git("update-ref", "refs/remotes/origin/main", "main");
  git("switch", "-qC", "work");
  git("mv", "api/a.ts", "api/b.ts");
  commit("Move a");
  git("switch", "-q", "main");
  write("later.ts");
  commit("Later");
  git("update-ref", "refs/remotes/origin/main", "main");
  git("switch", "-q", "work");
  renameSync(join(root, "web/w.ts"), join(root, "web/moved by hand.ts"));
  write("docs/café\t.md", "new\n");
  write("debug.log");
  const status = git("status", "--porcelain");

  const clone = await Clone.around(join(root, "docs"), "");
  expect(await clone.changeAgainst("main", "upstream")).toEqual({
    files: ["api/b.ts", "docs/café\t.md", "web/moved by hand.ts"],
    renames: [
      { from: "api/a.ts", to: "api/b.ts" },
      { from: "web/w.ts", to: "web/moved by hand.ts" },
    ],
    lines: 1,
    fileLines: [
      { path: "api/b.ts", lines: 0 },
      { path: "docs/café\t.md", lines: 1 },
      { path: "web/moved by hand.ts", lines: 0 },
    ],
    title: "Move a",
  });
  expect(git("status", "--porcelain")).toBe(status);
});

it.each(["--bare", "--no-checkout"])("reads the committed change in a clone made with %s", async (option) => {
  const { root, git, write, commit } = makeClone();
  write("api/new.ts");
  commit("Add");
  const copy = scratchFolder();
  git("clone", "-q", option, root, copy);
  git("-C", copy, "remote", "set-url", "origin", "git@github.com:acme/api.git");
  const clone = await Clone.around(copy, "");
  expect([clone.remotes[0].name, (await clone.changeAgainst("main")).files]).toEqual(["api", ["api/new.ts"]]);
});

it("follows gh's variables for an Enterprise host, and keeps github.com's token from it", async () => {
  const { github, cli, env } = await startScene();
  const suggest = (more) =>
    cli(["suggest", "acme/api", "--files", "api/a.ts"], {
      env: { PATH: tools(), GHE_HOST: "", GH_HOST: env.GHE_HOST, ...more },
    });
  expect([(await suggest()).stderr, github.calls]).toEqual([expect.stringContaining("set GH_ENTERPRISE_TOKEN"), []]);
  expect((await suggest({ GH_ENTERPRISE_TOKEN: github.personalToken("ana") })).stdout).toMatch(/^Picked: bob, cy/);

  const variables = { GH_HOST: env.GHE_HOST, GH_ENTERPRISE_TOKEN: "theirs", GITHUB_TOKEN: "public" };
  expect(await connect(variables, "github.com")).toMatchObject({
    apiUrl: "https://api.github.com",
    tokenName: "GITHUB_TOKEN",
  });
});

it("prints its version", async () => {
  const { stdout } = await run(["--version"], { cwd: scratchFolder() });
  expect(stdout.trim()).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});

it("suggests for the branch by the repository's config, CODEOWNERS and teams, with the author from gh", async () => {
  const { github, cli, env } = await startScene({
    history: [
      ...changes(["api/a.ts"], { bob: 12, gone: 11, cy: 9, dee: 6 }),
      ...changes(["web/w.ts"], { fay: 12 }, 13),
    ],
    config: "exclude: [acme/leads]\nskip: { titleWords: [wip] }",
    teams: { leads: { members: ["cy"] } },
    files: { CODEOWNERS: "api/ @ana" },
  });
  const { root, git, commit } = makeClone({ origin: `${github.url}/acme/api.git` });
  git("mv", "api/a.ts", "api/b.ts");
  commit("wip");
  const PATH = tools(env.GHE_HOST, github.personalToken("bob"));
  const { stdout, stderr } = await cli(["suggest", "--json"], {
    cwd: root,
    env: { PATH, GHE_HOST: "", GITHUB_TOKEN: "" },
  });
  const { picked, requested, ranked } = JSON.parse(stdout);
  expect([picked, requested]).toEqual([["dee"], ["ana"]]);
  expect(ranked.map(({ login }) => login).filter((login) => ["bob", "gone", "cy"].includes(login))).toEqual([]);
  expect(stderr).toMatch(/1 file differs from main of acme\/api.*Read 24 pull requests: all/s);
});

it("follows a fork to its parent, and says what an outsider's token cannot see", async () => {
  const { github, cli } = await startScene({ config: "rules: [{ reviewers: [acme/leads] }]", teams: { leads: {} } });
  github.createRepository("zoe/api", { forkOf: "acme/api" });
  const { root, write } = makeClone({ origin: "https://github.com/zoe/api" });
  write("api/a.ts");
  const env = { PATH: tools(), GITHUB_TOKEN: "", GH_TOKEN: github.personalToken("zoe") };
  const { stdout, stderr } = await cli(["suggest"], { cwd: root, env });
  expect(stdout).toMatch(/^Picked: bob, cy/);
  expect(stderr).toMatch(/could not list the repository's collaborators.*config names acme\/leads/s);
});

it("says what to do about each thing that is missing, and sends no token to a host that nobody named", async () => {
  const { github, cli } = await startScene();
  const fail = async (cwd, env = {}, ...words) => {
    const { status, stderr } = await cli(["suggest", ...words], { cwd, env: { PATH: tools(), ...env } });
    expect(status).toBe(1);
    return stderr;
  };
  const { root } = makeClone();
  expect(await fail(root, { PATH: scratchFolder() })).toContain("git is not installed");
  expect(await fail(scratchFolder())).toMatch(/not in a git clone.*OWNER\/REPO/);
  expect(await fail(makeClone({}).root)).toContain("git remote add");
  expect(await fail(root, { GITHUB_TOKEN: "" })).toContain("gh auth login");
  expect(await fail(makeClone({ origin: `${github.url}/acme/api` }).root, { GHE_HOST: "" })).toContain("set GHE_HOST=");
  expect(github.calls).toEqual([]);
  expect(await fail(root)).toContain("Nothing here differs from main");
  expect(await fail(root, {}, "--base", "next")).toContain("git fetch origin next");
});

it("answers from the newest pull requests when GitHub is slow, and reads only what changed once it has them all", async () => {
  const areas = [{ directory: "api", files: ["a.ts", "b.ts"], people: WRITERS }];
  const history = generateHistory({ areas, pulls: 400, days: 600, endsAt: Date.now() - 3_600_000, seed: 2 });
  const { github, cli, open } = await startScene({ history });
  const { root, write } = makeClone();
  write("api/a.ts");
  const suggest = (...words) => cli(["suggest", ...words], { cwd: root, env: { PATH: tools() } });
  github.faults.latency({ route: "graphql", milliseconds: 700 });
  const first = await suggest();
  expect(first.stdout).toMatch(/^Picked: \w+, \w+/);
  expect(first.stderr).toMatch(/Reading GitHub.*Read \d+ pull requests: the newest, back to .*--full/s);
  expect(first.stderr).not.toMatch(/LLs|NULL|INF/);
  github.faults.clear();
  expect((await suggest("--full")).stderr).toContain("Read 400 pull requests: all");

  open();
  github.calls.length = 0;
  expect((await suggest()).stderr).toContain("Read 401 pull requests: all");
  expect(github.calls.filter(({ body }) => body.query?.includes("UPDATED_AT"))).toHaveLength(1);
});

it("answers for a pull request, counting who is on it, and writes nothing", async () => {
  const { cli, open, writes } = await startScene({ config: "skip: { labels: [hold] }" });
  const suggest = async (pull, cwd, ...source) =>
    JSON.parse(
      (await cli(["suggest", ...source, "--pr", `${pull.number}`, "--json"], { cwd, env: { PATH: tools() } })).stdout,
    );
  expect(await suggest(open({ author: "bob", reviewers: ["cy"], draft: true }), makeClone().root)).toMatchObject({
    picked: [expect.not.stringMatching(/bob|cy/)],
    requested: ["cy"],
  });
  const held = await suggest(open({ labels: ["hold"] }), undefined, "acme/api");
  expect([held.picked, held.skipped, held.ranked[0].login]).toEqual([[], expect.stringContaining("hold"), "bob"]);
  expect(writes()).toBe(0);
});

it("backtests the clone's repository", async () => {
  const { cli } = await startScene();
  const { stdout } = await cli(["backtest", "--ranker", "most-active"], {
    cwd: makeClone().root,
    env: { PATH: tools() },
  });
  expect(stdout).toMatch(/^Scored \d+ pull requests/);
});
