import { changeTimes, pullAsOf } from "../history/as-of.js";
import { countBefore } from "../history/count-before.js";
import type { Time } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import { HistoryIndex } from "../ranking/history-index.js";

interface PullUpdate {
  at: Time;
  pull: PullRequest;
}

/** Feeds cleaned history into an index in time order, as webhooks would have. */
export class Timeline {
  readonly index: HistoryIndex = new HistoryIndex();
  private readonly updates: PullUpdate[];
  private next = 0;

  constructor(pulls: readonly PullRequest[]) {
    this.updates = pulls
      .flatMap((pull) => changeTimes(pull).map((at) => ({ at, pull })))
      .sort((first, second) => first.at - second.at || first.pull.number - second.pull.number);
  }

  /**
   * Adds a pull request during a simulation, once its reviews are decided. It must not open before the last `moment`.
   */
  add(pull: PullRequest): void {
    for (const at of changeTimes(pull)) {
      this.updates.splice(
        countBefore(this.updates, (update) => update.at <= at),
        0,
        { at, pull },
      );
    }
  }

  /** Makes the index hold everything that happened strictly before `moment`, which must not move backwards. */
  advanceTo(moment: Time): void {
    const changed = new Set<PullRequest>();
    for (; this.next < this.updates.length && this.updates[this.next]!.at < moment; this.next++) {
      changed.add(this.updates[this.next]!.pull);
    }
    for (const pull of changed) this.index.upsert(pullAsOf(pull, moment));
  }
}
