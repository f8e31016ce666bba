import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { readCodeownersFile, readConfigFile } from "../../src/cli/config-file.js";
import { MAX_CODEOWNERS_BYTES } from "../../src/policy/codeowners.js";

const folder = mkdtempSync(join(tmpdir(), "check-config-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fileWith(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const checkConfig = (...args) =>
  spawnSync(process.execPath, ["dist/cli/main.js", "check-config", ...args], { encoding: "utf8" });

it("exits 0 for a valid file, and knows auto-assign's by its name", () => {
  const { status, stdout } = checkConfig(fileWith("auto_assign.yml", "addReviewers: true\nreviewers: [Bob]"), "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ pool: ["bob"], count: 1 });
});

it("exits 1 with every problem", () => {
  const { status, stderr } = checkConfig(fileWith("reviewgraph.yml", "cuont: 1\n\nmode: sugest"));
  expect(status).toBe(1);
  expect(stderr).toMatch(/reviewgraph.yml, line 1: .*"count".*\n.*line 3: .*"suggest"/);
});

it("prints a file's text as text, one problem a line", () => {
  const { stderr } = checkConfig(fileWith("reviewgraph.yml", '"a\\e[31m\\nb\\u202E": 1'));
  expect(stderr).toContain('"a\uFFFD[31m\uFFFDb\uFFFD"');
});

it("fails when its result cannot be written", () => {
  const file = fileWith("reviewgraph.yml", "count: 1");
  const readOnly = openSync(file, "r");
  const { status, stderr } = spawnSync(process.execPath, ["dist/cli/main.js", "check-config", file], {
    encoding: "utf8",
    stdio: ["ignore", readOnly, "pipe"],
  });
  closeSync(readOnly);
  expect([status, stderr]).toEqual([1, expect.stringContaining("could not be written")]);
});

it("names the cause for a file that cannot be used", async () => {
  await expect(readConfigFile(folder)).rejects.toThrow("is a folder");
  await expect(readConfigFile(fileWith("wide.yml", Buffer.from("\uFEFFcount: 1", "utf16le")))).rejects.toThrow("UTF-8");
  await expect(readConfigFile(fileWith("big.yml", `\uFEFF${"#".repeat(1_000_000)}`))).rejects.toThrow("128 KiB");
  await expect(readCodeownersFile(fileWith("CODEOWNERS", "#".repeat(MAX_CODEOWNERS_BYTES)))).rejects.toThrow("3 MB");
});

it("notes a CODEOWNERS line that a later one overrides", () => {
  const { status, stderr } = checkConfig(fileWith("CODEOWNERS", "/docs/ @cy\n* @bob"));
  expect([status, stderr]).toEqual([0, expect.stringMatching(/CODEOWNERS, line 1: .*line 2 matches all/)]);
});
