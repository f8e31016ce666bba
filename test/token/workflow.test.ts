import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { scratchFolder } from "../cli/spawn.js";
import { pullEvent, startScene } from "./scene.js";

const workflow = /```yaml\n(name: Reviewgraph\n.*?)```/s.exec(readFileSync("README.md", "utf8"))[1];
const action = parse(readFileSync("action.yml", "utf8"));

it.skipIf(spawnSync("actionlint", ["-version"]).error)("has a workflow in the README that passes actionlint", () => {
  // As a local action, so that its inputs, outputs and metadata are checked too.
  const cwd = scratchFolder();
  for (const folder of [".git", ".github/workflows"]) mkdirSync(join(cwd, folder), { recursive: true });
  cpSync("action.yml", join(cwd, "action.yml"));
  writeFileSync(join(cwd, ".github/workflows/as-written.yml"), workflow);
  writeFileSync(join(cwd, ".github/workflows/local.yml"), workflow.replace(/uses: \S+/, "uses: ./"));
  expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

it("asks for the least permissions, checks nothing out, and puts no expression in a shell", () => {
  const { permissions, jobs } = parse(workflow);
  const steps = [...Object.values(jobs).flatMap((job) => job.steps), ...action.runs.steps];
  expect(permissions).toEqual({ contents: "read", "pull-requests": "write" });
  expect(steps.filter(({ uses = "", run = "" }) => uses.includes("checkout") || run.includes("${{"))).toEqual([]);
});

it("builds and runs with only the packages that its install step asks for", async () => {
  // Tests stay off the network, so this npm links each package from our own install. `.ci/run` uses the real one.
  const [bin, folder] = [scratchFolder(), scratchFolder()];
  const npm = `#!${process.execPath}
    const { mkdirSync, symlinkSync } = require("node:fs");
    for (const name of Object.keys(require(process.cwd() + "/package.json").dependencies)) {
      mkdirSync(require("node:path").dirname("node_modules/" + name), { recursive: true });
      symlinkSync(${JSON.stringify(realpathSync("node_modules"))} + "/" + name, "node_modules/" + name);
    }`;
  writeFileSync(join(bin, "npm"), npm, { mode: 0o755 });
  const install = spawnSync(process.execPath, ["scripts/install-action.mjs", folder], {
    env: { PATH: bin },
    encoding: "utf8",
  });
  expect(install).toMatchObject({ status: 0, stdout: "" });
  expect(readFileSync(join(folder, "package.json"), "utf8")).not.toMatch(/probot|pglite|vitest/);

  const scene = await startScene();
  const { outputs, log } = await scene.action(pullEvent(scene.open()), { main: join(folder, "dist/action/main.js") });
  expect(outputs.reviewers, log).toEqual(["bob", "cy"]);
});
