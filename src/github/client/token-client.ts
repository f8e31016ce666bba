import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "./client.js";
import { isTooHeavy } from "./graphql.js";
import { plainClient } from "./plain-client.js";
import { DEFAULT_THROTTLE, RateLimited, RateLimits } from "./rate-limits.js";

const RETRY_WAITS = [500, 2_000, 8_000];

export function tokenClient(apiUrl: string, token: string): Client {
  const client = plainClient(apiUrl, token);
  new RateLimits(client, DEFAULT_THROTTLE);
  return client;
}

/**
 * Runs `read`, waiting out rate limits, and tries up to three more times if GitHub fails. It is for commands and the
 * Action; the app's job queue does its own retrying.
 */
export async function patiently<Result>(
  read: () => Promise<Result>,
  onLimit: (limit: RateLimited) => void,
): Promise<Result> {
  for (let failures = 0; ; ) {
    try {
      return await read();
    } catch (error) {
      const mayPass = isTooHeavy(error) || (error as Error).name === "TimeoutError";
      if (error instanceof RateLimited) onLimit(error);
      else if (!mayPass || failures === RETRY_WAITS.length) throw error;
      await sleep(error instanceof RateLimited ? Math.max(0, error.until - Date.now()) : RETRY_WAITS[failures++]);
    }
  }
}
