import { type Client, type RepositoryName, restName, unless } from "./client/client.js";
import type { PullName } from "./review-requests.js";

/**
 * Returns the id of the app's first comment that starts with `marker`. Anyone can copy a marker, so the app's id must
 * match.
 */
export async function findOwnComment(
  client: Client,
  pull: PullName,
  own: { appId: number; marker: string },
): Promise<number | undefined> {
  const parameters = { ...restName(pull), issue_number: pull.number, per_page: 100 };
  for await (const { data } of client.paginate.iterator(client.rest.issues.listComments, parameters)) {
    const found = data.find(
      (comment) => comment.performed_via_github_app?.id === own.appId && comment.body?.startsWith(own.marker),
    );
    if (found) return Number(found.id);
  }
  return undefined;
}

export async function commentExists(client: Client, repository: RepositoryName, id: number): Promise<boolean> {
  const answer = await unless([404], client.rest.issues.getComment({ ...restName(repository), comment_id: id }));
  return answer !== undefined;
}

/** Returns the new comment's id, or undefined if the conversation is locked. */
export async function createComment(client: Client, pull: PullName, body: string): Promise<number | undefined> {
  const parameters = { ...restName(pull), issue_number: pull.number, body };
  const answer = await unless([403], client.rest.issues.createComment(parameters));
  return answer && Number(answer.data.id);
}

/** Edits a comment. Returns false if it has been deleted. */
export async function updateComment(
  client: Client,
  repository: RepositoryName,
  id: number,
  body: string,
): Promise<boolean> {
  const update = client.rest.issues.updateComment({ ...restName(repository), comment_id: id, body });
  const found = unless([403], update).then(() => true);
  return (await unless([404], found)) ?? false;
}

export async function deleteOwnComment(client: Client, repository: RepositoryName, id: number): Promise<void> {
  await unless([403, 404], client.rest.issues.deleteComment({ ...restName(repository), comment_id: id }));
}

export type Reaction = "+1" | "confused";

/** Adds a reaction to a comment. Doing so twice changes nothing. */
export async function react(client: Client, repository: RepositoryName, id: number, content: Reaction): Promise<void> {
  const parameters = { ...restName(repository), comment_id: id, content };
  await unless([403, 404], client.rest.reactions.createForIssueComment(parameters));
}
