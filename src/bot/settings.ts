import { createPrivateKey } from "node:crypto";
import { getPrivateKey } from "@probot/get-private-key";
import { z } from "zod";
import type { AppCredentials } from "../github/client/github-app.js";
import { type GitHubUrls, gitHubUrls } from "../github/client/urls.js";
import { InputError } from "../history/input-error.js";
import type { DatabaseSettings } from "../store/database/open.js";

export type Environment = Record<string, string | undefined>;

export interface AppSettings extends DatabaseSettings, GitHubUrls {
  /** Missing until the app is registered. */
  credentials?: AppCredentials;
  /** Missing means that the dashboard is off. */
  oauth?: { clientId: string; clientSecret: string };
  host: string;
  port: number;
  webhookPath: string;
  webhookProxyUrl?: string;
  /** Without a trailing slash. */
  publicUrl?: string;
  metricsToken?: string;
  /** Missing means that the API is off. */
  apiToken?: string;
  logLevel: string;
}

const webAddress = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" });

const environmentSchema = z.object({
  APP_ID: z.coerce.number("must be the app's numeric id").int().positive().optional(),
  WEBHOOK_SECRET: z.string().optional(),
  WEBHOOK_PATH: z.string().startsWith("/", "must start with /").default("/api/github/webhooks"),
  WEBHOOK_PROXY_URL: webAddress.optional(),
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  HOST: z.string().default("localhost"),
  PORT: z.coerce.number("must be a port number").int().min(0).max(65_535).default(3000),
  PUBLIC_URL: webAddress.optional(),
  DATABASE_URL: z.string().optional(),
  DATA_DIR: z.string().default("data"),
  METRICS_TOKEN: z.string().optional(),
  API_TOKEN: z.string().trim().optional(),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]))
    .default("info"),
});

export function readSettings(environment: Environment): AppSettings {
  // Compose files and .env templates leave variables empty rather than unset.
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value?.trim()));
  const parsed = environmentSchema.safeParse(given);
  if (!parsed.success) {
    throw new InputError(parsed.error.issues.map((issue) => `${issue.path.join()}: ${issue.message}`).join("\n"));
  }
  const env = parsed.data;
  const urls = gitHubUrls(given);
  const { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret } = env;
  return {
    ...urls,
    credentials: readCredentials(given, env.APP_ID, env.WEBHOOK_SECRET, urls.apiUrl),
    oauth: clientId && clientSecret ? { clientId, clientSecret } : undefined,
    host: env.HOST,
    port: env.PORT,
    webhookPath: env.WEBHOOK_PATH,
    webhookProxyUrl: env.WEBHOOK_PROXY_URL,
    publicUrl: env.PUBLIC_URL?.replace(/\/$/, ""),
    databaseUrl: env.DATABASE_URL,
    dataDir: env.DATA_DIR,
    metricsToken: env.METRICS_TOKEN,
    apiToken: env.API_TOKEN,
    logLevel: env.LOG_LEVEL,
  };
}

function readCredentials(
  environment: Environment,
  appId: number | undefined,
  webhookSecret: string | undefined,
  apiUrl: string,
): AppCredentials | undefined {
  if (appId === undefined) {
    if (!environment.PRIVATE_KEY && !environment.PRIVATE_KEY_PATH) return undefined;
    throw new InputError("APP_ID is not set. Copy it from the app's settings page on GitHub.");
  }
  // Probot would fall back to the secret "development", with which anyone could forge deliveries.
  if (!webhookSecret || webhookSecret === "development") {
    throw new InputError(
      "WEBHOOK_SECRET is not set to a secret. Set it to the webhook secret on the app's settings page.",
    );
  }
  return { appId, webhookSecret, apiUrl, privateKey: readPrivateKey(environment) };
}

function readPrivateKey(env: Environment): string {
  try {
    const key = getPrivateKey({ env });
    if (!key) throw new Error("neither PRIVATE_KEY nor PRIVATE_KEY_PATH is set");
    createPrivateKey(key);
    return key;
  } catch (error) {
    throw new InputError(`The app's private key cannot be read: ${(error as Error).message}`);
  }
}
