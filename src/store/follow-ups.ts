// What each served pull request's last plan rested on, by which it is known when to plan again.

import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Sql } from "./database/database.js";
import type { PullKey } from "./decisions.js";

export interface FollowUp extends PullKey {
  /** The bot's unanswered picks. */
  reliesOn: Login[];
  /** Those who could fill a vacancy once they are available again. */
  waitsFor: Login[];
  isShort: boolean;
  recheckAt: Time | null;
}

interface LastPlan extends Pick<FollowUp, "reliesOn" | "waitsFor" | "isShort"> {
  recheckAt?: Time;
  fingerprint: string;
  isSkipped: boolean;
  resumedAt?: Time;
}

export async function saveFollowUp(sql: Sql, { repositoryId, number }: PullKey, plan: LastPlan): Promise<void> {
  const { reliesOn, waitsFor, isShort, recheckAt, fingerprint, isSkipped, resumedAt } = plan;
  const keys = (logins: Login[]): string[] => logins.map((login) => login.toLowerCase());
  const date = (time: Time | undefined): Date | null => (time === undefined ? null : new Date(time));
  await sql(
    `with saved as (
       insert into follow_ups values ($1, $2, $3, $4, $5, $8, $9) on conflict (repository_id, number)
       do update set is_short = $3, recheck_at = $4, fingerprint = $5, is_skipped = $8, resumed_at = $9
     ),
     named as (select id, lower(login) <> all($6) as awaited from people where lower(login) = any($6::text[] || $7::text[])),
     dropped as (
       delete from follow_up_people where (repository_id, number) = ($1, $2) and person_id not in (select id from named)
     )
     insert into follow_up_people select $1, $2, id, awaited from named
     on conflict (repository_id, number, person_id) do update set awaited = excluded.awaited`,
    [
      repositoryId,
      number,
      isShort,
      date(recheckAt),
      fingerprint,
      keys(reliesOn),
      keys(waitsFor),
      isSkipped,
      date(resumedAt),
    ],
  );
}

/** When a pull request last stopped being skipped. If it was still skipped at the last look, that is `now` at best. */
export async function findResumedAt(sql: Sql, { repositoryId, number }: PullKey, now: Time): Promise<Time | undefined> {
  const [row] = await sql<{ isSkipped: boolean; resumedAt: Time | null }>(
    `select is_skipped as "isSkipped", resumed_at as "resumedAt" from follow_ups where (repository_id, number) = ($1, $2)`,
    [repositoryId, number],
  );
  return row?.isSkipped ? now : (row?.resumedAt ?? undefined);
}

export async function dropFollowUp(sql: Sql, { repositoryId, number }: PullKey): Promise<void> {
  await sql("delete from follow_ups where (repository_id, number) = ($1, $2)", [repositoryId, number]);
}

/** Of an organisation's open pull requests. Someone who has reviewed since is no longer relied on. */
export function listFollowUps(sql: Sql, installationId: number, updatedSince: Time): Promise<FollowUp[]> {
  return sql<FollowUp>(
    `select repository_id as "repositoryId", number, is_short as "isShort", recheck_at as "recheckAt",
       coalesce(array_agg(login) filter (where awaited), '{}') as "waitsFor",
       coalesce(array_agg(login) filter (where not awaited and not exists (
         select from events where kind = 'reviews'
           and (events.repository_id, events.number, events.person_id) = (follow_ups.repository_id, follow_ups.number, people.id)
       )), '{}') as "reliesOn"
     from follow_ups join pull_requests using (repository_id, number)
       left join follow_up_people using (repository_id, number) left join people on people.id = person_id
     where repository_id in (select id from repositories where installation_id = $1)
       and closed_at is null and updated_at >= $2
     group by repository_id, number, is_short, recheck_at`,
    [installationId, new Date(updatedSince)],
  );
}

export async function findFingerprints(
  sql: Sql,
  repositoryId: number,
  numbers: readonly number[],
): Promise<Map<number, string>> {
  const rows = await sql<{ number: number; fingerprint: string }>(
    "select number, fingerprint from follow_ups where repository_id = $1 and number = any($2) and fingerprint is not null",
    [repositoryId, numbers],
  );
  return new Map(rows.map(({ number, fingerprint }) => [number, fingerprint]));
}

/** Whether GitHub kept only one of several reviewers when the bot last asked for several in this repository. */
export async function takesOneReviewer(sql: Sql, repositoryId: number): Promise<boolean> {
  return (await sql("select from one_reviewer_repositories where repository_id = $1", [repositoryId])).length > 0;
}

export async function saveTakesOneReviewer(sql: Sql, repositoryId: number, takesOne: boolean): Promise<void> {
  await sql(
    takesOne
      ? "insert into one_reviewer_repositories values ($1) on conflict do nothing"
      : "delete from one_reviewer_repositories where repository_id = $1",
    [repositoryId],
  );
}
