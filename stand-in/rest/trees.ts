import { createHash } from "node:crypto";
import { found } from "../http/reply.js";
import { blobSha, resolveRef } from "../state/git.js";
import type { Commit, Json } from "../state/model.js";
import { ok, type Routes } from "./request.js";

/** GitHub cuts a recursive listing off here. */
const MAX_ENTRIES = 100_000;

/** What each tree's hash stands for. A hash is known once it has been given out. */
const subtrees = new WeakMap<object, Map<string, { commit: Commit; folder: string }>>();

export const treeRoutes: Routes = {
  "GET /repos/{owner}/{repo}/git/trees/{tree_sha}": (request) => {
    const repository = request.repository("contents");
    const known = subtrees.get(repository) ?? new Map<string, { commit: Commit; folder: string }>();
    subtrees.set(repository, known);
    const name = request.parameter("tree_sha");
    const { commit, folder } = known.get(name) ?? { commit: found(resolveRef(repository, name)), folder: "" };
    const shaOf = (path: string): string => {
      const sha = createHash("sha1").update(`${commit.sha}:${path}`).digest("hex");
      known.set(sha, { commit, folder: path });
      return sha;
    };
    // Any value recurses, even "false".
    const depth = request.query("recursive") === undefined ? 1 : Infinity;
    const entries = new Map<string, Json>();
    for (const [file, text] of commit.tree) {
      const names = file.startsWith(folder) ? file.slice(folder.length).split("/") : [];
      for (let length = 1; length <= Math.min(depth, names.length); length++) {
        const path = names.slice(0, length).join("/");
        if (length === names.length) entries.set(path, { path, mode: "100644", type: "blob", sha: blobSha(text) });
        else if (!entries.has(path))
          entries.set(path, { path, mode: "040000", type: "tree", sha: shaOf(`${folder}${path}/`) });
      }
    }
    const tree = [...entries.values()].slice(0, MAX_ENTRIES);
    return ok({ sha: shaOf(folder), truncated: entries.size > MAX_ENTRIES, tree });
  },
};
