import type { Client } from "../../github/client/client.js";
import { orElse } from "../../github/client/optional.js";
import { readPathHistory } from "../../github/path-history.js";
import { BULK_FILE_COUNT } from "../../history/clean.js";
import { directoryOf } from "../../history/paths.js";
import { isPerson } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { BranchCommit } from "../../history/types.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Sql } from "../../store/database/database.js";
import { listCommitsTo, saveBranchCommits } from "../../store/history/branch-commits.js";
import { saveAccounts } from "../../store/people.js";
import type { Repository } from "../../store/repositories.js";

const ENOUGH_REVIEWED_PULLS = 50;
const MAX_FILES_ASKED = 10;
const MAX_DIRECTORIES_ASKED = 3;

export function hasLittleHistory(index: HistoryIndex): boolean {
  let reviewed = 0;
  return !index.pulls.some((pull) => pull.reviews.length > 0 && ++reviewed >= ENOUGH_REVIEWED_PULLS);
}

/** Who committed to these files, or, since some may be new, to their directories. */
export async function fetchPathCommits(
  source: { sql: Sql; client: Client; repository: Repository },
  files: readonly string[],
  before: Time,
): Promise<BranchCommit[]> {
  const { sql, client, repository } = source;
  const directories = [...new Set(files.map(directoryOf))].filter(Boolean).slice(0, MAX_DIRECTORIES_ASKED);
  const asked = [...files.slice(0, MAX_FILES_ASKED), ...directories];
  // In a large repository GitHub can time out on walking history, and then the commits already stored must do.
  const history = await orElse(readPathHistory(client, repository, asked), { commits: [], accounts: [] });
  await saveAccounts(sql, history.accounts);
  const commits = history.commits.filter(({ by, fileCount }) => isPerson(by) && fileCount < BULK_FILE_COUNT);
  await saveBranchCommits(sql, repository.id, commits);
  return listCommitsTo(sql, repository.id, [...files, ...directories], before);
}
