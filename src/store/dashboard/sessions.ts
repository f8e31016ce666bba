import type { Time } from "../../history/time.js";
import type { Sql } from "../database/database.js";

/** Stores a session, and deletes those that have expired by `now`. */
export async function saveSession(
  sql: Sql,
  session: { id: Buffer; sealed: Buffer; expiresAt: Time },
  now: Time,
): Promise<void> {
  await sql("with expired as (delete from sessions where expires_at <= $4) insert into sessions values ($1, $2, $3)", [
    session.id,
    session.sealed,
    new Date(session.expiresAt),
    new Date(now),
  ]);
}

export async function findSession(sql: Sql, id: Buffer, now: Time): Promise<Buffer | undefined> {
  const [row] = await sql<{ sealed: Buffer }>("select sealed from sessions where id = $1 and expires_at > $2", [
    id,
    new Date(now),
  ]);
  return row?.sealed;
}

export async function deleteSession(sql: Sql, id: Buffer): Promise<void> {
  await sql("delete from sessions where id = $1", [id]);
}

/**
 * Returns a text that changes when the app is installed, suspended or resumed. Sessions must then read their access
 * again.
 */
export async function readInstalledStamp(sql: Sql): Promise<string> {
  const [row] = await sql<{ stamp: string }>(
    `select concat(count(*), ' ', max(installed_at), array(select id from installations where suspended order by id)) as stamp
     from repositories where removed_at is null`,
  );
  return row!.stamp;
}
