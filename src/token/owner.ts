import type { RepositoryName } from "../github/client/client.js";
import { type GraphqlPage, nodesOf, PAGE_INFO, readAll } from "../github/client/graphql.js";
import { InputError } from "../history/input-error.js";
import type { Time } from "../history/time.js";
import type { Connection } from "./connect.js";
import { ask, type Reporter } from "./session.js";

interface RepositoryNode {
  name: string;
  pullRequests: { nodes: { updatedAt: string }[] };
}

const QUERY = `query($owner: String!, $size: Int!, $after: String) {
  repositoryOwner(login: $owner) {
    repositories(first: $size, after: $after, isArchived: false, ownerAffiliations: [OWNER]) {
      ${PAGE_INFO} nodes { name pullRequests(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } } }
    }
  }
}`;

/** Returns the owner's unarchived repositories that have a pull request updated since `since`, in order of name. */
export async function listActiveRepositories(
  connection: Connection,
  reporter: Reporter,
  owner: string,
  since: Time,
): Promise<RepositoryName[]> {
  type OwnerData = { repositoryOwner: { repositories: GraphqlPage<RepositoryNode> } | null };
  const nodes = await readAll(async (after, size) => {
    const { repositoryOwner } = await ask<OwnerData>(connection, reporter, QUERY, { owner, size, after });
    if (!repositoryOwner) throw new InputError(`There is no file ${owner}, and no organisation or user of that name.`);
    return repositoryOwner.repositories;
  });
  return nodes
    .filter(({ pullRequests }) => nodesOf(pullRequests).some(({ updatedAt }) => Date.parse(updatedAt) >= since))
    .map(({ name }) => ({ owner, name }))
    .sort((first, second) => first.name.localeCompare(second.name, "en"));
}
