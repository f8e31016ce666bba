/** What people do through the API, where the app only reads: commits, branches, pull requests and reviews. */

import { removeCollaborator } from "../actions/access.js";
import { announceOpening } from "../actions/open-pull.js";
import { addPull, closePull } from "../actions/pulls.js";
import { pushCommits } from "../actions/pushes.js";
import { startReview } from "../actions/reviews.js";
import { found, Refusal } from "../http/reply.js";
import { pullJson, reviewJson } from "../payloads/pulls.js";
import { combineChanges, createCommit, nextSha } from "../state/git.js";
import type { Commit, Json, Repository } from "../state/model.js";
import { created, ok, type RestRequest, type Routes } from "./request.js";

/** The commits up to `head` that `base` lacks, oldest first. */
function commitsSince(base: Commit | undefined, head: Commit): Commit[] {
  const known = new Set<Commit>();
  for (let commit = base; commit; commit = commit.parent) known.add(commit);
  const commits: Commit[] = [];
  for (let commit: Commit | undefined = head; commit && !known.has(commit); commit = commit.parent)
    commits.push(commit);
  return commits.reverse();
}

function moveBranch({ world, actor, body }: RestRequest, repository: Repository, branch: string): Json {
  const head = repository.commits.get(body.sha as string);
  if (!head) throw new Refusal(422, "Object does not exist");
  const commits = commitsSince(repository.branches.get(repository.defaultBranch), head);
  pushCommits(world, repository, branch, actor, commits.length > 0 ? commits : [head]);
  return { ref: `refs/heads/${branch}`, object: { type: "commit", sha: head.sha } };
}

const branchIn = (request: RestRequest): string => request.parameter("ref").replace(/^heads\//, "");

export const authoringRoutes: Routes = {
  // A tree is kept as its changes, and is taken to be based on the parent of the commit that uses it.
  "POST /repos/{owner}/{repo}/git/trees": (request) => {
    request.repository("contents:write");
    const entries = request.body.tree as { path: string; content?: string }[];
    const sha = nextSha(request.world);
    request.world.trees.set(sha, Object.fromEntries(entries.map(({ path, content }) => [path, content ?? null])));
    return created({ sha, tree: [] });
  },

  "POST /repos/{owner}/{repo}/git/commits": (request) => {
    const { world, actor } = request;
    const repository = request.repository("contents:write");
    const { message, tree, parents = [] } = request.body as { message: string; tree: string; parents?: string[] };
    const input = { message, files: found(world.trees.get(tree)) };
    return created({
      sha: createCommit(world, repository, repository.commits.get(parents[0] ?? ""), actor.login, input).sha,
    });
  },

  "POST /repos/{owner}/{repo}/git/refs": (request) => {
    const branch = (request.body.ref as string).replace(/^refs\/heads\//, "");
    return created(moveBranch(request, request.repository("contents:write"), branch));
  },

  "PATCH /repos/{owner}/{repo}/git/refs/{ref}": (request) =>
    ok(moveBranch(request, request.repository("contents:write"), branchIn(request))),

  "DELETE /repos/{owner}/{repo}/git/refs/{ref}": (request) => {
    found(request.repository("contents:write").branches.delete(branchIn(request)));
    return { status: 204 };
  },

  "GET /repos/{owner}/{repo}/pulls": (request) => {
    const state = request.query("state") ?? "open";
    const pulls = [...request.repository("pull_requests").pulls.values()].filter(
      ({ closedAt }) => state === "all" || (state === "open") === (closedAt === undefined),
    );
    return request.page(pulls.reverse(), (pull) => pullJson(request.world, pull));
  },

  "POST /repos/{owner}/{repo}/pulls": (request) => {
    const { world, actor: author } = request;
    const repository = request.repository("pull_requests:write");
    const { title, head: headBranch, base: baseBranch } = request.body as Record<string, string>;
    const head = repository.branches.get(headBranch!);
    if (!head) throw new Refusal(422, "Validation Failed");
    const pull = addPull(world, repository, { author, title, headBranch, baseBranch });
    pull.commits = commitsSince(pull.base, head);
    pull.files = pull.commits.map(({ changes }) => changes).reduce(combineChanges, []);
    announceOpening(world, pull, []);
    return created(pullJson(world, pull));
  },

  "PATCH /repos/{owner}/{repo}/pulls/{pull_number}": (request) => {
    const pull = request.pull("pull_requests:write");
    if (request.body.state !== "closed") throw new Error("only closing is modelled");
    if (pull.closedAt === undefined) closePull(request.world, pull, request.actor);
    return ok(pullJson(request.world, pull));
  },

  "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews": (request) => {
    const { world, actor } = request;
    if (request.body.event) throw new Error("only a pending review is modelled");
    const review = startReview(world, request.pull("pull_requests:write"), actor, world.clock());
    return ok({
      ...reviewJson(world, review),
      state: "PENDING",
      body: request.body.body ?? "",
      submitted_at: undefined,
    });
  },

  "DELETE /repos/{owner}/{repo}/collaborators/{username}": (request) => {
    const { world } = request;
    removeCollaborator(
      world,
      request.repository("administration:write"),
      found(world.findAccount(request.parameter("username"))),
    );
    return { status: 204 };
  },

  "GET /repos/{owner}/{repo}/notifications": (request) => {
    const { world, actor } = request;
    const { owner, name } = request.repository();
    const theirs = world.notifications.filter(
      ({ to, repository }) => to === actor.login && repository === `${owner.login}/${name}`,
    );
    return request.page(theirs, ({ kind, repository, number }) => ({
      reason: kind === "mention" ? kind : "review_requested",
      subject: { type: "PullRequest", url: `${world.url}/api/v3/repos/${repository}/pulls/${number}` },
    }));
  },
};
