import { type Client, type RepositoryName, restName } from "./client/client.js";
import { query } from "./client/graphql.js";

export interface CodeownersFile {
  oid: string;
  size: number;
}

export type CodeownersNode = Record<string, CodeownersFile | null>;

/** Where a CODEOWNERS file can be, in the order in which GitHub looks. */
const LOCATIONS = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

export const CODEOWNERS_FIELDS: string = `... on Commit {
  ${LOCATIONS.map((path, position) => `location${position}: file(path: "${path}") { oid size }`).join(" ")}
}`;

export function codeownersIn(commit: CodeownersNode | undefined): CodeownersFile | undefined {
  return LOCATIONS.map((_, position) => commit?.[`location${position}`]).find(Boolean) ?? undefined;
}

/** Returns the CODEOWNERS file that GitHub would read at a commit, or undefined if there is none. */
export async function findCodeownersAt(
  client: Client,
  { owner, name }: RepositoryName,
  sha: string,
): Promise<(CodeownersFile & { path: string }) | undefined> {
  const answer = await query<{ repository: { object: CodeownersNode | null } | null }>(
    client,
    `query($owner: String!, $name: String!, $sha: String!) {
      repository(owner: $owner, name: $name) { object(expression: $sha) { ${CODEOWNERS_FIELDS} } }
    }`,
    { owner, name, sha },
  );
  const commit = answer.repository?.object ?? undefined;
  const path = LOCATIONS.find((_, position) => commit?.[`location${position}`]);
  return path === undefined ? undefined : { ...codeownersIn(commit)!, path };
}

export function changesCodeowners(paths: readonly string[]): boolean {
  return LOCATIONS.some((path) => paths.includes(path));
}

export async function readBlob(client: Client, repository: RepositoryName, oid: string): Promise<string> {
  const { data } = await client.rest.git.getBlob({ ...restName(repository), file_sha: oid });
  return Buffer.from(data.content, "base64").toString();
}
