import type { Account, PullSnapshot, SourcedEvents } from "../../history/snapshot.js";
import type { Database, Sql } from "../database/database.js";
import { type IdOf, raiseVersion } from "./rows.js";

interface EventRow {
  number: number;
  kind: keyof SourcedEvents;
  source_id: string;
  person_id: number | undefined;
  at: Date;
  lines?: number;
  state?: string;
}

const KINDS = ["commits", "reviews", "comments", "reviewComments"] as const;

const INSERT_LISTED = `
  insert into events as stored
  select distinct on (number, kind, source_id, person_id) $1::bigint, number, kind, source_id, person_id, at, lines, state
  from listed where person_id in (select id from people) and not exists (
    select from deleted_comments gone
    where gone.repository_id = $1 and (gone.kind, gone.source_id) = (listed.kind, listed.source_id)
  )
  on conflict (repository_id, number, kind, source_id, person_id)`;

export function eventRows(number: number, events: SourcedEvents, idOf: IdOf): EventRow[] {
  return KINDS.flatMap((kind) =>
    events[kind].map((event) => ({
      number,
      kind,
      source_id: event.id,
      person_id: idOf(event.by),
      at: new Date(event.at),
      lines: "lines" in event ? event.lines : undefined,
      state: "state" in event ? event.state : undefined,
    })),
  );
}

/**
 * Makes the stored events match the snapshots. A stored review or comment that a snapshot lacks is kept if it may be
 * newer than the snapshot, unless it came after the merge. Events are only marked as deleted, since a force-push can
 * bring a commit back.
 */
export async function replaceEvents(
  sql: Sql,
  repositoryId: number,
  pulls: readonly PullSnapshot[],
  rows: readonly EventRow[],
): Promise<void> {
  await sql(
    `with listed as (select * from json_populate_recordset(null::events, $2)),
       dropped as (
         update events set deleted = true from pull_requests pull
         where pull.repository_id = $1 and pull.number = any($3)
           and events.repository_id = $1 and events.number = any($3) and events.number = pull.number and not deleted
           and (kind = 'commits' or at < pull.updated_at or (pull.merged and at > pull.closed_at))
           and (events.number, kind, source_id, person_id) not in (
             select number, kind, source_id, person_id from listed where person_id is not null
           )
       )
     ${INSERT_LISTED} do update set (at, lines, state, deleted) = (excluded.at, excluded.lines, excluded.state, false)
     where (stored.at, stored.lines, stored.state, stored.deleted)
       is distinct from (excluded.at, excluded.lines, excluded.state, false)`,
    [repositoryId, JSON.stringify(rows), pulls.map((pull) => pull.number)],
  );
}

export interface ReportedActivity {
  number: number;
  person: Account;
  events: SourcedEvents;
}

/** Applies one cleaned review or comment from a delivery. */
export async function applyActivity(
  database: Database,
  repositoryId: number,
  { number, person, events }: ReportedActivity,
): Promise<void> {
  const rows = eventRows(number, events, () => person.id);
  if (rows.length === 0) return;
  await database.transaction(async (sql) => {
    const version = await raiseVersion(sql, repositoryId);
    await sql(
      `with listed as (select * from json_populate_recordset(null::events, $2)),
         written as (${INSERT_LISTED} do nothing returning number)
       update pull_requests set version = $3 where repository_id = $1 and number in (table written)`,
      [repositoryId, JSON.stringify(rows), version],
    );
  });
}

/** Deletes a comment for good: neither a late delivery nor an older snapshot brings it back. */
export async function deleteComment(
  database: Database,
  repositoryId: number,
  comment: { number: number; kind: keyof SourcedEvents; id: string },
): Promise<void> {
  await database.transaction(async (sql) => {
    const version = await raiseVersion(sql, repositoryId);
    await sql(
      `with noted as (insert into deleted_comments values ($1, $3, $4) on conflict do nothing),
         dropped as (
           delete from events where (repository_id, number, kind, source_id) = ($1, $2, $3, $4) returning number
         )
       update pull_requests set version = $5 where repository_id = $1 and number in (table dropped)`,
      [repositoryId, comment.number, comment.kind, comment.id, version],
    );
  });
}
