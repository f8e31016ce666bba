/**
 * This folder stores pull requests (start at save-snapshots.ts), and this file reads them back as history. The first
 * decision after a start waits for that, so the database only hands over plain columns, a page at a time, and the pull
 * requests are put together here.
 */

import { byTimeThenPerson } from "../../history/clean.js";
import { GHOST } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Activity, Login, PullRequest, Review } from "../../history/types.js";
import type { Sql } from "../database/database.js";
import { mapLogins } from "../people.js";
import { milliseconds } from "../sql-fragments.js";

export interface HistoryVersion {
  version: number;
  /** Raised by every rename and erasure, in any repository. */
  identityVersion: number;
}

/** The login that each person has in the pull requests read so far, by id. */
export type Logins = Map<number, Login>;

/** A page is small enough that putting it together keeps no delivery waiting. */
const PAGE = 500;
/** The database works on the next pages while this process works on one. */
const PAGES_AHEAD = 2;
const AUTOMATION: Login = "automation[bot]";

/** Returns the pull requests opened since `openedSince`, oldest first. */
export async function loadHistory(sql: Sql, repositoryId: number, openedSince: Time): Promise<PullRequest[]> {
  const { numbers } = await listChanged(sql, repositoryId, openedSince);
  const pulls: PullRequest[] = [];
  for await (const page of readPulls(sql, repositoryId, numbers, new Map())) pulls.push(...page);
  return pulls;
}

/**
 * Returns the numbers of the pull requests opened since `openedSince` that changed after `afterVersion`, oldest first.
 * Anything that changes while they are being read gets a later version than the one returned, so it is listed next
 * time.
 */
export async function listChanged(
  sql: Sql,
  repositoryId: number,
  openedSince: Time,
  afterVersion: number = 0,
): Promise<HistoryVersion & { numbers: number[] }> {
  const [row] = await sql<HistoryVersion & { numbers: number[] }>(
    `select coalesce((select version from repositories where id = $1), 0) as version, version as "identityVersion",
       to_json(array(
         select number from pull_requests pull where repository_id = $1 and created_at >= $2 and pull.version > $3
         order by created_at, number
       )) as numbers
     from identity_version`,
    [repositoryId, new Date(openedSince), afterVersion],
  );
  return row!;
}

/** Returns the opening times of the newest `most` pull requests since `since`, oldest first. */
export async function listOpenings(sql: Sql, repositoryId: number, since: Time, most: number): Promise<Time[]> {
  const [row] = await sql<{ openings: Time[] }>(
    `select to_json(array(
       select ${milliseconds("created_at")} from pull_requests where repository_id = $1 and created_at >= $2
       order by created_at desc limit $3
     )) as openings`,
    [repositoryId, new Date(since), most],
  );
  return row!.openings.reverse();
}

/** Yields pages of pull requests, in the order of `numbers`. It adds the people in them to `logins`. */
export async function* readPulls(
  sql: Sql,
  repositoryId: number,
  numbers: readonly number[],
  logins: Logins,
): AsyncGenerator<PullRequest[]> {
  const pending: Promise<StoredPage[]>[] = [];
  for (let start = 0, asked = 0; start < numbers.length; start += PAGE) {
    for (; asked < numbers.length && pending.length <= PAGES_AHEAD; asked += PAGE) {
      const reading = sql<StoredPage>(PAGE_QUERY, [repositoryId, numbers.slice(asked, asked + PAGE)]);
      // If this page fails, the error is thrown later, when the page is awaited.
      reading.catch(() => {});
      pending.push(reading);
    }
    const page = (await pending.shift()!)[0]!;
    await addLogins(sql, page, logins);
    const pulls = assemble(page, logins);
    yield numbers.slice(start, start + PAGE).flatMap((number) => pulls.get(number) ?? []);
  }
}

/** Whether all these people still have these logins. False if any has been renamed or erased. */
export async function areCurrent(sql: Sql, logins: Logins): Promise<boolean> {
  const present = await mapLogins(sql, [...logins.keys()]);
  return [...logins].every(([id, login]) => present.get(id) === login);
}

/** A table's rows, as a list for each column. Null when it has none. */
type Columns<Row> = { [Name in keyof Row]: Row[Name][] } | null;

interface StoredPage {
  pulls: Columns<{
    number: number;
    author: number | null;
    createdAt: Time;
    closedAt: Time | null;
    merged: boolean;
    mergedBy: number | null;
    title: string;
    lines: number;
    labels: string[] | null;
    baseBranch: string;
    draft: boolean;
  }>;
  files: Columns<{ number: number; path: string; from: string | null; atOpening: boolean; isCurrent: boolean }>;
  events: Columns<{
    number: number;
    kind: "commits" | "reviews" | "comments" | "reviewComments";
    by: number;
    at: Time;
    lines: number;
    state: Review["state"] | null;
  }>;
  requests: Columns<{
    number: number;
    by: number | null;
    automatic: boolean;
    reviewer: number;
    at: Time;
    removedAt: Time | null;
  }>;
}

