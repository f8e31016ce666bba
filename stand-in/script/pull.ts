import { postComment } from "../actions/comments.js";
import { followChangedDiff, forcePush, pushToPull, updateBranch } from "../actions/head-changes.js";
import { openPull } from "../actions/open-pull.js";
import { assign, branchHead, closePull, dequeue, record, touch, unassign } from "../actions/pulls.js";
import { pushCommits } from "../actions/pushes.js";
import { removeRequests, requestCodeOwners, requestReviews, reviewerNamed } from "../actions/review-requests.js";
import { addInlineComment, startReview, submitReview } from "../actions/reviews.js";
import { labelJson } from "../payloads/pulls.js";
import { type CommitInput, createCommit, headOf } from "../state/git.js";
import type { Account, EventDetail, InlineComment, Json, Pull, Reviewer } from "../state/model.js";
import { fullName, reviewerName } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";
import { CommentHandle, ReviewHandle, type Verdict } from "./discussion.js";
import { Handle } from "./handle.js";

/** Wherever `by` is optional, it defaults to the pull request's author. */
export class PullHandle extends Handle<Pull> {
  get number(): number {
    return this.state.number;
  }

  get headSha(): string {
    return headOf(this.state).sha;
  }

  get headBranch(): string {
    return this.state.headBranch;
  }

  /** Whose review is awaited: logins, and teams as `organisation/slug`. */
  get requested(): string[] {
    return this.state.requests.map(({ reviewer }) => reviewerName(reviewer));
  }

  get assignees(): string[] {
    return this.state.assignees.map((user) => user.login);
  }

  get comments(): CommentHandle[] {
    return this.state.comments.map((comment) => new CommentHandle(this.world, comment));
  }

  get reviews(): ReviewHandle[] {
    return this.state.reviews.map((review) => new ReviewHandle(this.world, review));
  }

  get appComments(): CommentHandle[] {
    return this.comments.filter((comment) => comment.state.author === this.world.bot);
  }

