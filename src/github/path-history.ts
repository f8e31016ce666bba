import type { Account, SourcedBranchCommit } from "../history/snapshot.js";
import { accountOfActor, GIT_ACTOR, type GitActorNode } from "./accounts.js";
import type { Client, RepositoryName } from "./client/client.js";
import { nodesOf, query } from "./client/graphql.js";

interface HistoryNode {
  oid: string;
  authoredDate: string;
  changedFilesIfAvailable: number | null;
  authors: { nodes: GitActorNode[] };
}

export interface PathHistory {
  commits: (SourcedBranchCommit & { fileCount: number })[];
  accounts: Account[];
}

const COMMITS_PER_PATH = 10;

/** Returns the latest ten default-branch commits to each path, once for each author. A directory's path ends in "/". */
export async function readPathHistory(
  client: Client,
  repository: RepositoryName,
  paths: readonly string[],
): Promise<PathHistory> {
  const history: PathHistory = { commits: [], accounts: [] };
  if (paths.length === 0) return history;
  const fields = paths.map(
    (_, position) => `path${position}: history(first: ${COMMITS_PER_PATH}, path: $path${position}) {
      nodes { oid authoredDate changedFilesIfAvailable authors(first: 5) { nodes { ${GIT_ACTOR} } } }
    }`,
  );
  const answer = await query<{
    repository: { defaultBranchRef: { target: Record<string, { nodes: HistoryNode[] }> } | null } | null;
  }>(
    client,
    `query($owner: String!, $name: String!, ${paths.map((_, position) => `$path${position}: String!`).join(" ")}) {
      repository(owner: $owner, name: $name) { defaultBranchRef { target { ... on Commit { ${fields.join(" ")} } } } }
    }`,
    {
      owner: repository.owner,
      name: repository.name,
      ...Object.fromEntries(paths.map((path, position) => [`path${position}`, path.replace(/\/$/, "")])),
    },
  );
  for (const [position, path] of paths.entries()) {
    for (const commit of nodesOf(answer.repository?.defaultBranchRef?.target[`path${position}`])) {
      for (const account of nodesOf(commit.authors).flatMap((author) => accountOfActor(author.user) ?? [])) {
        history.accounts.push(account);
        history.commits.push({
          sha: commit.oid,
          by: account.login,
          at: Date.parse(commit.authoredDate),
          paths: [path],
          fileCount: commit.changedFilesIfAvailable ?? 0,
        });
      }
    }
  }
  return history;
}
