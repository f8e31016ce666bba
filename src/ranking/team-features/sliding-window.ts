import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../history-index.js";
import type { Query } from "../ranker.js";

/**
 * Whole-number counts over the pull requests opened within `length` before a query, other than the query's own.
 * Moving to the next query counts only those that enter or leave, so a query's cost does not grow with the history.
 */
export abstract class SlidingWindow implements IndexView {
  private from: Time = -Infinity;
  private to: Time = -Infinity;
  private leftOut: number | undefined;

  constructor(
    private readonly index: HistoryIndex,
    private readonly length: number,
  ) {}

  /** Adds a pull request to the counts, or with -1 takes it out again. */
  protected abstract count(pull: PullRequest, sign: 1 | -1): void;

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    if (!this.spans(pull) || pull.number === this.leftOut) return;
    this.count(pull, 1);
    if (previous) this.count(previous, -1);
  }

  moveTo(query: Query): this {
    const from = query.at - this.length;
    const to = query.at;
    this.countLeftOut(1);
    this.countSpan(from, Math.min(to, this.from), 1);
    this.countSpan(Math.max(from, this.to), to, 1);
    this.countSpan(this.from, Math.min(this.to, from), -1);
    this.countSpan(Math.max(this.from, to), this.to, -1);
    this.from = from;
    this.to = to;
    this.leftOut = query.pull.number;
    this.countLeftOut(-1);
    return this;
  }

  /** Takes everything out, so that the next move counts afresh. */
  protected empty(): void {
    this.countLeftOut(1);
    this.countSpan(this.from, this.to, -1);
    this.from = -Infinity;
    this.to = -Infinity;
  }

  private spans(pull: PullRequest): boolean {
    return pull.createdAt >= this.from && pull.createdAt < this.to;
  }

  private countLeftOut(sign: 1 | -1): void {
    const pull = this.leftOut === undefined ? undefined : this.index.get(this.leftOut);
    if (pull && this.spans(pull)) this.count(pull, sign);
  }

  private countSpan(from: Time, to: Time, sign: 1 | -1): void {
    if (from >= to) return;
    const end = this.index.positionAt(to);
    for (let position = this.index.positionAt(from); position < end; position++) {
      this.count(this.index.pulls[position]!, sign);
    }
  }
}
