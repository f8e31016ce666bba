// Puts the Action's bundle in the given folder: the released one if this ref has it, or else one built on the spot.
// It runs in a checkout that has nothing installed, and so is plain JavaScript.
import { execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLE, bundleAction, ENTRY } from "./bundle-action.mjs";

const LEAST_NODE = [20, 19];
const IMPORT = /(?:^(?:import|export) (?!type )[\w\s{},*]+ from |^import |\bimport\()"([^"]+)"/gm;

const [major, minor] = process.versions.node.split(".").map(Number);
if ((major - LEAST_NODE[0] || minor - LEAST_NODE[1]) < 0) {
  console.log(`::error::Reviewgraph needs Node.js ${LEAST_NODE.join(".")} or later. Run actions/setup-node before it.`);
  process.exit(1);
}

const project = fileURLToPath(new URL("..", import.meta.url));
const [folder] = process.argv.slice(2);
const read = (path) => readFileSync(join(project, path), "utf8");
const copy = (path) => cpSync(join(project, path), join(folder, path), { recursive: true });

if (existsSync(join(project, BUNDLE))) copy(BUNDLE);
else {
  console.log("This ref of Reviewgraph has no bundle, so one is built now. A release tag starts sooner.");
  for (const path of ["src", "package-lock.json", "tsconfig.json"]) copy(path);
  const { name, version, type, dependencies, devDependencies } = JSON.parse(read("package.json"));
  const needed = importedPackages().add("esbuild");
  const ranges = Object.entries({ ...dependencies, ...devDependencies }).filter(([each]) => needed.has(each));
  const manifest = { name, version, type, dependencies: Object.fromEntries(ranges) };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  // The lock file still fixes every version and checksum.
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: folder, stdio: "inherit" });
  await bundleAction(folder, join(folder, BUNDLE));
}

/** Returns the packages that the entry point reaches. The server's and the tests' are most of a full install. */
function importedPackages() {
  const packages = new Set();
  const files = new Set([ENTRY]);
  for (const file of files) {
    for (const [, name] of read(file).matchAll(IMPORT)) {
      if (name.startsWith(".")) files.add(join(dirname(file), name.replace(/\.js$/, ".ts")));
      else if (!name.startsWith("node:")) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
    }
  }
  return packages;
}
