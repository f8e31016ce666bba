// Packs the Action and its libraries into one file. A release and a build on a runner both use it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

export const ENTRY = "src/action/main.ts";
/** The folder that holds the bundle, on a release tag and on a runner. */
export const BUNDLE = "bundle";

/** Writes `main.mjs` and its libraries' licences to `folder`, from the source and the packages in `project`. */
export async function bundleAction(project, folder) {
  const { build } = createRequire(resolve(project, "package.json"))("esbuild");
  const { metafile } = await build({
    absWorkingDir: resolve(project),
    entryPoints: [ENTRY],
    outfile: resolve(folder, "main.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // The CommonJS libraries call `require` for Node.js's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    metafile: true,
    logLevel: "error",
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const licences = [...new Set(packages)].sort().map((path) => licenceOf(resolve(project, path)));
  writeFileSync(join(folder, "LICENSES.txt"), licences.join("\n\n"));
}

function licenceOf(folder) {
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`== ${name} ${version} (${license}) ==`, ...texts.map(read)].join("\n\n");
}
