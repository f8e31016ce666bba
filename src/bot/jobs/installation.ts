import type { Client } from "../../github/client/client.js";
import { listInstalledRepositories, readInstallation } from "../../github/installations.js";
import { PASS_OVERLAP, readLastUpdates } from "../../github/pulls/read-history.js";
import type { InRepository } from "../../github/webhook-events.js";
import {
  beginListing,
  type DirectoryPart,
  markInstallationRemoved,
  raiseDirectoryVersion,
  saveInstallation,
  saveRepositories,
} from "../../store/installations.js";
import { findRepository, listRepositories, type Repository } from "../../store/repositories.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { recordConfigs } from "./configs.js";

/**
 * Makes the stored installation, its repositories and their configs match GitHub, and syncs their pull
 * requests. Every lifecycle event leads here, so their order does not matter.
 */
export async function reconcileInstallation(services: Services, payload: Payloads["installation"]): Promise<void> {
  const { github, database, queue, pacing, clock } = services;
  const { installationId, afterDowntime } = payload;
  const startedAt = clock();
  const resumed = await storeInstallation(services, installationId);
  if (!resumed) return;
  const { client } = await github.asInstallation(installationId);
  const repositories = (await listRepositories(database.sql, installationId)).filter(({ archived }) => !archived);
  const isBehind = ({ id, syncedAt }: Repository): boolean =>
    afterDowntime || resumed.has(id) || (syncedAt ?? 0) < startedAt - pacing.upkeepEvery / 2;
  const behind = repositories.filter(isBehind);
  const idle = await findIdle(
    client,
    behind.filter(({ id }) => !resumed.has(id)),
  );
  await queue.add(
    ...behind.map(({ id }) =>
      job("sync", { installationId, repositoryId: id, idleAt: idle.has(id) ? startedAt : undefined }),
    ),
    job("follow-up", { installationId, scope: "periodic" }),
  );
  // Configs can change with no push, as when the `.github` repository is created or the default branch is switched.
  const known = repositories.filter(({ id }) => !resumed.has(id));
  await recordConfigs(services, client, known);
}

/**
 * Stores an installation and its repositories. Returns the ids of the repositories that are new or back in use, or
 * undefined if the installation is suspended or gone.
 */
async function storeInstallation(
  { github, database: { sql }, clock }: Services,
  installationId: number,
): Promise<Set<number> | undefined> {
  const startedAt = clock();
  const installation = await readInstallation(await github.asApp(), installationId);
  if (!installation) {
    await markInstallationRemoved(sql, installationId, startedAt);
    return undefined;
  }
  const wasActive = new Set((await listRepositories(sql, installationId)).map(({ id }) => id));
  await saveInstallation(sql, installation);
  if (installation.suspended) return undefined;

  const { client } = await github.asInstallation(installationId);
  const listing = await beginListing(sql);
  const listed = await listInstalledRepositories(client);
  const resumed = new Set(listed.map(({ id }) => id).filter((id) => !wasActive.has(id)));
  await saveRepositories(sql, installationId, listed, startedAt, listing);
  // The cached access is out of date: GitHub hides teams' access to repositories that the app does not have, and sends
  // no events while it is suspended.
  const unseen = [...resumed].map((id): DirectoryPart => `repository:${id}`);
  if (resumed.size > 0) {
    await raiseDirectoryVersion(sql, installationId, wasActive.size > 0 ? ["teams", ...unseen] : ["everything"]);
  }
  return resumed;
}

/**
 * Returns the ids of the repositories in which no pull request has changed since the last pass. They need no reading.
 */
async function findIdle(client: Client, repositories: readonly Repository[]): Promise<Set<number>> {
  const complete = repositories.filter(
    ({ syncedAt, installedAt, syncCursor, idleOpenRead }) =>
      (syncedAt ?? 0) >= installedAt && !syncCursor && idleOpenRead,
  );
  // If this query fails, each repository is read as if it had changed.
  const updates = await readLastUpdates(client, complete).catch(() => []);
  const idle = complete.filter(({ syncedAt }, position) => (updates[position] ?? Infinity) < syncedAt! - PASS_OVERLAP);
  return new Set(idle.map(({ id }) => id));
}

/**
 * Returns the stored repository, or undefined if the installation does not have it. A delivery can arrive before the
 * event that adds or transfers its repository, so an unknown one is first checked with GitHub.
 */
export async function locateRepository(services: Services, where: InRepository): Promise<Repository | undefined> {
  const stored = await findRepository(services.database.sql, where.repositoryId);
  return stored?.installationId === where.installationId ? stored : relocateRepository(services, where);
}

export async function relocateRepository(
  services: Services,
  { installationId, repositoryId }: InRepository,
): Promise<Repository | undefined> {
  const resumed = [...((await storeInstallation(services, installationId)) ?? [])];
  await services.queue.add(
    ...resumed.map((id) => job("sync", { installationId, repositoryId: id })),
    job("installation", { installationId }),
  );
  return findRepository(services.database.sql, repositoryId);
}
