// Where there are few reviews to learn from, the default branch's commits say who knows a file.

import type { Client, RepositoryName } from "../github/client/client.js";
import { orElse } from "../github/client/optional.js";
import { type PathHistory, readPathHistory } from "../github/path-history.js";
import { BULK_FILE_COUNT } from "../history/clean.js";
import { directoryOf, presentAndFormerPaths } from "../history/paths.js";
import { isPerson } from "../history/people.js";
import type { PullRequest } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { filesThatCount } from "../policy/ignored-files.js";
import type { HistoryIndex } from "../ranking/history-index.js";

export interface WantedPaths {
  files: string[];
  /** The files' directories. They are read too, since a new file has no commits of its own. */
  directories: string[];
}

const ENOUGH_REVIEWED_PULLS = 50;
const MAX_FILES_ASKED = 10;
const MAX_DIRECTORIES_ASKED = 3;

/**
 * Returns the paths whose commits to read, or undefined if the history has 50 reviewed pull requests and so is enough.
 */
export function pathsToAskAbout(index: HistoryIndex, config: Config, pull: PullRequest): WantedPaths | undefined {
  let reviewed = 0;
  if (index.pulls.some(({ reviews }) => reviews.length > 0 && ++reviewed >= ENOUGH_REVIEWED_PULLS)) return undefined;
  const files = presentAndFormerPaths({ ...pull, files: filesThatCount(config, pull.files) });
  return { files, directories: [...new Set(files.map(directoryOf))].filter(Boolean).slice(0, MAX_DIRECTORIES_ASKED) };
}

/**
 * Returns the commits to these paths, without bots' commits and very wide ones. In a large repository GitHub can time
 * out, and the result is then empty.
 */
export async function readPathCommits(
  client: Client,
  repository: RepositoryName,
  { files, directories }: WantedPaths,
): Promise<PathHistory> {
  const asked = [...files.slice(0, MAX_FILES_ASKED), ...directories];
  const { commits, accounts } = await orElse(readPathHistory(client, repository, asked), { commits: [], accounts: [] });
  return { accounts, commits: commits.filter(({ by, fileCount }) => isPerson(by) && fileCount < BULK_FILE_COUNT) };
}
