// Builds the Action in the given folder, from a checkout that has nothing installed. It is plain JavaScript for that reason.
import { execSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const LEAST_NODE = [20, 19];

const project = join(import.meta.dirname ?? "", "..");
const [folder] = process.argv.slice(2);
const [major, minor] = process.versions.node.split(".").map(Number);
if ((major - LEAST_NODE[0] || minor - LEAST_NODE[1]) < 0) {
  console.log(`::error::Reviewgraph needs Node.js ${LEAST_NODE.join(".")} or later. Run actions/setup-node before it.`);
  process.exit(1);
}

for (const path of ["src", "package-lock.json", "tsconfig.json", "tsconfig.build.json"]) {
  cpSync(join(project, path), join(folder, path), { recursive: true });
}
// The server's and the tests' packages are most of an install. The lock file still fixes every version and checksum.
const read = (path) => JSON.parse(readFileSync(join(project, path), "utf8"));
const { name, version, type, scripts, dependencies, devDependencies } = read("package.json");
const ranges = { ...dependencies, ...devDependencies };
const needed = Object.fromEntries(read("scripts/action-packages.json").map((each) => [each, ranges[each]]));
writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, type, scripts, dependencies: needed }));
execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && npm run --silent build", {
  cwd: folder,
  stdio: "inherit",
});
