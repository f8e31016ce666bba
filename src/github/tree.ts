import { type Client, type RepositoryName, restName, unless } from "./client/client.js";

/**
 * The paths of every file in a tree, which is named by a branch or a hash. A submodule counts as a file. The result is
 * undefined for a repository that has no commit.
 */
export async function listFiles(
  client: Client,
  repository: RepositoryName,
  tree: string,
): Promise<string[] | undefined> {
  const parameters = { ...restName(repository), tree_sha: tree };
  const whole = (await unless([404, 409], client.rest.git.getTree({ ...parameters, recursive: "1" })))?.data;
  if (!whole?.truncated) return whole?.tree.filter(({ type }) => type !== "tree").map(({ path }) => path);
  // GitHub stops at 100,000 entries, and then each subdirectory has to be asked for.
  const files: string[] = [];
  for (const { type, path, sha } of (await client.rest.git.getTree(parameters)).data.tree) {
    if (type !== "tree") files.push(path);
    else for (const file of (await listFiles(client, repository, sha)) ?? []) files.push(`${path}/${file}`);
  }
  return files;
}
