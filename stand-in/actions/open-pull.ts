import { labelJson } from "../payloads/pulls.js";
import { type CommitInput, headOf } from "../state/git.js";
import type { Pull, Repository, Reviewer } from "../state/model.js";
import { required, type World } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";
import { addCommit, addPull, record } from "./pulls.js";
import { addRequests, announceRequests, requestCodeOwners, reviewerNamed } from "./review-requests.js";

/** One commit, described in place, or several in `commits`. */
export interface OpenPullOptions extends CommitInput {
  author: string;
  number?: number;
  title?: string;
  body?: string;
  draft?: boolean;
  fork?: boolean;
  base?: string;
  /** Bases it on the head branch of the pull request with this number. */
  stackedOn?: number;
  /** With `stackedOn`, makes the two part of one of GitHub's own stacks. */
  stack?: boolean;
  head?: string;
  labels?: string[];
  /** Logins, and teams as `organisation/slug`. */
  reviewers?: string[];
  commits?: CommitInput[];
}

export function openPull(world: World, repository: Repository, options: OpenPullOptions): Pull {
  const { number, title, body, draft, labels, fork: fromFork, head: headBranch } = options;
  const below = options.stackedOn && required(repository.pulls.get(options.stackedOn), `#${options.stackedOn}`);
  const baseBranch = below ? below.headBranch : options.base;
  const author = world.user(options.author);
  const reviewers = (options.reviewers ?? []).map((name) => reviewerNamed(world, name));
  const fields = { author, number, title, body, draft, labels, fromFork, baseBranch, headBranch };
  const pull = addPull(world, repository, fields);
  if (below && options.stack) {
    below.stackBase ??= below.baseBranch;
    pull.stackBase = below.stackBase;
  }
  for (const input of options.commits ?? [options]) addCommit(world, pull, author, input);
  if (!pull.fromFork) repository.branches.set(pull.headBranch, headOf(pull));
  announceOpening(world, pull, reviewers);
  return pull;
}

export function announceOpening(world: World, pull: Pull, reviewers: Reviewer[]): void {
  const { author } = pull;
  const requested = addRequests(world, pull, author, reviewers);
  emitForPull(world, "pull_request.opened", pull, author);
  for (const name of pull.labels) {
    record(world, pull, author, { kind: "LabeledEvent", label: name });
    emitForPull(world, "pull_request.labeled", pull, author, () => ({ label: labelJson(name) }));
  }
  announceRequests(world, pull, author, requested);
  requestCodeOwners(world, pull, author);
}
