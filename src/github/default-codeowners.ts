import type { Client, RepositoryName } from "./client/client.js";
import { query } from "./client/graphql.js";
import { CODEOWNERS_FIELDS, type CodeownersFile, type CodeownersNode, codeownersIn } from "./codeowners-file.js";

/** Returns the CODEOWNERS file on the default branch, or undefined if there is none. */
export async function findDefaultCodeowners(
  client: Client,
  { owner, name }: RepositoryName,
): Promise<CodeownersFile | undefined> {
  const answer = await query<{ repository: { defaultBranchRef: { target: CodeownersNode } | null } | null }>(
    client,
    `query($owner: String!, $name: String!) {
      repository(owner: $owner, name: $name) { defaultBranchRef { target { ${CODEOWNERS_FIELDS} } } }
    }`,
    { owner, name },
  );
  return codeownersIn(answer.repository?.defaultBranchRef?.target);
}
