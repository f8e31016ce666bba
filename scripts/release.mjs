// Tags a release of the Action: the current commit plus its bundle, in a commit that is on no branch.
// It changes neither the branch nor the working tree, and pushes nothing. It prints the refspecs to push.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BUNDLE, bundleAction } from "./bundle-action.mjs";

const git = (words, env) => execFileSync("git", words, { encoding: "utf8", env: { ...process.env, ...env } }).trim();

function refuse(reason) {
  console.error(`error: ${reason}`);
  process.exit(1);
}

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const tag = `v${version}`;
if (git(["status", "--porcelain"]))
  refuse("The working tree has changes. Commit them, so that the tag holds its source.");
if (git(["tag", "--list", tag])) refuse(`${tag} is already released. Raise the version in package.json.`);

const scratch = mkdtempSync(join(tmpdir(), "reviewgraph-release-"));
try {
  await bundleAction(".", join(scratch, BUNDLE));
  const apart = { GIT_INDEX_FILE: join(scratch, "index"), GIT_WORK_TREE: scratch };
  git(["read-tree", "HEAD"], apart);
  git(["add", "--force", BUNDLE], apart);
  const commit = git(["commit-tree", git(["write-tree"], apart), "-p", "HEAD", "-m", `Bundle the Action for ${tag}`]);
  git(["tag", tag, commit]);
  console.log(`refs/tags/${tag}`);
  // A tag such as v1 follows the newest release of its major version, but never a prerelease.
  if (!version.includes("-")) {
    const [major] = tag.split(".");
    git(["tag", "--force", major, commit]);
    console.log(`+refs/tags/${major}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
