import type { Context } from "hono";
import { FreshCache } from "../../bot/caches/fresh-cache.js";
import type { Services } from "../../bot/services.js";
import { statusOf } from "../../github/client/client.js";
import { viewerClient } from "../../github/sign-in.js";
import { type Grant, readGrants } from "../../github/viewer-access.js";
import { MINUTE } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { endSession, readSession } from "./sessions.js";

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
      const grants = await this.grants.get([session.id], () =>
        readGrants(viewerClient(services.settings, session.token)),
      );
      const owners = (await Promise.all(grants.map((grant) => this.ownerOf(grant)))).filter(
        (owner) => owner !== undefined,
      );
      return { login: session.login, owners: owners.sort((first, second) => first.login.localeCompare(second.login)) };
    } catch (error) {
      if (statusOf(error) !== 401) throw error;
      await endSession(services, context);
      return undefined;
    }
  }

  private async ownerOf({ installationId, isMember, repositoryIds }: Grant): Promise<Owner | undefined> {
    const installed = await listRepositories(this.services.database.sql, installationId);
    const repositories = installed.filter(({ id }) => repositoryIds.has(id));
    return repositories[0] && { login: repositories[0].owner, installationId, isMember, repositories };
  }
}