function columnsOf(table: string, order: string, columns: Record<string, string>, condition: string = "true"): string {
  const lists = Object.entries(columns).map(([name, value]) => `'${name}', array_agg(${value})`);
  return `(
    select json_build_object('number', array_agg(number), ${lists.join(", ")})
    from (select * from ${table} where repository_id = $1 and number = any($2) and ${condition} order by ${order}) sorted
    having count(*) > 0
  )`;
}

/** This is one statement, so that each pull request is read as of one moment. */
const PAGE_QUERY = `select
  ${columnsOf("pull_requests", "number", {
    author: "author_id",
    createdAt: milliseconds("created_at"),
    closedAt: milliseconds("closed_at"),
    merged: "merged",
    mergedBy: "merged_by_id",
    title: "title",
    lines: "lines",
    labels: "to_json(nullif(labels, '{}'))",
    baseBranch: "base_branch",
    draft: "draft",
  })} as pulls,
  ${columnsOf("pull_files", "number", {
    path: "path",
    from: "previous_path",
    atOpening: "at_opening",
    isCurrent: "is_current",
  })} as files,
  ${columnsOf(
    "events",
    'number, length(source_id), source_id collate "C"',
    {
      kind: "kind",
      by: "person_id",
      at: milliseconds("at"),
      lines: "coalesce(lines, 0)",
      state: "state",
    },
    "not deleted",
  )} as events,
  ${columnsOf("review_requests", "number, at, reviewer_id, removed_at, by_id", {
    by: "by_id",
    automatic: "automatic",
    reviewer: "reviewer_id",
    at: milliseconds("at"),
    removedAt: milliseconds("removed_at"),
  })} as requests`;

async function addLogins(sql: Sql, { pulls, events, requests }: StoredPage, logins: Logins): Promise<void> {
  const unknown = new Set<number>();
  for (const ids of [pulls?.author, pulls?.mergedBy, events?.by, requests?.by, requests?.reviewer]) {
    for (const id of ids ?? []) if (id !== null && !logins.has(id)) unknown.add(id);
  }
  if (unknown.size === 0) return;
  const found = await mapLogins(sql, [...unknown]);
  // Someone who was erased a moment ago has no login, which `areCurrent` then notices.
  for (const id of unknown) logins.set(id, found.get(id) ?? GHOST);
}

function assemble({ pulls, files, events, requests }: StoredPage, logins: Logins): Map<number, PullRequest> {
  const loginOf = (id: number | null): Login => (id === null ? GHOST : logins.get(id)!);
  const assembled = new Map<number, PullRequest>();
  pulls?.number.forEach((number, row) => {
    const closedAt = pulls.closedAt[row] ?? undefined;
    assembled.set(number, {
      number,
      author: loginOf(pulls.author[row]!),
      createdAt: pulls.createdAt[row]!,
      closedAt,
      merged: closedAt === undefined ? undefined : pulls.merged[row],
      mergedBy: logins.get(pulls.mergedBy[row]!),
      title: pulls.title[row],
      lines: pulls.lines[row],
      labels: pulls.labels[row] ?? [],
      baseBranch: pulls.baseBranch[row],
      draft: pulls.draft[row],
      files: [],
      laterFiles: [],
      renames: undefined,
      requests: [],
      commits: [],
      reviews: [],
      comments: [],
      reviewComments: [],
    });
  });
  files?.number.forEach((number, row) => {
    const pull = assembled.get(number)!;
    const [path, from, isCurrent] = [files.path[row]!, files.from[row], files.isCurrent[row]];
    if (files.atOpening[row]) pull.files.push(path);
    else if (isCurrent) pull.laterFiles.push(path);
    if (!isCurrent || !from) return;
    pull.renames ??= [];
    pull.renames.push({ from, to: path });
  });
  events?.number.forEach((number, row) => {
    const pull = assembled.get(number)!;
    const [kind, by, at, state] = [events.kind[row]!, loginOf(events.by[row]!), events.at[row]!, events.state[row]];
    if (kind === "commits") pull.commits.push({ by, at, lines: events.lines[row]! });
    else if (kind === "reviews" && state) pull.reviews.push({ by, at, state });
    else pull[kind].push({ by, at });
  });
  requests?.number.forEach((number, row) => {
    const by = requests.by[row] ?? null;
    assembled.get(number)!.requests!.push({
      by: requests.automatic[row] && by === null ? AUTOMATION : loginOf(by),
      reviewer: loginOf(requests.reviewer[row]!),
      at: requests.at[row]!,
      removedAt: requests.removedAt[row] ?? undefined,
    });
  });
  for (const pull of assembled.values()) putInOrder(pull);
  return assembled;
}

/** Sorts the lists. Copying them also frees the spare room that they gained by growing item by item. */
function putInOrder(pull: PullRequest): void {
  const inOrder = <Event extends Activity>(events: Event[]): Event[] => events.toSorted(byTimeThenPerson);
  pull.files = pull.files.toSorted();
  pull.laterFiles.sort();
  pull.renames?.sort((first, second) => (first.to < second.to ? -1 : 1));
  pull.commits = inOrder(pull.commits);
  pull.reviews = inOrder(pull.reviews);
  pull.comments = inOrder(pull.comments);
  pull.reviewComments = inOrder(pull.reviewComments);
}
