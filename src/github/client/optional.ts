import { RateLimited } from "./rate-limits.js";

/**
 * Returns `fallback` if the read fails, except by a rate limit. Use it for facts that only improve a decision, so that
 * a query which GitHub cannot answer leaves no pull request waiting.
 */
export async function orElse<Result>(read: Promise<Result>, fallback: Result): Promise<Result> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    return fallback;
  }
}
