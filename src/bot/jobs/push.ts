import { holdsDefaults } from "../../github/config-files.js";
import { saveBranchCommits } from "../../store/history/branch-commits.js";
import { listRepositories } from "../../store/repositories.js";
import type { Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { queueCheck } from "./config-checks.js";
import { recordConfigs } from "./configs.js";
import { locateRepository } from "./installation.js";

export async function handlePush(services: Services, push: Payloads["push"]): Promise<void> {
  const { sql } = services.database;
  const repository = await locateRepository(services, push);
  if (!repository) return;
  await saveBranchCommits(sql, repository.id, push.commits);
  const changes = { config: push.touchesConfig, codeowners: push.touchesCodeowners ?? false };
  await queueCheck({ services, repository }, push.sha, changes);
  if (!push.touchesConfig || !push.toDefaultBranch) return;
  const { client } = await services.github.asInstallation(repository.installationId);
  const everyRepository = holdsDefaults(repository) ? await listRepositories(sql, repository.installationId) : [];
  const inheriting = everyRepository.filter(({ id, archived }) => id !== repository.id && !archived);
  // The branch may have moved on to a broken config since. The pushed one is stored first, to be the last valid config.
  for (const revision of [push.sha, "HEAD"]) {
    await recordConfigs(services, client, [repository], { own: revision, defaults: "HEAD" });
    await recordConfigs(services, client, inheriting, { own: "HEAD", defaults: revision });
  }
}
