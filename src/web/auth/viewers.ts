import type { Context } from "hono";
import { FreshCache } from "../../bot/caches/fresh-cache.js";
import type { Services } from "../../bot/services.js";
import { statusOf } from "../../github/client/client.js";
import { tokenClient } from "../../github/client/token-client.js";
import { type Grant, readGrants } from "../../github/viewer-access.js";
import { MINUTE } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { readInstalledStamp } from "../../store/dashboard/sessions.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { endSession, readSession, type Session } from "./sessions.js";

/** An organisation or personal account, as far as one viewer may see it. Pages start from this, and nothing wider. */
export interface Owner {
  login: string;
  installationId: number;
  isMember: boolean;
  /** Never empty. */
  repositories: Repository[];
}

export interface Viewer {
  login: Login;
  owners: Owner[];
  /** Accounts that have the app on GitHub, though nothing of them can be shown. */
  unavailable: { login: string; reason: "refused" | "not-read-yet" }[];
}

/** The longest that lost access can go unnoticed. */
const ACCESS_LIFETIME = 2 * MINUTE;

export class Viewers {
  private readonly grants: FreshCache<Grant[]>;

  constructor(private readonly services: Services) {
    this.grants = new FreshCache({ max: 1_000, lifetime: ACCESS_LIFETIME }, services.clock);
  }

  /** Undefined for someone who is not signed in, or whose sign-in GitHub no longer honours. */
  async of(context: Context): Promise<Viewer | undefined> {
    const { services } = this;
    const session = await readSession(services, context);
    if (!session) return undefined;
    try {
      const grants = await this.grantsOf(session);
      const owners = await Promise.all(grants.map((grant) => this.ownerOf(grant)));
      return {
        login: session.login,
        owners: owners.filter((owner) => owner !== undefined),
        unavailable: grants
          .filter(({ refused, repositoryIds }, position) => !owners[position] && (refused || repositoryIds.size > 0))
          .map(({ login, refused }) => ({ login, reason: refused ? "refused" : "not-read-yet" })),
      };
    } catch (error) {
      if (statusOf(error) !== 401) throw error;
      await endSession(services, context);
      return undefined;
    }
  }

  /** Someone who has just installed the app must not be told from the cache that they have not. */
  private async grantsOf({ id, token }: Session): Promise<Grant[]> {
    const { settings, database } = this.services;
    let read: Promise<Grant[]> | undefined;
    const readOnce = (): Promise<Grant[]> => (read ??= readGrants(tokenClient(settings.apiUrl, token)));
    const cached = await this.grants.get([id, await readInstalledStamp(database.sql)], readOnce);
    const grants = cached.some(({ repositoryIds }) => repositoryIds.size > 0) ? cached : await readOnce();
    return grants.toSorted((first, second) => first.login.localeCompare(second.login));
  }

  private async ownerOf({ installationId, isMember, repositoryIds }: Grant): Promise<Owner | undefined> {
    const installed = await listRepositories(this.services.database.sql, installationId);
    const repositories = installed.filter(({ id }) => repositoryIds.has(id));
    return repositories[0] && { login: repositories[0].owner, installationId, isMember, repositories };
  }
}
