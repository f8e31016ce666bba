import type { Time } from "../history/time.js";
import type { Client } from "./client/client.js";
import { type GraphqlPage, PAGE_INFO, query, readAll } from "./client/graphql.js";
import type { PullName } from "./review-requests.js";

/** A conversation comment, as it concerns the account that reads it. */
export interface ThreadComment {
  id: number;
  at: Time;
  body: string;
  isOwn: boolean;
  isByApp: boolean;
  /** The id of whoever edited it last. Anyone with write access can edit any comment. */
  editorId?: number;
  hasOwnReaction: boolean;
}

interface CommentNode {
  fullDatabaseId: string;
  createdAt: string;
  body: string;
  viewerDidAuthor: boolean;
  author: { __typename: string } | null;
  editor: { databaseId?: number } | null;
  reactionGroups: { viewerHasReacted: boolean }[] | null;
}

const QUERY = `query($owner: String!, $name: String!, $number: Int!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { comments(first: $size, after: $after) {
    ${PAGE_INFO} nodes {
      fullDatabaseId createdAt body viewerDidAuthor reactionGroups { viewerHasReacted }
      author { __typename } editor { ... on User { databaseId } ... on Bot { databaseId } }
    }
  } } }
}`;

/** Returns a pull request's conversation comments, oldest first. */
export async function readThread(client: Client, { owner, name, number }: PullName): Promise<ThreadComment[]> {
  type Answer = { repository: { pullRequest: { comments: GraphqlPage<CommentNode> } | null } | null };
  const nodes = await readAll(
    async (after, size) =>
      (await query<Answer>(client, QUERY, { owner, name, number, size, after })).repository?.pullRequest?.comments,
  );
  return nodes.map((node) => ({
    id: Number(node.fullDatabaseId),
    at: Date.parse(node.createdAt),
    body: node.body,
    isOwn: node.viewerDidAuthor,
    isByApp: node.author?.__typename === "Bot",
    editorId: node.editor ? (node.editor.databaseId ?? 0) : undefined,
    hasOwnReaction: node.reactionGroups?.some(({ viewerHasReacted }) => viewerHasReacted) ?? false,
  }));
}
