// What people said with `away` and `back`, on the dashboard or through the API. The statements are stored, and the
// absences are worked out from them in the order in which they were said, so that a late or repeated delivery changes
// nothing.

import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { BookedAbsence } from "../policy/types.js";
import type { Database, Sql } from "./database/database.js";

/** One absence that can be cancelled. */
export interface Booking extends BookedAbsence {
  /** Such as `comment-123` or `booking-456`. */
  id: string;
  personId: number;
}

/** `back` is a statement whose `until` is the time at which it was said. */
interface Statement {
  personId: number;
  login: Login;
  /** Null if it began when it was said. */
  from: Time | null;
  /** Exclusive. Null if it has no end. */
  until: Time | null;
  saidAt: Time;
  /** Negative for a statement from the dashboard or the API. */
  commentId: number;
  /** The `commentId` of the absence that this statement cancels. */
  cancels: number | null;
}

const BOOKINGS_LOCK = 2;

/** A `back` within this time after an absence ended refers to that absence, and does not cancel the next one. */
const LATE_BACK = 7 * DAY;

/**
 * Stores an `away` or `back`. `cancelled` is true if a `back` found the person present, and so cancelled their next
 * absence.
 */
export async function saveAbsence(
  sql: Sql,
  installationId: number,
  statement: { personId: number; from?: Time; until: Time | undefined; saidAt: Time; commentId: number },
): Promise<{ cancelled: boolean }> {
  const { personId, from, until, saidAt, commentId } = statement;
  await sql(
    `insert into absences (installation_id, person_id, since, until, said_at, comment_id)
     select $1, id, $3, $4, $5, $6 from people where id = $2
     on conflict (installation_id, person_id, comment_id, said_at) do update set since = $3, until = $4`,
    [installationId, personId, dateOf(from), dateOf(until), dateOf(saidAt), commentId],
  );
  const said = await readStatements(sql, installationId, "person_id = $2", personId);
  const position = said.findIndex((other) => other.commentId === commentId && other.saidAt === saidAt);
  const booked = (count: number): number =>
    absencesFrom(said.slice(0, count)).filter((absence) => (absence.from ?? saidAt) > saidAt).length;
  return { cancelled: until === saidAt && booked(position + 1) < booked(position) };
}

/** Returns every absence that had not ended at `since`, whether it is past, present or booked. They may overlap. */
export async function listAbsenceSpans(sql: Sql, installationId: number, since: Time): Promise<BookedAbsence[]> {
  const absences = (await readAbsences(sql, installationId, since)).flat();
  return absences
    .map((absence) => ({ login: absence.login, from: startOf(absence), to: endOf(absence) }))
    .filter(({ to }) => to > since);
}

/** Returns the absences that have not ended, begun or not, by login and then by start. They may overlap. */
export async function listBookings(sql: Sql, installationId: number, at: Time): Promise<Booking[]> {
  return (await readAbsences(sql, installationId, at))
    .flat()
    .filter((absence) => endOf(absence) > at)
    .map((absence) => {
      const { commentId, personId, login } = absence;
      return { id: idOf(commentId), personId, login, from: startOf(absence), to: endOf(absence) };
    });
}

/** Books an absence without a comment, and returns its id. It replaces one of theirs that has the same start. */
export async function saveBooking(
  database: Database,
  installationId: number,
  { personId, from, to }: Pick<Booking, "personId" | "from" | "to">,
  at: Time,
): Promise<string> {
  const until = to === Infinity ? null : to;
  return idOf(await saveWithoutComment(database, installationId, { personId, from, until, cancels: null }, at));
}

/** An absence that has begun ends now, so that the days already missed still do not count as silence. */
export async function saveCancellation(
  database: Database,
  installationId: number,
  { id, personId }: Booking,
  at: Time,
): Promise<void> {
  const cancels = Number(id.replace(/^comment-|^booking/, ""));
  await saveWithoutComment(database, installationId, { personId, from: null, until: at, cancels }, at);
}

function idOf(commentId: number): string {
  return commentId < 0 ? `booking${commentId}` : `comment-${commentId}`;
}

