import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import type { Client } from "./client.js";
import { RateLimits, type Throttle } from "./rate-limits.js";

export interface AppCredentials {
  appId: number;
  privateKey: string;
  webhookSecret: string;
  apiUrl: string;
}

export interface LimitedClient {
  client: Client;
  limits: RateLimits;
}

// Probot's plugins would repeat a write that answered 5xx, which can double a comment, and sleep through rate limits.
const SingleTryOctokit = ProbotOctokit.defaults((options: object) => ({
  ...options,
  throttle: { enabled: false },
  retry: { enabled: false },
}));

const THE_APP_ITSELF = 0;
const MAX_CLIENTS = 5_000;

export class GitHubApp {
  private readonly clients: LRUCache<number, LimitedClient>;

  private constructor(
    readonly id: number,
    readonly probot: Probot,
    throttle: Throttle,
  ) {
    this.clients = new LRUCache({
      max: MAX_CLIENTS,
      ignoreFetchAbort: true,
      fetchMethod: async (installationId) => {
        const client = (await probot.auth(installationId)) as unknown as Client;
        return { client, limits: new RateLimits(client, throttle) };
      },
    });
  }

  static async create(credentials: AppCredentials, throttle: Throttle, log: Logger): Promise<GitHubApp> {
    const { appId, privateKey, webhookSecret, apiUrl } = credentials;
    const probot = new Probot({
      appId,
      privateKey,
      secret: webhookSecret,
      baseUrl: apiUrl,
      Octokit: SingleTryOctokit,
      // At debug level Probot logs the bodies of requests.
      log: log.child({}, { level: log.isLevelEnabled("info") ? "info" : log.level }),
    });
    return new GitHubApp(appId, await probot.ready(), throttle);
  }

  async asApp(): Promise<Client> {
    return (await this.asInstallation(THE_APP_ITSELF)).client;
  }

  asInstallation(installationId: number): Promise<LimitedClient> {
    return this.clients.forceFetch(installationId);
  }
}
