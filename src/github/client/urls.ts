import { InputError } from "../../history/input-error.js";

export interface GitHubUrls {
  apiUrl: string;
  webUrl: string;
}

/** github.com and GHE.com serve their API from a host of its own. */
const CLOUD = /^(?:api\.|www\.)?(github\.com|[^.]+\.ghe\.com)$/;

/** Returns the URLs of github.com, or of the host in `GHE_HOST`, which may include a scheme and the API's path. */
export function gitHubUrls(env: Record<string, string | undefined>): GitHubUrls {
  const typed = env.GHE_HOST?.trim() || "https://github.com";
  const scheme = env.GHE_PROTOCOL?.trim().replace(/:\/*$/, "") || "https";
  const url = URL.parse(typed.includes("://") ? typed : `${scheme}://${typed}`);
  if (!url || !["https:", "http:"].includes(url.protocol)) {
    throw new InputError(
      "GHE_HOST must be a host such as github.example.com or example.ghe.com, and GHE_PROTOCOL https or http.",
    );
  }
  const cloud = CLOUD.exec(url.host)?.[1];
  if (cloud) return { apiUrl: `https://api.${cloud}`, webUrl: `https://${cloud}` };
  return { apiUrl: `${url.origin}/api/v3`, webUrl: url.origin };
}