/** Returns the statement's `commentId`. It is made from the time, so that none is used twice, even after an erasure. */
function saveWithoutComment(
  database: Database,
  installationId: number,
  { personId, from, until, cancels }: Pick<Statement, "personId" | "from" | "until" | "cancels">,
  at: Time,
): Promise<number> {
  // GitHub gives a comment's time in whole seconds, and a comment made just after this must not sort before it.
  const saidAt = at - (at % 1000);
  return database.transaction(async (sql) => {
    await sql("select pg_advisory_xact_lock($1, 0)", [BOOKINGS_LOCK]);
    const [saved] = await sql<{ id: number }>(
      `insert into absences (installation_id, person_id, since, until, said_at, cancels, comment_id)
       values ($1, $2, $3, $4, greatest($5, (select max(said_at) from absences where comment_id = $6)), $6,
         least($7, (select min(comment_id) - 1 from absences)))
       returning comment_id as id`,
      [installationId, personId, dateOf(from), dateOf(until), dateOf(saidAt), cancels, -at],
    );
    return saved!.id;
  });
}

function dateOf(time: Time | null | undefined): Date | null {
  return time === undefined || time === null ? null : new Date(time);
}

/** Returns all the absences of each person who has one that had not ended at this time. */
async function readAbsences(sql: Sql, installationId: number, at: Time): Promise<Statement[][]> {
  const unended =
    "person_id in (select person_id from absences where installation_id = $1 and (until > $2) is not false)";
  const byPerson = new Map<Login, Statement[]>();
  for (const statement of await readStatements(sql, installationId, unended, new Date(at))) {
    if (!byPerson.has(statement.login)) byPerson.set(statement.login, []);
    byPerson.get(statement.login)!.push(statement);
  }
  return [...byPerson.values()].map(absencesFrom);
}

/**
 * Returns the statements by login, oldest first. It leaves out any whose comment was later edited to name someone else.
 */
function readStatements(sql: Sql, installationId: number, condition: string, value: unknown): Promise<Statement[]> {
  return sql<Statement>(
    `select person_id as "personId", login, since as "from", until, said_at as "saidAt", comment_id as "commentId", cancels
     from absences said join people on people.id = person_id
     where installation_id = $1 and ${condition} and not exists (
       select from absences edit
       where (edit.installation_id, edit.comment_id) = ($1, said.comment_id)
         and edit.said_at > said.said_at and edit.person_id <> said.person_id
     )
     order by lower(login), said_at, cancels is not null, comment_id > 0, abs(comment_id)`,
    [installationId, value],
  );
}

/** Works out one person's absences from their statements, given oldest first. The result is in order of start. */
function absencesFrom(said: readonly Statement[]): Statement[] {
  let absences: Statement[] = [];
  for (const statement of said) {
    const { from, until, saidAt, commentId, cancels } = statement;
    if (cancels !== null) {
      absences = absences.filter((other) => other.commentId !== cancels || startOf(other) < saidAt);
      for (const other of absences) if (other.commentId === cancels) other.until = Math.min(endOf(other), saidAt);
      continue;
    }
    const isEdit = absences.some((other) => other.commentId === commentId);
    const isBack = until === saidAt;
    // An edit, or the same first day again, corrects a booking.
    absences = absences.filter((other) => other.commentId !== commentId && (from === null || other.from !== from));
    const begun = from === null ? absences.filter((other) => startOf(other) <= saidAt) : [];
    if (isBack && !isEdit && !begun.some((other) => endOf(other) > saidAt - LATE_BACK))
      absences.splice(begun.length, 1);
    // `back` ends the present absence. So does an `away` that starts now, which replaces it.
    for (const other of begun) other.until = Math.min(endOf(other), saidAt);
    if (!isBack) absences.push({ ...statement });
    absences.sort((first, second) => startOf(first) - startOf(second));
  }
  return absences;
}

function startOf({ from, saidAt }: Statement): Time {
  return from ?? saidAt;
}

function endOf({ until }: Statement): Time {
  return until ?? Infinity;
}
