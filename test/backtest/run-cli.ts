import { spawnSync } from "node:child_process";

export function reviewgraph(...args: string[]) {
  return spawnSync(process.execPath, ["dist/cli/main.js", ...args], { encoding: "utf8" });
}
