// The ways in which a pull request's head moves. Each sends `synchronize`, which does not say which it was.
import { type CommitInput, combineChanges, createCommit, headOf, nextSha } from "../state/git.js";
import type { Account, Commit, Pull } from "../state/model.js";
import type { World } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";
import { addCommit, branchHead, dequeue, record, touch } from "./pulls.js";
import { pushCommits } from "./pushes.js";
import { requestCodeOwners } from "./review-requests.js";
import { dismissStaleApprovals } from "./reviews.js";

export function pushToPull(world: World, pull: Pull, pusher: Account, input: CommitInput): void {
  const before = headOf(pull);
  announceHead(world, pull, pusher, before, [addCommit(world, pull, pusher, input)]);
  followChangedDiff(world, pull, pusher);
}

/** "Update branch" merges the base in. The diff stays the same, and so do the approvals. */
export function updateBranch(world: World, pull: Pull, actor: Account): void {
  const before = headOf(pull);
  const message = `Merge branch '${pull.baseBranch}' into ${pull.headBranch}`;
  const commit = addCommit(world, pull, actor, { message });
  pull.base = branchHead(pull.repository, pull.baseBranch);
  commit.merged = pull.base;
  announceHead(world, pull, actor, before, [commit]);
}

/** Rebases onto the base's head, which drops merge commits. With `amendment`, the last commit also changes. */
export function forcePush(world: World, pull: Pull, pusher: Account, amendment: CommitInput["files"]): void {
  const { repository } = pull;
  const before = headOf(pull);
  const kept = pull.commits.filter(({ merged }) => !merged);
  pull.base = branchHead(repository, pull.baseBranch);
  pull.commits = [];
  for (const commit of kept) {
    const copy = { ...commit, sha: nextSha(world), parent: headOf(pull), rebasedAt: world.clock() };
    repository.commits.set(copy.sha, copy);
    pull.commits.push(copy);
  }
  const head = headOf(pull);
  if (amendment) {
    const { changes, tree } = createCommit(world, repository, head, pusher.login, { files: amendment });
    Object.assign(head, { changes: combineChanges(head.changes, changes), tree });
    pull.files = combineChanges(pull.files, changes);
  } else {
    // After a pure rebase, GitHub moves the approvals of the old head to the new one.
    for (const review of pull.reviews)
      if (review.state === "approved" && review.commit === before) review.commit = head;
  }
  record(world, pull, pusher, { kind: "HeadRefForcePushedEvent" });
  announceHead(world, pull, pusher, before, pull.commits);
  if (amendment) followChangedDiff(world, pull, pusher);
}

export function followChangedDiff(world: World, pull: Pull, actor: Account): void {
  dismissStaleApprovals(world, pull, actor);
  requestCodeOwners(world, pull, actor);
}

function announceHead(world: World, pull: Pull, pusher: Account, before: Commit, commits: Commit[]): void {
  if (!pull.fromFork) pushCommits(world, pull.repository, pull.headBranch, pusher, commits);
  touch(world, pull);
  emitForPull(world, "pull_request.synchronize", pull, pusher, () => ({ before: before.sha, after: headOf(pull).sha }));
  dequeue(world, pull, pusher, "MANUAL");
}
