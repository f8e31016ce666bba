/** Reduces webhook payloads to the few fields that we use. `bot/app.ts` says which job each event leads to. */
import type { EmitterWebhookEvent, EmitterWebhookEventName } from "@octokit/webhooks";
import type { Account, SourcedBranchCommit, SourcedEvents } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { ReviewVerdict } from "../history/types.js";
import { accountOf } from "./accounts.js";
import { changesCodeowners } from "./codeowners-file.js";
import { changesConfig } from "./config-files.js";

export interface InRepository {
  installationId: number;
  repositoryId: number;
}

export interface InPull extends InRepository {
  number: number;
}

export interface PullDelivery extends InPull {
  /** When it was opened, reopened or marked ready, if that is what happened. */
  invitedAt?: Time;
  newCommits?: boolean;
  /** The id of the person whose review was requested, if an app did that. */
  requestedByApp?: number;
}

export interface DiscussionEvent extends InPull {
  list: Exclude<keyof SourcedEvents, "commits">;
  person: Account;
  event: { id: string; at: Time; state?: ReviewVerdict };
  deleted: boolean;
}

/** The only event that holds what someone wrote. It is never stored. */
export interface CommentEvent extends InPull {
  commentId: number;
  person: Account;
  at: Time;
  text: string;
  textBeforeEdit?: string;
}

export interface PushEvent extends InRepository {
  sha: string;
  toDefaultBranch: boolean;
  touchesConfig: boolean;
  touchesCodeowners?: boolean;
  commits: SourcedBranchCommit[];
}

type Payload<Name extends EmitterWebhookEventName> = EmitterWebhookEvent<Name>["payload"];

interface AboutRepository {
  installation?: { id: number };
  repository: { id: number };
}

type AboutPull = AboutRepository & ({ pull_request: { number: number } } | { issue: { number: number } });

const NOREPLY_CO_AUTHOR = /^co-authored-by:[^<\n]*<(?:\d+\+)?([\w-]+)@users\.noreply\./gim;

function inRepository({ installation, repository }: AboutRepository): InRepository {
  return { installationId: installation!.id, repositoryId: repository.id };
}

export function inPull(payload: AboutPull): InPull {
  return { ...inRepository(payload), number: ("issue" in payload ? payload.issue : payload.pull_request).number };
}

export function readReview(payload: Payload<"pull_request_review.submitted">): DiscussionEvent | undefined {
  const { id, user, state, submitted_at } = payload.review;
  const person = accountOf(user);
  if (!person || !submitted_at) return undefined;
  const event = { id: String(id), at: Date.parse(submitted_at), state: state.toLowerCase() as ReviewVerdict };
  return { ...inPull(payload), list: "reviews", person, event, deleted: false };
}

/** Returns the fact that a comment was made or deleted, without its text. Undefined for an edit or a deleted user. */
export function readComment(
  payload: Payload<"issue_comment" | "pull_request_review_comment">,
): DiscussionEvent | undefined {
  const { action, comment } = payload;
  const person = accountOf(comment.user);
  if (action === "edited" || !person) return undefined;
  const list = "issue" in payload ? "comments" : "reviewComments";
  const event = { id: String(comment.id), at: Date.parse(comment.created_at) };
  return { ...inPull(payload), list, person, event, deleted: action === "deleted" };
}

/** Returns the text that a comment's author wrote or edited. Undefined for a deletion, or an edit by someone else. */
export function readCommentText(payload: Payload<"issue_comment">): CommentEvent | undefined {
  const { comment, sender } = payload;
  const person = accountOf(comment.user);
  // A maintainer can edit anyone's comment, and must not speak for them by doing so.
  if (payload.action === "deleted" || !person || sender.id !== person.id) return undefined;
  return {
    ...inPull(payload),
    commentId: Number(comment.id),
    person,
    at: Date.parse(comment.updated_at),
    text: comment.body,
    textBeforeEdit: payload.action === "edited" ? (payload.changes.body?.from ?? comment.body) : undefined,
  };
}

/**
 * Returns undefined unless the push is to the default branch, or changes the config or CODEOWNERS on another branch.
 */
export function readPush(payload: Payload<"push">): PushEvent | undefined {
  if (payload.deleted || !payload.ref.startsWith("refs/heads/")) return undefined;
  const toDefaultBranch = payload.ref === `refs/heads/${payload.repository.default_branch}`;
  const pushed = payload.commits.map((commit) => ({
    commit,
    paths: [...(commit.added ?? []), ...(commit.modified ?? []), ...(commit.removed ?? [])],
  }));
  const touchesConfig = pushed.some(({ paths }) => changesConfig(paths));
  const touchesCodeowners = pushed.some(({ paths }) => changesCodeowners(paths));
  if (!toDefaultBranch && !touchesConfig && !touchesCodeowners) return undefined;
  const commits = (toDefaultBranch ? pushed : []).flatMap(({ commit, paths }) => {
    const coAuthors = Array.from(commit.message.matchAll(NOREPLY_CO_AUTHOR), (match) => match[1]);
    const authors = new Set([commit.author.username, ...coAuthors].filter((login) => login !== undefined));
    return [...authors].map((by) => ({ sha: commit.id, by, at: Date.parse(commit.timestamp), paths }));
  });
  return { ...inRepository(payload), sha: payload.after, toDefaultBranch, touchesConfig, touchesCodeowners, commits };
}
