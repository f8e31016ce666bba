import { changeTimes, pullAsOf } from "../history/as-of.js";
import { countBefore } from "../history/count-before.js";
import type { Time } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import { HistoryIndex } from "../ranking/history-index.js";

interface Change {
  at: Time;
  pull: PullRequest;
}

/** Feeds cleaned history into an index in time order, as webhooks would have. */
export class Timeline {
  readonly index: HistoryIndex = new HistoryIndex();
  private readonly changes: Change[];
  private next = 0;

  constructor(pulls: readonly PullRequest[]) {
    this.changes = pulls
      .flatMap((pull) => changeTimes(pull).map((at) => ({ at, pull })))
      .sort((first, second) => first.at - second.at || first.pull.number - second.pull.number);
  }

  /** Adds a pull request whose course has only now been settled. It must not open before the last `moment`. */
  add(pull: PullRequest): void {
    for (const at of changeTimes(pull)) {
      this.changes.splice(
        countBefore(this.changes, (change) => change.at <= at),
        0,
        { at, pull },
      );
    }
  }

  /** Makes the index hold everything that happened strictly before `moment`, which must not move backwards. */
  advanceTo(moment: Time): void {
    const changed = new Set<PullRequest>();
    for (; this.next < this.changes.length && this.changes[this.next]!.at < moment; this.next++) {
      changed.add(this.changes[this.next]!.pull);
    }
    for (const pull of changed) this.index.upsert(pullAsOf(pull, moment));
  }
}
