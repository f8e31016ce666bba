import type { Time } from "../history/time.js";
import type { Client, RepositoryName } from "./client/client.js";
import { nodesOf, query } from "./client/graphql.js";

export interface FileVersion {
  /** When it reached the default branch: when its pull request was merged, or else when it was committed. */
  at: Time;
  /** Missing if the commit deleted the file. */
  text?: string;
}

interface VersionNode {
  committedDate: string;
  file: { object: { text?: string | null } | null } | null;
  associatedPullRequests: { nodes: ({ mergedAt: string | null } | null)[] } | null;
}

const QUERY = `query($owner: String!, $name: String!, $path: String!) {
  repository(owner: $owner, name: $name) { defaultBranchRef { target { ... on Commit {
    history(first: 50, path: $path) { nodes {
      committedDate file(path: $path) { object { ... on Blob { text } } }
      associatedPullRequests(first: 1) { nodes { mergedAt } }
    } }
  } } } }
}`;

/** Returns the latest 50 versions of a file on the default branch, newest first. */
export async function readFileVersions(
  client: Client,
  { owner, name }: RepositoryName,
  path: string,
): Promise<FileVersion[]> {
  type Answer = { repository: { defaultBranchRef: { target: { history: { nodes: VersionNode[] } } } | null } | null };
  const answer = await query<Answer>(client, QUERY, { owner, name, path });
  return nodesOf(answer.repository?.defaultBranchRef?.target.history).map((commit) => ({
    at: Date.parse(commit.associatedPullRequests?.nodes[0]?.mergedAt ?? commit.committedDate),
    text: commit.file?.object?.text ?? undefined,
  }));
}
