import { roleOf } from "../state/access.js";
import { headOf, total } from "../state/git.js";
import type { Account, Comment, InlineComment, Json, Pull, Repository, Review } from "../state/model.js";
import { fullName, nodeId, type World } from "../state/world.js";
import { accountJson, appJson, teamJson } from "./accounts.js";
import { repositoryJson } from "./repositories.js";
import { timestamp } from "./time.js";

const FORK_ID_OFFSET = 1_000_000_000;

/** Organisation membership is private by default, so members show as contributors. */
function association(user: Account, repository: Repository): string {
  if (user === repository.owner) return "OWNER";
  if (repository.collaborators.has(user)) return "COLLABORATOR";
  return roleOf(user, repository) ? "CONTRIBUTOR" : "NONE";
}

function pageOf(world: World, pull: Pull): string {
  return `${world.url}/${fullName(pull.repository)}/pull/${pull.number}`;
}

function apiUrl(world: World, pull: Pull, collection: "pulls" | "issues"): string {
  return `${world.url}/api/v3/repos/${fullName(pull.repository)}/${collection}/${pull.number}`;
}

export function labelJson(name: string): Json {
  return { name, color: "ededed" };
}

function branchJson(world: World, repository: Repository, ref: string, sha: string): Json {
  const { owner } = repository;
  const repo = repositoryJson(world, repository);
  return { ref, sha, label: `${owner.login}:${ref}`, user: accountJson(world, owner), repo };
}

function sharedWithIssue(world: World, pull: Pull): Json {
  const assignees = pull.assignees.map((user) => accountJson(world, user));
  return {
    node_id: nodeId(pull),
    number: pull.number,
    title: pull.title,
    body: pull.body || null,
    user: accountJson(world, pull.author),
    author_association: association(pull.author, pull.repository),
    state: pull.closedAt === undefined ? "open" : "closed",
    locked: false,
    draft: pull.draft,
    html_url: pageOf(world, pull),
    labels: pull.labels.map(labelJson),
    assignee: assignees[0] ?? null,
    assignees,
    comments: pull.comments.length,
    created_at: timestamp(pull.createdAt),
    updated_at: timestamp(pull.updatedAt),
    closed_at: timestamp(pull.closedAt),
  };
}

export function pullJson(world: World, pull: Pull): Json {
  const { repository } = pull;
  const source = pull.fromFork ? { ...repository, id: FORK_ID_OFFSET + repository.id, owner: pull.author } : repository;
  const head = branchJson(world, source, pull.headBranch, headOf(pull).sha);
  const reviewers = pull.requests.map((request) => request.reviewer);
  return {
    ...sharedWithIssue(world, pull),
    id: pull.id,
    url: apiUrl(world, pull, "pulls"),
    merged: pull.merged,
    merged_at: timestamp(pull.merged ? pull.closedAt : undefined),
    merged_by: pull.mergedBy ? accountJson(world, pull.mergedBy) : null,
    merge_commit_sha: pull.mergeCommit?.sha ?? null,
    requested_reviewers: reviewers.flatMap((one) => (one.type === "Team" ? [] : accountJson(world, one))),
    requested_teams: reviewers.flatMap((one) => (one.type === "Team" ? teamJson(world, one) : [])),
    head: { ...head, repo: { ...(head.repo as Json), fork: pull.fromFork } },
    base: branchJson(world, repository, pull.baseBranch, pull.base.sha),
    commits: pull.commits.length,
    review_comments: pull.reviews.flatMap((review) => (review.state === "pending" ? [] : review.comments)).length,
    additions: total(pull.files, "additions"),
    deletions: total(pull.files, "deletions"),
    changed_files: pull.files.length,
  };
}

/** A pull request seen as an issue has another id, and no branches. */
export function issueJson(world: World, pull: Pull): Json {
  return {
    ...sharedWithIssue(world, pull),
    id: pull.id + 1_000_000_000,
    url: apiUrl(world, pull, "issues"),
    pull_request: {
      url: apiUrl(world, pull, "pulls"),
      html_url: pageOf(world, pull),
      merged_at: timestamp(pull.merged ? pull.closedAt : undefined),
    },
  };
}

export function commentJson(world: World, comment: Comment): Json {
  const { id, pull, author } = comment;
  return {
    id,
    node_id: `IC_${id}`,
    body: comment.body,
    user: accountJson(world, author),
    author_association: association(author, pull.repository),
    html_url: `${pageOf(world, pull)}#issuecomment-${id}`,
    issue_url: apiUrl(world, pull, "issues"),
    created_at: timestamp(comment.createdAt),
    updated_at: timestamp(comment.updatedAt),
    performed_via_github_app: author === world.bot ? appJson(world) : null,
  };
}

export function inlineCommentJson(world: World, comment: InlineComment): Json {
  return {
    ...commentJson(world, comment),
    node_id: `PRRC_${comment.id}`,
    html_url: `${pageOf(world, comment.pull)}#discussion_r${comment.id}`,
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.replyTo?.id,
    path: comment.path,
    commit_id: headOf(comment.pull).sha,
  };
}

export function reviewJson(world: World, review: Review): Json {
  return {
    id: review.id,
    node_id: nodeId(review),
    user: accountJson(world, review.author),
    author_association: association(review.author, review.pull.repository),
    body: review.body || null,
    state: review.state,
    commit_id: review.commit.sha,
    submitted_at: timestamp(review.submittedAt),
    html_url: `${pageOf(world, review.pull)}#pullrequestreview-${review.id}`,
  };
}
