import { listInstalledRepositories, readInstallation } from "../../github/installations.js";
import type { InRepository } from "../../github/webhook-events.js";
import {
  beginListing,
  markInstallationRemoved,
  saveInstallation,
  saveRepositories,
} from "../../store/installations.js";
import { findRepository, listRepositories, type Repository } from "../../store/repositories.js";
import type { Services } from "../services.js";
import { job, type Payloads } from "./catalogue.js";

/**
 * Makes the stored installation and its repositories match GitHub. Every lifecycle event leads here, so their order
 * does not matter.
 */
export async function reconcileInstallation(services: Services, payload: Payloads["installation"]): Promise<void> {
  const { github, database, queue, pacing, clock } = services;
  const { installationId, afterDowntime } = payload;
  const { sql } = database;
  const startedAt = clock();
  const installation = await readInstallation(await github.asApp(), installationId);
  if (!installation) return markInstallationRemoved(sql, installationId, startedAt);
  const wasActive = new Set((await listRepositories(sql, installationId)).map(({ id }) => id));
  await saveInstallation(sql, installation);
  if (installation.suspended) return;

  const { client } = await github.asInstallation(installationId);
  const listing = await beginListing(sql);
  await saveRepositories(sql, installationId, await listInstalledRepositories(client), startedAt, listing);
  const isBehind = ({ id, syncedAt }: Repository): boolean =>
    afterDowntime || !wasActive.has(id) || (syncedAt ?? 0) < startedAt - pacing.catchUpEvery / 2;
  const behind = (await listRepositories(sql, installationId)).filter((each) => !each.archived && isBehind(each));
  await queue.add(
    ...behind.map(({ id }) => job("sync", { installationId, repositoryId: id })),
    job("follow-up", { installationId }),
  );
}

/** A delivery can overtake the news that its repository was added or transferred, so a miss is checked with GitHub. */
export async function locateRepository(services: Services, where: InRepository): Promise<Repository | undefined> {
  const stored = await findRepository(services.database.sql, where.repositoryId);
  return stored?.installationId === where.installationId ? stored : relocateRepository(services, where);
}

export async function relocateRepository(
  services: Services,
  { installationId, repositoryId }: InRepository,
): Promise<Repository | undefined> {
  await reconcileInstallation(services, { installationId });
  return findRepository(services.database.sql, repositoryId);
}
