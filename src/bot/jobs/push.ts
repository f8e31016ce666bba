import type { Client } from "../../github/client/client.js";
import { holdsDefaults, readConfigFilesOfEach } from "../../github/config-files.js";
import { saveBranchCommits } from "../../store/history/branch-commits.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { listHeldPulls } from "../../store/waiting-pulls.js";
import { configInForce } from "../caches/config-in-force.js";
import { queueCheck } from "../config-checks.js";
import type { Services } from "../services.js";
import { job, type Payloads } from "./catalogue.js";
import { locateRepository } from "./installation.js";
import { STALE_AFTER } from "./owed.js";

export async function handlePush(services: Services, push: Payloads["push"]): Promise<void> {
  const { sql } = services.database;
  const repository = await locateRepository(services, push);
  if (!repository) return;
  await saveBranchCommits(sql, repository.id, push.commits);
  if (!push.touchesConfig) return;

  await queueCheck({ services, repository }, push.sha);
  if (!push.toDefaultBranch) return;
  const { client } = await services.github.asInstallation(repository.installationId);
  const everyRepository = holdsDefaults(repository) ? await listRepositories(sql, repository.installationId) : [];
  const heirs = everyRepository.filter(({ id, archived }) => id !== repository.id && !archived);
  // The branch may have moved on to a broken config, in which case the pushed one is the last valid.
  for (const revision of [push.sha, "HEAD"]) {
    await recordConfigs(services, client, [repository], { own: revision, defaults: "HEAD" });
    await recordConfigs(services, client, heirs, { own: "HEAD", defaults: revision });
  }
  await revisitHeldPulls(services, repository.installationId, [repository, ...heirs]);
}

async function recordConfigs(
  { database }: Services,
  client: Client,
  repositories: readonly Repository[],
  revisions: { own: string; defaults: string },
): Promise<void> {
  for (const [position, files] of (await readConfigFilesOfEach(client, repositories, revisions)).entries()) {
    if (files) await configInForce(database.sql, repositories[position]!.id, files);
  }
}

/** They may have been waiting for nothing but this change, and no delivery of their own will say so. */
async function revisitHeldPulls(
  { database, queue, clock }: Services,
  installationId: number,
  repositories: readonly Repository[],
): Promise<void> {
  const ids = repositories.map(({ id }) => id);
  const held = await listHeldPulls(database.sql, ids, clock() - STALE_AFTER);
  await queue.add(...held.map((pull) => job("pull", { installationId, ...pull })));
}
