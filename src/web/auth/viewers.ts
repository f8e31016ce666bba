import type { Context } from "hono";
import { FreshCache } from "../../bot/caches/fresh-cache.js";
import type { Services } from "../../bot/services.js";
import { statusOf } from "../../github/client/client.js";
import { tokenClient } from "../../github/client/token-client.js";
import { type Grant, readViewerAccess, type ViewerAccess } from "../../github/viewer-access.js";
import type { Account } from "../../history/snapshot.js";
import { MINUTE } from "../../history/time.js";
import { readInstalledStamp } from "../../store/dashboard/sessions.js";
import { findAccountById, saveAccounts } from "../../store/people.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { type BrowserSession, endSession, readSession } from "./sessions.js";

/**
 * An organisation or personal account, with only the repositories that one viewer may see. Pages must read through it,
 * so that they cannot show any other repository.
 */
export interface Owner {
  login: string;
  installationId: number;
  isMember: boolean;
  /** The repositories that the viewer may see. There is always at least one. */
  repositories: Repository[];
}

export interface Viewer extends Account {
  owners: Owner[];
  /** The accounts that have installed the app but cannot be shown, each with the reason. */
  unavailable: { login: string; reason: "suspended" | "refused" | "not-read-yet" }[];
}

/** A viewer's access is cached for this long, so someone who loses access can keep it for up to two minutes. */
const ACCESS_LIFETIME = 2 * MINUTE;

export class Viewers {
  private readonly access: FreshCache<ViewerAccess>;

  constructor(private readonly services: Services) {
    this.access = new FreshCache({ max: 1_000, lifetime: ACCESS_LIFETIME }, services.clock);
  }

  /** Returns the request's viewer, or undefined if they are not signed in or GitHub no longer accepts their token. */
  async of(context: Context): Promise<Viewer | undefined> {
    const { services } = this;
    const session = await readSession(services, context);
    if (!session) return undefined;
    try {
      const { account, grants: unsorted } = await this.accessOf(session);
      const grants = unsorted.toSorted((first, second) => first.login.localeCompare(second.login));
      const owners = await Promise.all(grants.map((grant) => this.ownerOf(grant)));
      // The viewer may have been renamed since they signed in, and the pages must use the login that the history has.
      const stored = await findAccountById(services.database.sql, account.id);
      return {
        id: account.id,
        login: (stored ?? account).login,
        owners: owners.filter((owner) => owner !== undefined),
        unavailable: grants.flatMap((grant, position) => {
          const reason = owners[position] ? undefined : whyUnavailable(grant);
          return reason ? { login: grant.login, reason } : [];
        }),
      };
    } catch (error) {
      if (statusOf(error) !== 401) throw error;
      await endSession(services, context);
      return undefined;
    }
  }

  /**
   * Returns what the viewer can access. A cached answer with no repositories is read again, because the viewer may have
   * just installed the app.
   */
  private async accessOf({ id, token }: BrowserSession): Promise<ViewerAccess> {
    let read: Promise<ViewerAccess> | undefined;
    const readOnce = (): Promise<ViewerAccess> => (read ??= this.readAccess(token));
    const cached = await this.access.get([id, await readInstalledStamp(this.services.database.sql)], readOnce);
    return cached.grants.some(({ repositoryIds }) => repositoryIds.size > 0) ? cached : readOnce();
  }

  /**
   * Asks GitHub what the viewer can access. It also stores a changed login, since GitHub sends no event for a rename.
   */
  private async readAccess(token: string): Promise<ViewerAccess> {
    const { settings, database } = this.services;
    const access = await readViewerAccess(tokenClient(settings.apiUrl, token));
    const stored = await findAccountById(database.sql, access.account.id);
    if (stored && stored.login !== access.account.login) await saveAccounts(database.sql, [access.account]);
    return access;
  }

  private async ownerOf({ installationId, isMember, repositoryIds }: Grant): Promise<Owner | undefined> {
    const installed = await listRepositories(this.services.database.sql, installationId);
    const repositories = installed.filter(({ id }) => repositoryIds.has(id));
    return repositories[0] && { login: repositories[0].owner, installationId, isMember, repositories };
  }
}

/**
 * Returns why an installation cannot be shown, or undefined if the viewer just has access to none of its repositories.
 */
function whyUnavailable({
  suspended,
  refused,
  repositoryIds,
}: Grant): Viewer["unavailable"][number]["reason"] | undefined {
  if (suspended) return "suspended";
  if (refused) return "refused";
  return repositoryIds.size > 0 ? "not-read-yet" : undefined;
}
