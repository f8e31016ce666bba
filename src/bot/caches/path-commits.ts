import { readPathCommits, type WantedPaths } from "../../engine/path-commits.js";
import type { Client } from "../../github/client/client.js";
import type { Time } from "../../history/time.js";
import type { BranchCommit } from "../../history/types.js";
import type { Sql } from "../../store/database/database.js";
import { listCommitsTo, saveBranchCommits } from "../../store/history/branch-commits.js";
import { saveAccounts } from "../../store/people.js";
import type { Repository } from "../../store/repositories.js";

/**
 * Returns the commits to these paths, newest first: GitHub's latest, with those stored from pushes and earlier answers.
 */
export async function fetchPathCommits(
  source: { sql: Sql; client: Client; repository: Repository },
  paths: WantedPaths,
  before: Time,
): Promise<BranchCommit[]> {
  const { sql, client, repository } = source;
  const { accounts, commits } = await readPathCommits(client, repository, paths);
  await saveAccounts(sql, accounts);
  await saveBranchCommits(sql, repository.id, commits);
  return listCommitsTo(sql, repository.id, [...paths.files, ...paths.directories], before);
}
