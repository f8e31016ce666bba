import { MINUTE, type Time } from "../../history/time.js";
import type { Client } from "./client.js";

/** GitHub wants no more calls before `until`, by the real clock. The call itself was fine, and can be repeated then. */
export class RateLimited extends Error {
  constructor(
    readonly until: Time,
    /**
     * True if the hourly quota is used up. False for a secondary limit, or a pause of our own to stay within the
     * limits.
     */
    readonly exhausted: boolean = false,
  ) {
    super(`GitHub's rate limit is reached until ${new Date(until).toISOString()}`);
  }
}

export interface Throttle {
  /** GitHub allows 80 new comments, reactions and requests a minute. */
  writesPerMinute: number;
  /** How long to wait, in milliseconds, after a secondary rate limit that comes without `retry-after`. */
  secondaryWait: number;
}

export const DEFAULT_THROTTLE: Throttle = { writesPerMinute: 70, secondaryWait: 60_000 };

type Resource = "core" | "graphql";
type Headers = Record<string, string | number | undefined>;

interface Quota {
  remaining: number;
  limit: number;
  resetAt: Time;
}

// Clocks differ, and a reset that is already past must not cause a tight loop.
const LEAST_WAIT = 1_000;
const REQUEST_TIMEOUT = 20_000;
const SHARE_KEPT_FOR_LIVE_WORK = 0.3;

/**
 * Tracks the rate limits of one installation or token. A call past a limit throws `RateLimited` at once, without
 * sleeping, so that its worker is free for other installations' jobs.
 */
export class RateLimits {
  private readonly quotas = new Map<Resource, Quota>();
  private pausedUntil: Time = 0;
  private writes: Time[] = [];

  constructor(
    client: Client,
    private readonly throttle: Throttle,
  ) {
    client.hook.wrap("request", async (request, options) => {
      const resource: Resource = options.url.endsWith("/graphql") ? "graphql" : "core";
      this.admit(resource, resource === "core" && options.method !== "GET");
      // We change `options` in place, since Octokit's inner hooks are bound to this object and would not see a copy.
      options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_TIMEOUT) };
      let response: Awaited<ReturnType<typeof request>>;
      try {
        response = await request(options);
      } catch (error) {
        throw this.explainRefusal(resource, error);
      }
      this.note(resource, response.headers);
      // Octokit hands over a body that was cut off as "", and its paging would take that for an empty list.
      if (response.status === 200 && typeof response.data === "string") {
        throw Object.assign(new Error("GitHub's answer was cut off"), { status: 502 });
      }
      const errors: { type?: string }[] = (resource === "graphql" && response.data?.errors) || [];
      if (errors.some((error) => error.type?.startsWith("RATE_LIMIT"))) throw this.pause(resource, response.headers);
      return response;
    });
  }

  /**
   * Throws `RateLimited` if under 30% of a quota is left. Background work calls it first, to leave quota for new pull
   * requests.
   */
  requireSpareQuota(): void {
    for (const { remaining, limit, resetAt } of this.quotas.values()) {
      if (remaining < limit * SHARE_KEPT_FOR_LIVE_WORK && resetAt > Date.now())
        throw new RateLimited(resetAt, remaining === 0);
    }
  }

  private admit(resource: Resource, isWrite: boolean): void {
    const now = Date.now();
    const quota = this.quotas.get(resource);
    const until = Math.max(this.pausedUntil, quota?.remaining === 0 ? quota.resetAt : 0);
    if (until > now) throw new RateLimited(until, until > this.pausedUntil);
    if (!isWrite) return;
    this.writes = this.writes.filter((at) => at > now - MINUTE);
    if (this.writes.length >= this.throttle.writesPerMinute) throw new RateLimited(this.writes[0]! + MINUTE);
    this.writes.push(now);
  }

  private note(resource: Resource, headers: Headers): void {
    // An Enterprise Server may have no limits, and then sends no such headers.
    if (headers["x-ratelimit-remaining"] === undefined) return;
    this.quotas.set(resource, {
      remaining: Number(headers["x-ratelimit-remaining"]),
      limit: Number(headers["x-ratelimit-limit"]),
      resetAt: Number(headers["x-ratelimit-reset"]) * 1000,
    });
  }

  private explainRefusal(resource: Resource, error: unknown): unknown {
    const { status, message, response } = error as Error & { status?: number; response?: { headers: Headers } };
    const headers = response?.headers ?? {};
    this.note(resource, headers);
    const limited = status === 429 || (status === 403 && ("retry-after" in headers || /rate limit/i.test(message)));
    return limited ? this.pause(resource, headers) : error;
  }

  private pause(resource: Resource, headers: Headers): RateLimited {
    const quota = this.quotas.get(resource);
    const retryAfter = headers["retry-after"];
    if (retryAfter === undefined && quota?.remaining === 0) {
      return new RateLimited(Math.max(quota.resetAt, Date.now() + LEAST_WAIT), true);
    }
    const wait = retryAfter === undefined ? this.throttle.secondaryWait : Number(retryAfter) * 1000;
    this.pausedUntil = Date.now() + Math.max(wait, LEAST_WAIT);
    return new RateLimited(this.pausedUntil);
  }
}
