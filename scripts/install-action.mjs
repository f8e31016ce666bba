// Builds the Action in the given folder. It runs in a checkout that has nothing installed, and so is plain JavaScript.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const LEAST_NODE = [20, 19];
const ENTRY = "src/action/main.ts";
const IMPORT = /(?:^(?:import|export) (?!type )[\w\s{},*]+ from |^import |\bimport\()"([^"]+)"/gm;

const [major, minor] = process.versions.node.split(".").map(Number);
if ((major - LEAST_NODE[0] || minor - LEAST_NODE[1]) < 0) {
  console.log(`::error::Reviewgraph needs Node.js ${LEAST_NODE.join(".")} or later. Run actions/setup-node before it.`);
  process.exit(1);
}

const project = join(import.meta.dirname, "..");
const [folder] = process.argv.slice(2);
const read = (path) => readFileSync(join(project, path), "utf8");
const write = (path, json) => writeFileSync(join(folder, path), JSON.stringify(json));

// The server's and the tests' packages are most of an install, so only those that the entry point reaches are kept.
const packages = new Set(["typescript", "@types/node"]);
const files = new Set([ENTRY]);
for (const file of files) {
  for (const [, name] of read(file).matchAll(IMPORT)) {
    if (name.startsWith(".")) files.add(join(dirname(file), name.replace(/\.js$/, ".ts")));
    else if (!name.startsWith("node:")) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  }
}

for (const path of ["src", "package-lock.json", "tsconfig.json", "tsconfig.build.json"]) {
  cpSync(join(project, path), join(folder, path), { recursive: true });
}
const { name, version, type, dependencies, devDependencies } = JSON.parse(read("package.json"));
const ranges = Object.entries({ ...dependencies, ...devDependencies }).filter(([each]) => packages.has(each));
write("package.json", { name, version, type, dependencies: Object.fromEntries(ranges) });
write("tsconfig.action.json", { extends: "./tsconfig.build.json", include: [ENTRY] });

// The lock file still fixes every version and checksum.
const options = { cwd: folder, stdio: "inherit" };
execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", options);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.action.json"], options);
