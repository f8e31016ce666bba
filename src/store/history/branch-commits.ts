import type { SourcedBranchCommit } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { BranchCommit } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import { toJson } from "../database/to-json.js";
import { isStorablePath } from "./rows.js";

const MAX_COMMITS_READ = 2_000;

/**
 * Stores default-branch commits. A push gives only logins, so commits by people who are not stored yet are left out.
 */
export async function saveBranchCommits(
  sql: Sql,
  repositoryId: number,
  commits: readonly SourcedBranchCommit[],
): Promise<void> {
  if (commits.length === 0) return;
  await sql(
    `insert into commit_paths
     select $1, unnest(paths), sha, people.id, to_timestamp(at / 1000)
     from json_to_recordset($2) as pushed (sha text, by text, at double precision, paths text[])
       join people on lower(login) = lower(pushed.by)
     order by 2, 3, 4
     on conflict do nothing`,
    [repositoryId, toJson(commits.map((commit) => ({ ...commit, paths: commit.paths.filter(isStorablePath) })))],
  );
}

/** Returns the default-branch commits to these paths before `before`, newest first and at most 2,000. */
export function listCommitsTo(
  sql: Sql,
  repositoryId: number,
  paths: readonly string[],
  before: Time,
): Promise<BranchCommit[]> {
  return sql<BranchCommit>(
    `select login as by, max(at) as at, array_agg(path order by path) as paths
     from commit_paths join people on people.id = person_id
     where repository_id = $1 and path = any($2) and at < $3
     group by sha, login order by 2 desc, sha, login limit $4`,
    [repositoryId, paths, new Date(before), MAX_COMMITS_READ],
  );
}
