// How the Action gets onto a runner: from a release tag, or built on the spot.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { readmeWorkflows } from "../../scripts/smoke/workflows.js";
import { scratchFolder } from "../cli/spawn.js";
import { pullEvent, startScene, WRITERS } from "./scene.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

/** Releases a copy of the project, and checks its tag out with no packages, as a runner does. */
function release() {
  const [project, tag] = [scratchFolder(), scratchFolder()];
  for (const path of ["src", "scripts", "action.yml", "package.json", "tsconfig.json", ".gitignore"])
    cpSync(path, join(project, path), { recursive: true });
  symlinkSync(realpathSync("node_modules"), join(project, "node_modules"));
  const git = (...words) => execFileSync("git", words, { cwd: project, encoding: "utf8" }).trim();
  git("init", "-qb", "main");
  git("config", "user.name", "A");
  git("config", "user.email", "a@example.org");
  git("add", ".");
  git("commit", "-qm", "Start");
  const again = () => spawnSync(process.execPath, ["scripts/release.mjs"], { cwd: project, encoding: "utf8" });
  const first = again();
  execFileSync("tar", ["-x", "-C", tag], {
    input: execFileSync("git", ["archive", `v${version}`], { cwd: project, maxBuffer: Infinity }),
  });
  return { project, tag, git, first, again };
}

async function installAndRun(checkout, PATH) {
  const folder = scratchFolder();
  const script = join(checkout, "scripts/install-action.mjs");
  expect(spawnSync(process.execPath, [script, folder], { env: { PATH }, encoding: "utf8" })).toMatchObject({
    status: 0,
  });
  // The bundle runs alone, away from any package.
  const main = join(scratchFolder(), "main.mjs");
  cpSync(join(folder, "bundle/main.mjs"), main);
  const scene = await startScene();
  const { outputs, log } = await scene.action(pullEvent(scene.open()), { main });
  expect(outputs.reviewers, log).toEqual(["bob", "cy"]);
  return folder;
}

it("releases a tag that runs without npm, keeps the bundle off main, and never moves a released version", async () => {
  const { project, tag, git, first, again } = release();
  const major = `v${version.split(".")[0]}`;
  expect(first).toMatchObject({ status: 0, stdout: `refs/tags/v${version}\n+refs/tags/${major}\n` });
  expect(git("diff", "--name-status", "main", major)).toBe("A\tbundle/LICENSES.txt\nA\tbundle/main.mjs");
  expect([git("status", "--porcelain"), existsSync(join(project, "bundle"))]).toEqual(["", false]);
  expect(readFileSync(join(tag, "bundle/LICENSES.txt"), "utf8")).toMatch(/== zod .*Permission is hereby granted/s);
  await installAndRun(tag, "");

  expect(again()).toMatchObject({ status: 1, stderr: expect.stringContaining("already released") });
  writeFileSync(join(project, "src/new.ts"), "");
  expect(again()).toMatchObject({ status: 1, stderr: expect.stringContaining("has changes") });
});

it("builds the bundle on a ref that has none, with only the packages that it needs", async () => {
  // Tests stay off the network, so this npm links each package from our own install. `.ci/check-action` uses the real one.
  const bin = scratchFolder();
  const npm = `#!${process.execPath}
    const { mkdirSync, symlinkSync } = require("node:fs");
    for (const name of Object.keys(require(process.cwd() + "/package.json").dependencies)) {
      mkdirSync(require("node:path").dirname("node_modules/" + name), { recursive: true });
      symlinkSync(${JSON.stringify(realpathSync("node_modules"))} + "/" + name, "node_modules/" + name);
    }`;
  writeFileSync(join(bin, "npm"), npm, { mode: 0o755 });
  const folder = await installAndRun(".", bin);
  expect(readFileSync(join(folder, "package.json"), "utf8")).not.toMatch(/probot|pglite|vitest/);
});

/** Stands for actions/cache, which tests cannot download. It keeps one entry, in `store`. */
function cacheAction(store) {
  const folder = scratchFolder();
  const copies = { restore: `mkdir -p "$CACHED" && cp -R ${store}/. "$CACHED"`, save: `cp -R "$CACHED"/. ${store}` };
  for (const [name, run] of Object.entries(copies)) {
    const step = { shell: "bash", run, env: { CACHED: `\${{ inputs.path }}` } };
    const inputs = { path: {}, key: {}, "restore-keys": {} };
    mkdirSync(join(folder, name));
    writeFileSync(
      join(folder, name, "action.yml"),
      JSON.stringify({ inputs, runs: { using: "composite", steps: [step] } }),
    );
  }
  return folder;
}

it.skipIf(spawnSync("act", ["--help"], { env: { ...process.env, ACT_DISABLE_VERSION_CHECK: "1" } }).error)(
  "runs the README's workflows under nektos act",
  async () => {
    const { tag } = release();
    const files = readmeWorkflows("acme/reviewgraph@v0");
    const { github, open } = await startScene({ files, people: [], teams: { developers: { members: WRITERS } } });
    const [cwd, home, store] = [scratchFolder(), scratchFolder(), scratchFolder()];
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const cacheRef = /actions\/cache\/restore@(\w+)/.exec(readFileSync("action.yml", "utf8"))[1];
    const actions = { "acme/reviewgraph@v0": tag, [`actions/cache@${cacheRef}`]: cacheAction(store) };
    const logs = [];
    github.workflows.useRunner(async (job) => {
      writeFileSync(join(home, "event.json"), JSON.stringify(job.payload));
      const variables = { GITHUB_SERVER_URL: github.url, GITHUB_API_URL: github.apiUrl, GITHUB_REPOSITORY: "acme/api" };
      const words = [
        ...[job.name, "--workflows", job.file, "--eventpath", join(home, "event.json")],
        ...["--secret", `GITHUB_TOKEN=${github.workflowToken("acme/api", job)}`],
        // With these, act needs neither Docker nor the network, and its servers listen on loopback only.
        ...["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode"],
        ...["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
        ...Object.entries(actions).flatMap(([name, folder]) => ["--local-repository", `${name}=${folder}`]),
        ...Object.entries(variables).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
      ];
      const env = { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" };
      const { error, log } = await new Promise((done) =>
        execFile("act", words, { cwd, env }, (error, stdout, stderr) => done({ error, log: stdout + stderr })),
      );
      expect(error, log).toBeNull();
      logs.push(log);
    });

    const fork = open({ author: "stranger", fork: true });
    github.startSchedule("acme/api", "47 * * * *");
    await github.workflows.settled();
    expect([fork.requested, existsSync(join(store, "reviewgraph"))], logs.join()).toEqual([["bob", "cy"], true]);
    const own = open();
    await github.workflows.settled();
    expect(own.requested, logs.join()).toHaveLength(2);
    fork.comment("bob", "/suggest-reviewers decline");
    await github.workflows.settled();
    expect(fork.requested, logs.join()).toEqual(["cy", expect.not.stringMatching("bob")]);
    expect(logs.join()).not.toContain("has no bundle");
  },
  120_000,
);
