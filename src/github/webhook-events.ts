import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { Account, SourcedBranchCommit, SourcedEvents } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { ReviewState } from "../history/types.js";
import { accountOf } from "./accounts.js";
import { changesConfig } from "./config-files.js";

export interface InRepository {
  installationId: number;
  repositoryId: number;
}

export interface InPull extends InRepository {
  number: number;
}

export interface PullEvent extends InPull {
  /** When it was opened, reopened or marked ready, if that is what happened. */
  invitedAt?: Time;
  newCommits?: boolean;
  /** The id of someone whom an app requested. */
  requestedByApp?: number;
}

export interface DiscussionEvent extends InPull {
  list: Exclude<keyof SourcedEvents, "commits">;
  person: Account;
  event: { id: string; at: Time; state?: ReviewState };
  deleted: boolean;
}

/** The only notice that holds what someone wrote. It is never stored. */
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
  commits: SourcedBranchCommit[];
}

/** What a delivery means to us, without the rest of its payload. */
export type WebhookEvent =
  | ({ kind: "pull" } & PullEvent)
  | ({ kind: "activity" } & DiscussionEvent)
  | ({ kind: "remark" } & CommentEvent)
  | ({ kind: "push" } & PushEvent)
  | { kind: "installation" | "directory"; installationId: number };

type Payload<Name extends EmitterWebhookEvent["name"]> = EmitterWebhookEvent<Name>["payload"];

const INVITING = new Set(["opened", "reopened", "ready_for_review"]);
const IGNORED = /^(un)?assigned$|^(un)?locked$|^(de)?milestoned$|^auto_merge|^(en|de)queued$/;
const NOREPLY_CO_AUTHOR = /^co-authored-by:[^<\n]*<(?:\d+\+)?([\w-]+)@users\.noreply\./gim;

export function eventsOf(delivery: EmitterWebhookEvent): WebhookEvent[] {
  const { installation, repository } = delivery.payload as {
    installation?: { id: number };
    repository?: { id: number };
  };
  if (!installation) return [];
  const installationId = installation.id;
  const where = (): InRepository => ({ installationId, repositoryId: repository!.id });
  switch (delivery.name) {
    case "pull_request":
      return pullNotices(where(), delivery.payload);
    case "pull_request_review":
      return reviewNotices(where(), delivery.payload);
    case "pull_request_review_comment":
      return commentNotices(
        { ...where(), number: delivery.payload.pull_request.number },
        "reviewComments",
        delivery.payload,
      );
    case "issue_comment":
      return conversationNotices(where(), delivery.payload);
    case "push":
      return pushNotices(where(), delivery.payload);
    case "installation":
    case "installation_repositories":
    case "repository":
      return [{ kind: "installation", installationId }];
    case "member":
    case "membership":
    case "team":
      return [{ kind: "directory", installationId }];
    case "organization":
      return [{ kind: delivery.payload.action === "renamed" ? "installation" : "directory", installationId }];
    default:
      return [];
  }
}

function pullNotices(where: InRepository, payload: Payload<"pull_request">): WebhookEvent[] {
  const { action, pull_request: pull } = payload;
  if (IGNORED.test(action)) return [];
  const byApp = action === "review_requested" && payload.sender.type === "Bot" && "requested_reviewer" in payload;
  return [
    {
      kind: "pull",
      ...where,
      number: pull.number,
      invitedAt: INVITING.has(action) ? Date.parse(pull.updated_at) : undefined,
      newCommits: action === "opened" || action === "synchronize",
      requestedByApp: byApp ? payload.requested_reviewer?.id : undefined,
    },
  ];
}

function reviewNotices(
  where: InRepository,
  { action, review, pull_request }: Payload<"pull_request_review">,
): WebhookEvent[] {
  const inPull = { ...where, number: pull_request.number };
  if (action === "dismissed") return [{ kind: "pull", ...inPull }];
  const person = accountOf(review.user);
  if (action !== "submitted" || !person || !review.submitted_at) return [];
  const event = {
    id: String(review.id),
    at: Date.parse(review.submitted_at),
    state: review.state.toLowerCase() as ReviewState,
  };
  return [{ kind: "activity", ...inPull, list: "reviews", person, event, deleted: false }];
}

function commentNotices(
  inPull: InPull,
  list: DiscussionEvent["list"],
  { action, comment }: Payload<"issue_comment" | "pull_request_review_comment">,
): WebhookEvent[] {
  const person = accountOf(comment.user);
  if (action === "edited" || !person) return [];
  const event = { id: String(comment.id), at: Date.parse(comment.created_at) };
  return [{ kind: "activity", ...inPull, list, person, event, deleted: action === "deleted" }];
}

function conversationNotices(where: InRepository, payload: Payload<"issue_comment">): WebhookEvent[] {
  const { issue, comment, sender } = payload;
  if (!issue.pull_request || comment.user?.type === "Bot") return [];
  const inPull = { ...where, number: issue.number };
  const notices = commentNotices(inPull, "comments", payload);
  const person = accountOf(comment.user);
  // A maintainer can edit anyone's comment, and must not speak for them by doing so.
  if (payload.action === "deleted" || !person || sender.id !== person.id) return notices;
  const textBeforeEdit = payload.action === "edited" ? (payload.changes.body?.from ?? comment.body) : undefined;
  const remark = { commentId: Number(comment.id), person, at: Date.parse(comment.updated_at), text: comment.body };
  return [...notices, { kind: "remark", ...inPull, ...remark, textBeforeEdit }];
}

function pushNotices(where: InRepository, payload: Payload<"push">): WebhookEvent[] {
  if (payload.deleted || !payload.ref.startsWith("refs/heads/")) return [];
  const toDefaultBranch = payload.ref === `refs/heads/${payload.repository.default_branch}`;
  const pushed = payload.commits.map((commit) => ({
    commit,
    paths: [...(commit.added ?? []), ...(commit.modified ?? []), ...(commit.removed ?? [])],
  }));
  const touchesConfig = pushed.some(({ paths }) => changesConfig(paths));
  if (!toDefaultBranch && !touchesConfig) return [];
  const commits = (toDefaultBranch ? pushed : []).flatMap(({ commit, paths }) => {
    const coAuthors = Array.from(commit.message.matchAll(NOREPLY_CO_AUTHOR), (match) => match[1]);
    const authors = new Set([commit.author.username, ...coAuthors].filter((login) => login !== undefined));
    return [...authors].map((by) => ({ sha: commit.id, by, at: Date.parse(commit.timestamp), paths }));
  });
  return [{ kind: "push", ...where, sha: payload.after, toDefaultBranch, touchesConfig, commits }];
}
