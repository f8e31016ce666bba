// Finds the GitHub host and the token to use, from the environment or from `gh`.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Client } from "../github/client/client.js";
import { tokenClient } from "../github/client/token-client.js";
import { gitHubUrls } from "../github/client/urls.js";
import { InputError } from "../history/input-error.js";

export interface Connection {
  client: Client;
  apiUrl: string;
  /** Where the token came from, for messages. */
  tokenName: string;
}

export const PUBLIC_HOST: string = "github.com";

const TOKEN_VARIABLES = ["GITHUB_TOKEN", "GH_TOKEN"];
const ENTERPRISE_VARIABLES = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
/** These are hidden from `gh auth token`, which would otherwise return them for any host that it is asked about. */
const HIDDEN_FROM_GH = [...TOKEN_VARIABLES, ...ENTERPRISE_VARIABLES];

/** Returns the host in GHE_HOST, or else in GH_HOST, or else in GITHUB_SERVER_URL. Returns undefined if none is set. */
export function configuredHost(env: NodeJS.ProcessEnv): string | undefined {
  const named = chosenHost(env) || env.GITHUB_SERVER_URL;
  return named ? new URL(gitHubUrls({ ...env, GHE_HOST: named }).webUrl).host : undefined;
}

/**
 * Returns a client with a token. `remoteHost` is the host of a clone's remote, which could be anyone's. A token from
 * the environment is therefore sent only to github.com, or to a host that the environment names. For any other host,
 * the user must have signed in with `gh`.
 */
export async function connect(given: NodeJS.ProcessEnv, remoteHost?: string): Promise<Connection> {
  // People set GH_HOST once for all their work, so it must not redirect a clone that is from another host.
  const env = remoteHost && remoteHost !== configuredHost(given) ? { ...given, GH_HOST: undefined } : given;
  const host = configuredHost(env) ?? remoteHost ?? PUBLIC_HOST;
  const isTrusted = host === (configuredHost(env) ?? PUBLIC_HOST);
  const variables = isTrusted ? tokenVariables(env, host) : [];
  const variable = variables.find((name) => env[name]?.trim());
  const token = variable ? env[variable]!.trim() : await tokenOfGh(env, host);
  if (!token) {
    throw new InputError(
      isTrusted
        ? `Reading from ${host} needs a token. Run \`gh auth login\`, or set ${variables.join(" or ")} to one that can ` +
            "read the repository's pull requests and contents."
        : `This clone's remote is on ${host}, and there is no token for that host. If it is a GitHub Enterprise host, ` +
            `run \`gh auth login --hostname ${host}\`, ` +
            `or set GH_HOST=${host} beside GH_ENTERPRISE_TOKEN, or set GHE_HOST=${host} beside GITHUB_TOKEN.`,
    );
  }
  const apiUrl = apiUrlOf(env, host);
  return { client: tokenClient(apiUrl, token), apiUrl, tokenName: variable ?? "the token of `gh auth token`" };
}

function chosenHost(env: NodeJS.ProcessEnv): string | undefined {
  return env.GHE_HOST?.trim() || env.GH_HOST?.trim();
}

/** Returns the variables that may hold the token for a host that the environment names, in the order of reading. */
function tokenVariables(env: NodeJS.ProcessEnv, host: string): string[] {
  if (host === PUBLIC_HOST || host.endsWith(".ghe.com")) return TOKEN_VARIABLES;
  // To `gh`, GITHUB_TOKEN is for github.com. It goes to an Enterprise Server only if GHE_HOST or the runner names that.
  const isOnlyGhs = configuredHost({ ...env, GH_HOST: undefined }) !== host;
  return isOnlyGhs ? ENTERPRISE_VARIABLES : [...TOKEN_VARIABLES, ...ENTERPRISE_VARIABLES];
}

function apiUrlOf(env: NodeJS.ProcessEnv, host: string): string {
  if (chosenHost(env)) return gitHubUrls({ ...env, GHE_HOST: chosenHost(env) }).apiUrl;
  return env.GITHUB_API_URL || gitHubUrls({ ...env, GHE_HOST: env.GITHUB_SERVER_URL || host }).apiUrl;
}

/** Returns the token that `gh` has for `host`, or undefined if `gh` is missing or not signed in there. */
async function tokenOfGh(env: NodeJS.ProcessEnv, host: string): Promise<string | undefined> {
  const visible = Object.fromEntries(Object.entries(env).filter(([name]) => !HIDDEN_FROM_GH.includes(name)));
  const answer = promisify(execFile)("gh", ["auth", "token", "--hostname", host], { env: visible });
  return (await answer.catch(() => undefined))?.stdout.trim();
}