  ready(by?: string): this {
    this.#setDraft(false, by).#announce("ready_for_review", by);
    requestCodeOwners(this.world, this.state, this.#actor(by));
    return this;
  }

  convertToDraft(by?: string): this {
    return this.#setDraft(true, by).#announce("converted_to_draft", by);
  }

  edit({ title, body, base }: { title?: string; body?: string; base?: string }, by?: string): this {
    const pull = this.state;
    const changes = {
      title: title === undefined ? undefined : { from: pull.title },
      body: body === undefined ? undefined : { from: pull.body },
      base: base === undefined ? undefined : { ref: { from: pull.baseBranch }, sha: { from: pull.base.sha } },
    };
    if (title !== undefined) this.#record({ kind: "RenamedTitleEvent", previousTitle: pull.title }, by);
    if (base !== undefined) this.#record({ kind: "BaseRefChangedEvent" }, by);
    pull.title = title ?? pull.title;
    pull.body = body ?? pull.body;
    if (base !== undefined) Object.assign(pull, { baseBranch: base, base: branchHead(pull.repository, base) });
    return this.#announce("edited", by, { changes });
  }

  /** Changes the base branch. `files` is the diff against the new base, if that differs. */
  retarget(base: string, { files, by }: Pick<CommitInput, "files"> & { by?: string } = {}): this {
    const { world, state: pull } = this;
    if (files) pull.files = createCommit(world, pull.repository, undefined, pull.author.login, { files }).changes;
    this.edit({ base }, by);
    (files ? followChangedDiff : requestCodeOwners)(world, pull, this.#actor(by));
    return this;
  }

  assign(logins: string | string[], by?: string): this {
    for (const login of [logins].flat()) assign(this.world, this.state, this.#actor(by), this.world.user(login));
    return this;
  }

  unassign(login: string, by?: string): this {
    unassign(this.world, this.state, this.#actor(by), this.world.user(login));
    return this;
  }

  label(name: string, by?: string): this {
    if (this.state.labels.includes(name)) return this;
    this.state.labels.push(name);
    this.#record({ kind: "LabeledEvent", label: name }, by);
    return this.#announce("labeled", by, { label: labelJson(name) });
  }

  unlabel(name: string, by?: string): this {
    if (!this.state.labels.includes(name)) return this;
    this.state.labels = this.state.labels.filter((label) => label !== name);
    this.#record({ kind: "UnlabeledEvent", label: name }, by);
    return this.#announce("unlabeled", by, { label: labelJson(name) });
  }

  push(input: CommitInput & { by?: string } = {}): this {
    pushToPull(this.world, this.state, this.#actor(input.by), input);
    return this;
  }

  /** A pure rebase, or with `files` an amended last commit. */
  forcePush({ files, by }: Pick<CommitInput, "files"> & { by?: string } = {}): this {
    forcePush(this.world, this.state, this.#actor(by), files);
    return this;
  }

  /** The "Update branch" button. */
  updateBranch(by?: string): this {
    updateBranch(this.world, this.state, this.#actor(by));
    return this;
  }

  /** Adds it to the merge queue. It leaves with `dequeue`, a push, closing or merging. */
  enqueue(by?: string): this {
    this.state.inMergeQueue = true;
    return this.#announce("enqueued", by);
  }

  dequeue(by?: string): this {
    dequeue(this.world, this.state, this.#actor(by), "MANUAL");
    return this;
  }

  close(by?: string): this {
    if (this.state.closedAt !== undefined) throw new Error(`#${this.number} is already closed.`);
    closePull(this.world, this.state, this.#actor(by));
    return this;
  }

  /** Squashes it onto the base branch. */
  merge(by?: string): this {
    const { world, state: pull } = this;
    const { repository, baseBranch } = pull;
    if (pull.closedAt !== undefined) throw new Error(`#${this.number} is closed, so it cannot be merged.`);
    const input = { files: pull.files, message: `${pull.title} (#${pull.number})` };
    const commit = createCommit(world, repository, branchHead(repository, baseBranch), "merge@example.org", input);
    commit.authors = [...new Set([pull.author, ...pull.commits.flatMap(({ authors }) => authors)])];
    Object.assign(pull, { merged: true, mergedBy: this.#actor(by), mergeCommit: commit });
    this.close(by);
    pushCommits(world, repository, baseBranch, this.#actor(by), [commit]);
    return this;
  }

  reopen(by?: string): this {
    const pull = this.state;
    if (pull.merged) throw new Error(`#${this.number} is merged, so it cannot be reopened.`);
    pull.closedAt = undefined;
    return this.#record({ kind: "ReopenedEvent" }, by).#announce("reopened", by);
  }

  /** Opens the pull request that the Revert button makes. */
  revert(by?: string): PullHandle {
    const { world, state: pull } = this;
    if (!pull.merged) throw new Error(`#${this.number} is not merged, so it cannot be reverted.`);
    const revert = openPull(world, pull.repository, {
      author: this.#actor(by).login,
      title: `Revert "${pull.title}"`,
      body: `Reverts ${fullName(pull.repository)}#${pull.number}`,
      head: `revert-${pull.number}-${pull.headBranch}`,
      base: pull.baseBranch,
      files: pull.files.map(({ path, additions, deletions }) => ({ path, additions: deletions, deletions: additions })),
    });
    return new PullHandle(world, revert);
  }

  request(reviewers: string | string[], by?: string): this {
    requestReviews(this.world, this.state, this.#actor(by), this.#reviewers(reviewers));
    return this;
  }

  removeRequest(reviewers: string | string[], by?: string): this {
    removeRequests(this.world, this.state, this.#actor(by), this.#reviewers(reviewers));
    return this;
  }

  /** A reviewer removes their own request. */
  removeOwnRequest(login: string): this {
    return this.removeRequest(login, login);
  }

  startReview(by: string): ReviewHandle {
    return new ReviewHandle(this.world, startReview(this.world, this.state, this.#actor(by), this.world.clock()));
  }

  review(by: string, verdict: Verdict = "approved", body = ""): ReviewHandle {
    return this.startReview(by).submit(verdict, body);
  }

  comment(by: string, body: string): CommentHandle {
    return new CommentHandle(this.world, postComment(this.world, this.state, this.#actor(by), body));
  }

  /** As on GitHub, this also submits an empty review. */
  inlineComment(
    by: string,
    body: string,
    { path, replyTo }: { path?: string; replyTo?: CommentHandle<InlineComment> } = {},
  ): CommentHandle<InlineComment> {
    const review = this.startReview(by).state;
    const comment = addInlineComment(this.world, review, body, this.world.clock(), replyTo?.state.path ?? path);
    comment.replyTo = replyTo?.state.replyTo ?? replyTo?.state;
    submitReview(this.world, review, "commented");
    return new CommentHandle(this.world, comment);
  }

  override toJSON(): object {
    const { id, number, requested, assignees, comments } = this;
    return { id, number, requested, assignees, comments };
  }

  #actor(by: string | undefined): Account {
    return by === undefined ? this.state.author : this.world.user(by);
  }

  #reviewers(names: string | string[]): Reviewer[] {
    return [names].flat().map((name) => reviewerNamed(this.world, name));
  }

  #setDraft(draft: boolean, by: string | undefined): this {
    this.state.draft = draft;
    return this.#record({ kind: draft ? "ConvertToDraftEvent" : "ReadyForReviewEvent" }, by);
  }

  #record(event: EventDetail, by: string | undefined): this {
    record(this.world, this.state, this.#actor(by), event);
    return this;
  }

  #announce(action: string, by: string | undefined, fields: Json = {}): this {
    touch(this.world, this.state);
    emitForPull(this.world, `pull_request.${action}`, this.state, this.#actor(by), () => fields);
    return this;
  }
}
