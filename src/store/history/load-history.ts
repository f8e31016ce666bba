import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import { OF_PULL } from "../of-pull.js";

export interface HistoryVersion {
  version: number;
  identityVersion: number;
}

export interface StoredHistory extends HistoryVersion {
  pulls: PullRequest[];
}

interface Row extends HistoryVersion {
  pull: Omit<PullRequest, EventKind> | null;
  edges: Partial<Pick<PullRequest, EventKind>> | null;
}

type EventKind = "commits" | "reviews" | "comments" | "reviewComments";

const milliseconds = (column: string): string => `(date_part('epoch', ${column}) * 1000)::bigint`;
const loginOf = (column: string): string => `(select login from people where id = ${column})`;

const PULL_JSON = `json_strip_nulls(json_build_object(
  'number', pull.number, 'author', coalesce(${loginOf("author_id")}, 'ghost'),
  'createdAt', ${milliseconds("created_at")}, 'closedAt', ${milliseconds("closed_at")},
  'merged', case when closed_at is not null then merged end, 'mergedBy', ${loginOf("merged_by_id")},
  'title', title, 'lines', lines, 'labels', labels, 'baseBranch', base_branch,
  'files', coalesce(files.opening, '{}'), 'laterFiles', coalesce(files.later, '{}'), 'renames', files.renames,
  'requests', (
    select coalesce(json_agg(json_build_object(
      'by', case when automatic then 'automation[bot]' else coalesce(${loginOf("by_id")}, 'ghost') end,
      'reviewer', ${loginOf("reviewer_id")}, 'at', ${milliseconds("at")}, 'removedAt', ${milliseconds("removed_at")}
    ) order by at, reviewer_id, removed_at, by_id), '[]') from review_requests where ${OF_PULL}
  )
))`;

/**
 * The pull requests opened since `openedSince` that changed after `afterVersion`, with the versions that they are true
 * for. It is one statement, so all of it comes from one moment.
 */
export async function loadHistory(
  sql: Sql,
  repositoryId: number,
  range: { openedSince: Time; afterVersion?: number },
): Promise<StoredHistory> {
  const rows = await sql<Row>(
    `select repositories.version, identity_version.version as "identityVersion", changed.*
     from repositories cross join identity_version left join (
       select ${PULL_JSON} as pull,
         (select json_object_agg(kind, members) from role_edges where ${OF_PULL}) as edges
       from pull_requests pull, lateral (
         select array_agg(path order by path collate "C") filter (where at_opening) as opening,
           array_agg(path order by path collate "C") filter (where is_current and not at_opening) as later,
           json_agg(json_build_object('from', previous_path, 'to', path) order by path collate "C")
             filter (where is_current and previous_path is not null) as renames
         from pull_files where ${OF_PULL}
       ) files
       where pull.repository_id = $1 and created_at >= $2 and pull.version > $3
     ) changed on true
     where repositories.id = $1`,
    [repositoryId, new Date(range.openedSince), range.afterVersion ?? 0],
  );
  const history: StoredHistory = {
    version: rows[0]?.version ?? 0,
    identityVersion: rows[0]?.identityVersion ?? 0,
    pulls: [],
  };
  for (const { pull, edges } of rows) {
    if (!pull) continue;
    // In place: copying each would keep deliveries waiting while a large repository loads.
    const { commits = [], reviews = [], comments = [], reviewComments = [] } = edges ?? {};
    history.pulls.push(Object.assign(pull, { commits, reviews, comments, reviewComments }));
  }
  return history;
}
