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

/** By name: those that the token can see, are not archived, and have a pull request that was updated since `since`. */
export async function listActiveRepositories(
  connection: Connection,
  reporter: Reporter,
  owner: string,
  since: Time,
): Promise<RepositoryName[]> {
  type Answer = { repositoryOwner: { repositories: GraphqlPage<RepositoryNode> } | null };
  const nodes = await readAll(async (after, size) => {
    const { repositoryOwner } = await ask<Answer>(connection, reporter, QUERY, { owner, size, after });
    if (!repositoryOwner) throw new InputError(`There is no file ${owner}, and no organisation or user of that name.`);
    return repositoryOwner.repositories;
  });
  return nodes
    .filter(({ pullRequests }) => nodesOf(pullRequests).some(({ updatedAt }) => Date.parse(updatedAt) >= since))
    .map(({ name }) => ({ owner, name }))
    .sort((first, second) => first.name.localeCompare(second.name, "en"));
}
