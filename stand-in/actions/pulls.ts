import { accountJson } from "../payloads/accounts.js";
import { type CommitInput, combineChanges, createCommit, headOf } from "../state/git.js";
import type { Account, Commit, EventDetail, Pull, Repository } from "../state/model.js";
import { fullName, type World } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";

/** A branch that no script has pushed to starts at the default branch's head. */
export function branchHead(repository: Repository, branch: string): Commit {
  const head = repository.branches.get(branch) ?? repository.branches.get(repository.defaultBranch)!;
  repository.branches.set(branch, head);
  return head;
}

export function addPull(world: World, repository: Repository, fields: Partial<Pull> & Pick<Pull, "author">): Pull {
  const number = fields.number ?? repository.lastNumber + 1;
  if (repository.pulls.has(number)) throw new Error(`${fullName(repository)}#${number} already exists.`);
  const createdAt = fields.createdAt ?? world.clock();
  const baseBranch = fields.baseBranch ?? repository.defaultBranch;
  const pull = world.register<Pull>({
    type: "Pull",
    id: world.nextContentId(),
    repository,
    number,
    title: fields.title ?? `Change ${number}`,
    body: fields.body ?? "",
    author: fields.author,
    draft: fields.draft ?? false,
    fromFork: fields.fromFork ?? false,
    createdAt,
    updatedAt: createdAt,
    merged: false,
    baseBranch,
    base: branchHead(repository, baseBranch),
    headBranch: fields.headBranch ?? `change-${number}`,
    inMergeQueue: false,
    commits: [],
    files: [],
    labels: [...(fields.labels ?? [])],
    assignees: [],
    requests: [],
    reviews: [],
    comments: [],
    timeline: [],
  });
  repository.pulls.set(number, pull);
  repository.lastNumber = Math.max(repository.lastNumber, number);
  repository.listings.clear();
  return pull;
}

export function touch(world: World, pull: Pull): void {
  pull.updatedAt = Math.max(pull.updatedAt, world.clock());
  pull.repository.listings.clear();
}

export function record(world: World, pull: Pull, actor: Account, event: EventDetail): void {
  pull.timeline.push({ ...event, id: world.nextContentId(), actor, at: world.clock() });
  touch(world, pull);
}

/** Takes it out of the merge queue, if it is there. `reason` is one of GitHub's, such as `MANUAL` or `MERGE`. */
export function dequeue(world: World, pull: Pull, actor: Account, reason: string): void {
  if (!pull.inMergeQueue) return;
  pull.inMergeQueue = false;
  touch(world, pull);
  emitForPull(world, "pull_request.dequeued", pull, actor, () => ({ reason }));
}

export function addCommit(world: World, pull: Pull, pusher: Account, input: CommitInput): Commit {
  const commit = createCommit(world, pull.repository, headOf(pull), pusher.login, input);
  pull.commits.push(commit);
  pull.files = combineChanges(pull.files, commit.changes);
  return commit;
}

export function assign(world: World, pull: Pull, actor: Account, user: Account): void {
  if (pull.assignees.includes(user)) return;
  pull.assignees.push(user);
  record(world, pull, actor, { kind: "AssignedEvent", assignee: user });
  emitForPull(world, "pull_request.assigned", pull, actor, () => ({ assignee: accountJson(world, user) }));
}

export function unassign(world: World, pull: Pull, actor: Account, user: Account): void {
  if (!pull.assignees.includes(user)) return;
  pull.assignees = pull.assignees.filter((assignee) => assignee !== user);
  record(world, pull, actor, { kind: "UnassignedEvent", assignee: user });
  emitForPull(world, "pull_request.unassigned", pull, actor, () => ({ assignee: accountJson(world, user) }));
}

export function closePull(world: World, pull: Pull, actor: Account): void {
  pull.closedAt = world.clock();
  dequeue(world, pull, actor, pull.merged ? "MERGE" : "MANUAL");
  record(world, pull, actor, { kind: "ClosedEvent" });
  emitForPull(world, "pull_request.closed", pull, actor);
}
