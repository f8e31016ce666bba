import type { PullSnapshot, TimelineEvent } from "../../history/snapshot.js";
import type { Sql } from "../database/database.js";
import { type IdOf, timestamp } from "./rows.js";

/**
 * The kinds that a pull request's page shows. Labels and earlier titles are left out, so that we store no more text.
 */
const STORED_KINDS = ["ready", "drafted", "closed", "reopened", "retargeted", "dismissed"] as const;

export type StoredKind = (typeof STORED_KINDS)[number];

/** Makes the stored timelines match the snapshots. */
export async function replaceTimelines(
  sql: Sql,
  repositoryId: number,
  pulls: readonly PullSnapshot[],
  idOf: IdOf,
): Promise<void> {
  const rows = pulls.flatMap((pull) =>
    storedEvents(pull).map((event, position) => ({
      number: pull.number,
      position,
      kind: event.kind,
      by_id: idOf(event.by),
      at: timestamp(event.at),
      ...(event.kind === "dismissed" && { review_id: event.reviewId, previous_state: event.previousState }),
    })),
  );
  await sql(
    `with listed as (select * from json_populate_recordset(null::timeline_events, $3)),
       dropped as (
         delete from timeline_events where repository_id = $1 and number = any($2)
           and (number, position) not in (select number, position from listed)
       )
     insert into timeline_events as stored
     select $1, number, position, kind, actor.id, at, review_id, previous_state
     from listed left join people actor on actor.id = by_id
     on conflict (repository_id, number, position) do update set (kind, by_id, at, review_id, previous_state) =
       (excluded.kind, excluded.by_id, excluded.at, excluded.review_id, excluded.previous_state)
     where stored is distinct from excluded`,
    [repositoryId, pulls.map((pull) => pull.number), JSON.stringify(rows)],
  );
}

/** GitHub also lists a merge as a closing. That is left out, since the pull request's own row says who merged it. */
function storedEvents({ timeline, merged, closedAt }: PullSnapshot): TimelineEvent[] {
  const isMerge = ({ kind, at }: TimelineEvent): boolean => kind === "closed" && merged === true && at >= closedAt!;
  return timeline.filter((event) => STORED_KINDS.some((kind) => kind === event.kind) && !isMerge(event));
}
