import { Octokit } from "@octokit/rest";
import type { Client } from "./client.js";

const quiet = (): void => {};

/** Returns a client for a token, or for no credentials at all. It logs nothing, since its callers report failures. */
export function plainClient(apiUrl: string, token: string | undefined): Client {
  return new Octokit({ baseUrl: apiUrl, auth: token, log: { debug: quiet, info: quiet, warn: quiet, error: quiet } });
}
