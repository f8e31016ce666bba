import { parseConfigFiles } from "../../engine/config-in-force.js";
import { configCheck, noConfigCheck } from "../../engine/messages/config-check.js";
import { ensureCheckRun } from "../../github/check-runs.js";
import { changesConfig, readConfigFiles } from "../../github/config-files.js";
import type { Repository } from "../../store/repositories.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { locateRepository } from "./installation.js";
import type { AppPullContext } from "./pull-context.js";

/** Reports on the config files as they are at a commit. */
export async function checkCommit(services: Services, { sha, ...where }: Payloads["check"]): Promise<void> {
  const repository = await locateRepository(services, where);
  if (!repository) return;
  const { client } = await services.github.asInstallation(repository.installationId);
  const files = await readConfigFiles(client, repository, sha);
  if (!files) return;
  // The commit is judged by its own files, not by what is wrong in another repository.
  const autoAssign = files.autoAssign?.inherited ? undefined : files.autoAssign;
  const { problems } = parseConfigFiles({ repository: files.repository, autoAssign });
  await ensureCheckRun(client, { repository, sha, appId: services.github.id }, configCheck(problems));
}

export function queueCheck(source: { services: Services; repository: Repository }, sha: string): Promise<void> {
  const { installationId, id: repositoryId } = source.repository;
  return source.services.queue.add(job("check", { installationId, repositoryId, sha }));
}

/** Tells a pull request why nobody was requested, without failing it for a fault that is not its own. */
export function reportNoConfigInForce(services: Services, context: AppPullContext): Promise<void> {
  const { client, repository, pull, problems } = context;
  // A commit gets one check run, and the verdict on its own files matters more.
  if (changesConfig(pull.files)) return queueCheck({ services, repository }, pull.headSha);
  return ensureCheckRun(client, { repository, sha: pull.headSha, appId: services.github.id }, noConfigCheck(problems));
}
