import { LRUCache } from "lru-cache";
import { isTooHeavy } from "../../github/client/graphql.js";
import { DAY, MINUTE, type Time } from "../../history/time.js";

interface KnownValue<Value> {
  value?: Value;
  /** When the last attempt to update the value failed, and when the failures began. */
  failure?: { at: Time; since: Time };
  queue: Promise<unknown>;
}

const RETRY_AFTER = MINUTE;
const LONGEST_FALLBACK = DAY;

/** Keeps GitHub's last answer for each key. While GitHub is failing, it returns that answer, for up to a day. */
export class LastKnown<Value extends object> {
  private readonly entries: LRUCache<string, KnownValue<Value>>;

  constructor(
    max: number,
    private readonly clock: () => Time,
    private readonly onFallback: (error: unknown) => void,
  ) {
    this.entries = new LRUCache({ max });
  }

  /** Returns what `update` gives, which should be `last` if that is still good. Calls for one key run one at a time. */
  get(key: readonly (string | number)[], update: (last?: Value) => Promise<Value>): Promise<Value> {
    const entry = this.entries.get(key.join()) ?? { queue: Promise.resolve() };
    this.entries.set(key.join(), entry);
    const result = entry.queue.then(() => this.refresh(entry, update));
    entry.queue = result.catch(() => {});
    return result;
  }

  private async refresh(entry: KnownValue<Value>, update: (last?: Value) => Promise<Value>): Promise<Value> {
    const { value, failure } = entry;
    if (value && failure && this.clock() < failure.at + RETRY_AFTER) return value;
    try {
      entry.value = await update(value);
      entry.failure = undefined;
      return entry.value;
    } catch (error) {
      const at = this.clock();
      const since = failure?.since ?? at;
      if (!value || !isTooHeavy(error) || at > since + LONGEST_FALLBACK) throw error;
      entry.failure = { at, since };
      this.onFallback(error);
      return value;
    }
  }
}
