import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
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

it("runs with only the packages that the Action installs", async () => {
  const folder = scratchFolder();
  cpSync("dist", join(folder, "dist"), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  for (const name of JSON.parse(readFileSync("scripts/action-packages.json", "utf8"))) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join("node_modules", name)), link);
  }
  const scene = await startScene();
  const { outputs, log } = await scene.action(pullEvent(scene.open()), { main: join(folder, "dist/action/main.js") });
  expect(outputs.reviewers, log).toEqual(["bob", "cy"]);
});
