import { exchangeWebFlowCode, getWebFlowAuthorizationUrl } from "@octokit/oauth-methods";
import type { Login } from "../history/types.js";
import type { Client } from "./client/client.js";
import { plainClient } from "./client/plain-client.js";
import { tokenClient } from "./client/token-client.js";
import type { GitHubUrls } from "./client/urls.js";

export interface OAuthApp extends GitHubUrls {
  clientId: string;
  clientSecret: string;
}

export interface SignedIn {
  login: Login;
  token: string;
}

const TIMEOUT = 10_000;

export function authorizeUrl(app: OAuthApp, redirectUrl: string, state: string): string {
  return getWebFlowAuthorizationUrl({ ...flowOptions(app), redirectUrl, state }).url;
}

/**
 * Exchanges the sign-in code for the user's login and token. If GitHub refuses the code, `error` is its name for why.
 */
export async function redeemCode(
  app: OAuthApp,
  redirectUrl: string,
  code: string,
): Promise<SignedIn | { error: string }> {
  try {
    const exchange = { ...flowOptions(app), clientSecret: app.clientSecret, redirectUrl, code };
    const { token } = (await exchangeWebFlowCode(exchange)).authentication;
    const user = await tokenClient(app.apiUrl, token).rest.users.getAuthenticated();
    return { login: user.data.login, token };
  } catch (error) {
    const reason = (error as { response?: { data?: { error?: string } } }).response?.data?.error;
    if (!reason) throw error;
    return { error: reason };
  }
}

function flowOptions(app: OAuthApp): { clientType: "github-app"; clientId: string; request: Client["request"] } {
  const request = plainClient(app.webUrl, undefined).request.defaults({
    request: { signal: AbortSignal.timeout(TIMEOUT) },
  });
  return { clientType: "github-app", clientId: app.clientId, request };
}
