import { LRUCache } from "lru-cache";
import type { Time } from "../../history/time.js";

/** Keeps each value for `lifetime` on the app's clock. Callers who ask at once share one load; a failure is not kept. */
export class FreshCache<Value extends object> {
  private readonly values: LRUCache<string, Value, () => Promise<Value>>;

  constructor(limits: { max: number; lifetime: number }, clock: () => Time) {
    this.values = new LRUCache({
      max: limits.max,
      ttl: limits.lifetime,
      ttlResolution: 0,
      perf: { now: clock },
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context: load }) => load(),
    });
  }

  get(key: readonly (string | number)[], load: () => Promise<Value>): Promise<Value> {
    return this.values.forceFetch(key.join(), { context: load });
  }
}
