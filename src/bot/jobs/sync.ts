import { orElse } from "../../github/client/optional.js";
import { readConfigFiles } from "../../github/config-files.js";
import { FULL_PAGE, HISTORY_SPAN, PASS_OVERLAP, readHistoryPage, SMALL_PAGE } from "../../github/pulls/read-history.js";
import { cleanPull } from "../../history/clean.js";
import { isBot, withNamedPeople } from "../../history/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { namedPeople } from "../../policy/config/team-names.js";
import { findLastValidConfig } from "../../store/configs.js";
import { isRefusedValue } from "../../store/history/rows.js";
import { knownFilesIn, saveSnapshots } from "../../store/history/save-snapshots.js";
import { findAccount } from "../../store/people.js";
import {
  findRepository,
  finishSync,
  type Repository,
  saveNamedPeople,
  saveSyncProgress,
} from "../../store/repositories.js";
import { listRepositoriesToSweep } from "../../store/sweeps.js";
import { TUNE_EVERY } from "../../training/schedule.js";
import { configInForce } from "../caches/config-in-force.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { refreshStates } from "./sweep.js";

/**
 * Reads one page of pull requests, most recently updated first, and queues a job for the next page. The first pass over
 * a repository is the backfill. Each later pass reads back to where the last began, which makes up for missed
 * deliveries.
 */
export async function syncPage(services: Services, payload: Payloads["sync"]): Promise<void> {
  const { database, queue } = services;
  const repository = await findRepository(database.sql, payload.repositoryId);
  if (!repository) return;
  if (payload.idleAt !== undefined && repository.syncCursor === null)
    return finishPass(services, repository, payload.idleAt);
  const { installationId, id: repositoryId, syncedAt } = repository;
  const where = { installationId, repositoryId };
  const { client, limits } = await services.github.asInstallation(installationId);
  limits.requireSpareQuota();

  // Review states need the stored config, which a new installation does not have yet.
  if ((syncedAt ?? 0) < repository.installedAt && repository.syncCursor === null) {
    const files = await readConfigFiles(client, repository);
    if (files) await configInForce(database.sql, repositoryId, files);
  }
  const startedAt = repository.syncStartedAt ?? services.clock();
  const request = {
    since: Math.max(startedAt - HISTORY_SPAN, (syncedAt ?? 0) - PASS_OVERLAP),
    idleOpen: !repository.idleOpenRead,
    cursor: repository.syncCursor,
    size: payload.pageSize ?? (syncedAt === null ? FULL_PAGE : SMALL_PAGE),
  };
  const page = await readHistoryPage(client, repository, request, {
    knownFiles: knownFilesIn(database.sql, repositoryId),
  });
  if (!page) throw Object.assign(new Error("GitHub no longer finds the repository under this name"), { status: 404 });
  const read = page.snapshots.map((pull) => cleanPull(withNamedPeople(pull, repository.namedPeople)));
  const pulls = await saveWhatFits(services, repositoryId, read);
  // One pull request that cannot be read or stored must not stop the pass, so it is retried in a job of its own.
  const passed = [page.skipped ?? [], read.filter((pull) => !pulls.includes(pull)).map(({ number }) => number)].flat();
  await queue.add(...passed.map((number) => job("pull", { ...where, number })));
  const open = pulls.filter(({ closedAt }) => closedAt === undefined).map(({ number }) => number);
  await refreshStates(services, repository, open);

  if (page.next) {
    const reached = pulls.at(-1)?.updatedAt ?? repository.syncReached ?? startedAt;
    await saveSyncProgress(database.sql, repositoryId, { startedAt, cursor: page.next.cursor, reached });
    return queue.add(job("sync", { ...where, pageSize: page.next.size }));
  }
  await finishPass(services, repository, startedAt);
}

async function finishPass(
  { database, queue, directories, graphs }: Services,
  repository: Repository,
  startedAt: Time,
): Promise<void> {
  const where = { installationId: repository.installationId, repositoryId: repository.id };
  await finishSync(database.sql, repository.id, startedAt);
  // After an outage, first requests have been waiting for the end of this pass.
  if ((await listRepositoriesToSweep(database.sql, where.installationId, true)).includes(repository.id))
    await queue.add(job("follow-up", { installationId: where.installationId, scope: "with-actions" }));
  // If the config now names someone whom we took for a bot, their past was never stored, so the history is read again.
  const named = namedPeople((await findLastValidConfig(database.sql, repository.id)) ?? DEFAULT_CONFIG);
  const added = named.filter((login) => !repository.namedPeople.includes(login));
  const accounts = await Promise.all(added.map((login) => findAccount(database.sql, login)));
  const readAgain = accounts.some((account) => account && isBot(account.login));
  if (named.join() !== repository.namedPeople.join())
    await saveNamedPeople(database.sql, repository.id, named, readAgain);
  if (readAgain) return queue.add(job("sync", where));
  if ((repository.tunedAt ?? 0) < startedAt - TUNE_EVERY) await queue.add(job("tune", where));
  await orElse(directories.warm(repository), undefined);
  await graphs.loadAhead(repository.id);
}

/**
 * Saves the pull requests, one by one if the database refuses a value in any of them. Returns those that were saved.
 */
async function saveWhatFits(services: Services, repositoryId: number, pulls: PullSnapshot[]): Promise<PullSnapshot[]> {
  try {
    await saveSnapshots(services.database, repositoryId, pulls);
    return pulls;
  } catch (error) {
    if (!isRefusedValue(error)) throw error;
    const saved: PullSnapshot[] = [];
    if (pulls.length > 1) for (const pull of pulls) saved.push(...(await saveWhatFits(services, repositoryId, [pull])));
    return saved;
  }
}
