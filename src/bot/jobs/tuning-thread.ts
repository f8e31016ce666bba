import { constants, getPriority, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import type { Time } from "../../history/time.js";
import { loadPapersFor } from "../../load-papers.js";
import { parseCodeowners } from "../../policy/codeowners.js";
import type { Config } from "../../policy/config/schema.js";
import { repositoryContextOf } from "../../policy/repository-context.js";
import type { Directory } from "../../policy/types.js";
import { type ConnectionSettings, connect } from "../../store/database/database.js";
import { loadHistory } from "../../store/history/load-history.js";
import { type LearnedRankerName, tuneModel } from "../../training/schedule.js";

export interface TuningOrder {
  connection: ConnectionSettings;
  repositoryId: number;
  openedSince: Time;
  at: Time;
  ranker: LearnedRankerName;
  config: Config;
  directory: Directory;
  /** As text, since the parsed file cannot be sent to a thread. */
  codeowners: string | undefined;
}

// Tuning gets a low priority, so that deliveries come first. Only Linux sets that per thread, not for the whole
// process.
if (process.platform === "linux") setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const { connection, repositoryId, openedSince, at, ranker, config, directory, codeowners } = workerData as TuningOrder;
// A lost connection also fails the query, which ends the thread with that error.
const database = connect(connection, () => {});
const pulls = await loadHistory(database.sql, repositoryId, openedSince).finally(() => database.close());
const context = repositoryContextOf(config, directory, codeowners ? parseCodeowners(codeowners) : undefined);
parentPort!.postMessage(tuneModel(ranker, pulls, at, context, { config, papers: await loadPapersFor(ranker) }));
