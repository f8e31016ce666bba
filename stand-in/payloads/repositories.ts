import { atLeast } from "../state/access.js";
import { blobSha } from "../state/git.js";
import type { Account, BranchRule, CheckRun, Commit, FileChange, Json, Repository, Role } from "../state/model.js";
import { fullName, nodeId, type World } from "../state/world.js";
import { accountJson, appJson } from "./accounts.js";
import { timestamp } from "./time.js";

export function repositoryJson(world: World, repository: Repository): Json {
  const pushedAt = timestamp(repository.branches.get(repository.defaultBranch)?.at);
  return {
    id: repository.id,
    node_id: nodeId(repository),
    name: repository.name,
    full_name: fullName(repository),
    owner: accountJson(world, repository.owner),
    private: repository.isPrivate,
    visibility: repository.isPrivate ? "private" : "public",
    archived: repository.archived,
    default_branch: repository.defaultBranch,
    url: `${world.url}/api/v3/repos/${fullName(repository)}`,
    html_url: `${world.repositoryHost ?? world.url}/${fullName(repository)}`,
    created_at: timestamp(repository.createdAt),
    updated_at: pushedAt,
    pushed_at: pushedAt,
  };
}

export function roleJson(role: Role | undefined): Json {
  return {
    role_name: role ?? "",
    permissions: {
      pull: atLeast(role, "read"),
      triage: atLeast(role, "triage"),
      push: atLeast(role, "write"),
      maintain: atLeast(role, "maintain"),
      admin: atLeast(role, "admin"),
    },
  };
}

export function fileJson(change: FileChange): Json {
  const { path, previousPath, status, additions, deletions, content } = change;
  return {
    sha: blobSha(content ?? path),
    filename: path,
    previous_filename: previousPath,
    status,
    additions,
    deletions,
    changes: additions + deletions,
  };
}

export function linkedAccount(author: Account | string | undefined): Account | undefined {
  return typeof author === "object" && !author.deleted ? author : undefined;
}

export function signatureOf(author: Account | string): { name: string; email: string } {
  if (typeof author === "string") return { name: author.split("@")[0]!, email: author };
  return { name: author.login, email: author.emails[0] ?? `${author.id}@users.noreply.github.com` };
}

export function messageOf(commit: Commit): string {
  const trailers = commit.authors
    .slice(1)
    .map(signatureOf)
    .map(({ name, email }) => `\nCo-authored-by: ${name} <${email}>`);
  return trailers.length > 0 ? `${commit.message}\n${trailers.join("")}` : commit.message;
}

export function commitJson(world: World, commit: Commit): Json {
  const { sha, additions, deletions, parent } = commit;
  const signature = { ...signatureOf(commit.authors[0]!), date: timestamp(commit.at) };
  const account = linkedAccount(commit.authors[0]);
  const author = account ? accountJson(world, account) : null;
  return {
    sha,
    commit: { author: signature, committer: signature, message: messageOf(commit) },
    author,
    committer: author,
    parents: parent ? [{ sha: parent.sha }] : [],
    stats: { additions, deletions, total: additions + deletions },
  };
}

/** A push lists a rename as one path removed and another added. */
export function pushedCommitJson(commit: Commit): Json {
  const author = { ...signatureOf(commit.authors[0]!), username: linkedAccount(commit.authors[0])?.login };
  const paths = (...statuses: string[]): string[] =>
    commit.changes.filter((change) => statuses.includes(change.status)).map((change) => change.path);
  return {
    id: commit.sha,
    distinct: true,
    message: messageOf(commit),
    timestamp: timestamp(commit.at),
    author,
    committer: author,
    added: paths("added", "renamed"),
    modified: paths("modified"),
    removed: [...paths("removed"), ...commit.changes.flatMap((change) => change.previousPath ?? [])],
  };
}

export function checkRunJson(world: World, run: CheckRun): Json {
  return {
    id: run.id,
    name: run.name,
    head_sha: run.headSha,
    status: run.status,
    conclusion: run.conclusion,
    external_id: run.externalId,
    started_at: timestamp(run.at),
    completed_at: timestamp(run.conclusion ? run.at : undefined),
    output: { ...run.output, annotations_count: run.output.annotations?.length ?? 0 },
    app: appJson(world),
  };
}

export function branchRuleJson(repository: Repository, rule: BranchRule): Json {
  return {
    type: "pull_request",
    ruleset_source_type: "Repository",
    ruleset_source: fullName(repository),
    ruleset_id: rule.id,
    parameters: {
      required_approving_review_count: rule.approvals,
      require_code_owner_review: rule.codeOwners,
      require_last_push_approval: rule.lastPush,
      dismiss_stale_reviews_on_push: rule.dismissStale,
      required_review_thread_resolution: false,
      required_reviewers: rule.teams.map(({ team, approvals, paths }) => ({
        reviewer: { id: team.id, type: "Team" },
        minimum_approvals: approvals,
        file_patterns: paths,
      })),
    },
  };
}
