import { existsSync } from "node:fs";
import { resolve } from "node:path";
import commits from "../releases.json" with { type: "json" };

/** Every released commit, oldest first. `.ci/install-releases` builds their commands. */
export const RELEASES = commits.map((commit) => {
  const command = resolve("node_modules/.cache/reviewgraph/releases", commit, "dist/cli/main.js");
  return { commit, command, isInstalled: existsSync(command) };
});
