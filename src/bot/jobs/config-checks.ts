import { type FileNote, parseConfigFiles } from "../../engine/config-in-force.js";
import { notesOnNames } from "../../engine/config-report.js";
import { configCheck, noConfigCheck } from "../../engine/messages/config-check.js";
import { type CheckResult, ensureCheckRun } from "../../github/check-runs.js";
import { changesCodeowners, findCodeownersAt } from "../../github/codeowners-file.js";
import { changesConfig, readConfigFiles } from "../../github/config-files.js";
import { notesOnCodeowners } from "../../policy/codeowners.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { findLastValidConfig } from "../../store/configs.js";
import type { Repository } from "../../store/repositories.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { locateRepository } from "./installation.js";
import type { AppPullContext } from "./pull-context.js";

type ChangedSettings = NonNullable<Payloads["check"]["changes"]>;

const CONFIG_ONLY: ChangedSettings = { config: true, codeowners: false };

/** Posts a check run on a commit's config files, and on its CODEOWNERS file if that changed. */
export async function checkCommit(services: Services, payload: Payloads["check"]): Promise<void> {
  const { sha, changes = CONFIG_ONLY, ...where } = payload;
  const repository = await locateRepository(services, where);
  if (!repository) return;
  const { client } = await services.github.asInstallation(repository.installationId);
  const report = (result: CheckResult): Promise<void> =>
    ensureCheckRun(client, { repository, sha, appId: services.github.id }, result);
  const ownersNotes = async (): Promise<FileNote[]> => {
    const file = changes.codeowners ? await findCodeownersAt(client, repository, sha) : undefined;
    const codeowners = await services.codeowners.of(client, repository, file);
    return file && codeowners ? notesOnCodeowners(codeowners).map((note) => ({ ...note, path: file.path })) : [];
  };
  if (!changes.config) {
    // Nobody asked for a CODEOWNERS check. So it is posted only if it has notes, and never in `off` or `shadow` mode.
    const { mode } = (await findLastValidConfig(services.database.sql, repository.id)) ?? DEFAULT_CONFIG;
    const notes = mode === "off" || mode === "shadow" ? [] : await ownersNotes();
    return notes.length > 0 ? report(configCheck([], notes)) : undefined;
  }

  const files = await readConfigFiles(client, repository, sha);
  if (!files) return;
  // The commit is judged by its own files, not by what is wrong in another repository.
  const autoAssign = files.autoAssign?.inherited ? undefined : files.autoAssign;
  const { problems, notes } = parseConfigFiles({ repository: files.repository, autoAssign });
  if (problems.length > 0) return report(configCheck(problems));
  const names = notesOnNames(files, repository, await services.directories.of(repository));
  await report(configCheck([], [...notes, ...names, ...(await ownersNotes())]));
}

/** Queues a check run for a commit that changes the config or CODEOWNERS. For any other commit it does nothing. */
export async function queueCheck(
  source: { services: Services; repository: Repository },
  sha: string,
  changes: ChangedSettings = CONFIG_ONLY,
): Promise<void> {
  const { installationId, id: repositoryId } = source.repository;
  if (changes.config || changes.codeowners)
    await source.services.queue.add(job("check", { installationId, repositoryId, sha, changes }));
}

export function changesIn(paths: readonly string[]): ChangedSettings {
  return { config: changesConfig(paths), codeowners: changesCodeowners(paths) };
}

/**
 * Posts a check run to say that a broken config is why nobody was requested. It fails only a change to the config
 * itself.
 */
export function reportNoConfigInForce(services: Services, context: AppPullContext): Promise<void> {
  const { client, repository, pull, problems } = context;
  // A commit gets one check run, and the verdict on its own files matters more.
  if (changesConfig(pull.files)) return queueCheck({ services, repository }, pull.headSha);
  return ensureCheckRun(client, { repository, sha: pull.headSha, appId: services.github.id }, noConfigCheck(problems));
}
