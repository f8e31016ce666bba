import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { isLoadedByGitHub } from "../../engine/codeowners-cache.js";
import { readBlob } from "../../github/codeowners-file.js";
import { findDefaultCodeowners } from "../../github/default-codeowners.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { MEMORY } from "../../ranking/history-index.js";
import { findLastValidConfig } from "../../store/configs.js";
import { countPulls } from "../../store/history/pull-basics.js";
import { saveTuning } from "../../store/models.js";
import { findRepository, type Repository } from "../../store/repositories.js";
import { isLearned } from "../../training/schedule.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import type { TuningOrder } from "./tuning-thread.js";

// A thread needs compiled code, and this path leads there from src and from dist alike.
const THREAD = new URL("../../../dist/bot/jobs/tuning-thread.js", import.meta.url);
// With fewer pull requests, there is too little to judge a tuned model on.
const FEWEST_PULLS = 100;

/** Tunes the repository's ranker in a thread of its own, so that deliveries are answered meanwhile. */
export async function tuneRanker(services: Services, where: Payloads["tune"], stopping: AbortSignal): Promise<void> {
  const { repositoryId } = where;
  const { database, directories, queue, clock, log } = services;
  const repository = await findRepository(database.sql, repositoryId);
  if (!repository) return;
  const config = (await findLastValidConfig(database.sql, repositoryId)) ?? DEFAULT_CONFIG;
  const { ranker } = config;
  const at = clock();
  const openedSince = at - MEMORY;
  if (config.mode === "off" || !isLearned(ranker)) return;
  if ((await countPulls(database.sql, repositoryId, openedSince)) < FEWEST_PULLS) return;

  const directory = await directories.of(repository);
  const codeowners = await readDefaultCodeowners(services, repository);
  const { connection } = database;
  const order: TuningOrder = { connection, repositoryId, openedSince, at, ranker, config, directory, codeowners };
  const thread = new Worker(THREAD, { workerData: order, execArgv: [] });
  try {
    const [model] = await once(thread, "message", { signal: stopping });
    await saveTuning(database.sql, repositoryId, { ranker, model, at });
    log.info({ ranker, kept: model !== undefined }, "Tuned");
  } catch (error) {
    if (!stopping.aborted) throw error;
    // Tuning can take longer than a shutdown is given, so the next process starts it afresh.
    await thread.terminate();
    await queue.add(job("tune", where));
  }
}

async function readDefaultCodeowners({ github }: Services, repository: Repository): Promise<string | undefined> {
  const { client } = await github.asInstallation(repository.installationId);
  const file = await findDefaultCodeowners(client, repository);
  return isLoadedByGitHub(file) ? readBlob(client, repository, file.oid) : undefined;
}
