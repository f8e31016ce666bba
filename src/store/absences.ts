// What people said with `away` and `back`. The statements are stored, and the absences are worked out from them in the
// order in which they were said, so that a late or repeated delivery changes nothing.

import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { BookedAbsence } from "../policy/absences.js";
import type { Sql } from "./database/database.js";

export interface Absence {
  login: Login;
  /** Missing if it began when it was said. */
  from?: Time;
  /** Exclusive. Null if it has no end. */
  until: Time | null;
}

/** `back` is a statement whose `until` is the time at which it was said. */
interface Statement extends Omit<Absence, "from"> {
  from: Time | null;
  saidAt: Time;
  commentId: number;
}

/** A `back` this soon after an absence ran out is about that absence, and not about the next one. */
const LATE_BACK = 7 * DAY;

/** `cancelled` tells that a `back` found the person present, and so took back their next booked absence. */
export async function saveAbsence(
  sql: Sql,
  installationId: number,
  statement: { personId: number; from?: Time; until: Time | undefined; saidAt: Time; commentId: number },
): Promise<{ cancelled: boolean }> {
  const { personId, from, until, saidAt, commentId } = statement;
  const date = (time: Time | undefined): Date | null => (time === undefined ? null : new Date(time));
  await sql(
    `insert into absences (installation_id, person_id, since, until, said_at, comment_id)
     select $1, id, $3, $4, $5, $6 from people where id = $2
     on conflict (installation_id, person_id, comment_id, said_at) do update set since = $3, until = $4`,
    [installationId, personId, date(from), date(until), date(saidAt), commentId],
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

/** The absences that have not ended, begun or not, by login and then by start. Those that touch are joined. */
export async function listBookedAbsences(sql: Sql, installationId: number, at: Time): Promise<Absence[]> {
  return (await readAbsences(sql, installationId, at)).flatMap(join).filter((absence) => endOf(absence) > at);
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

/** A comment that was edited to name someone else says nothing of the first person. */
function readStatements(sql: Sql, installationId: number, condition: string, value: unknown): Promise<Statement[]> {
  return sql<Statement>(
    `select login, since as "from", until, said_at as "saidAt", comment_id as "commentId"
     from absences said join people on people.id = person_id
     where installation_id = $1 and ${condition} and not exists (
       select from absences edit
       where (edit.installation_id, edit.comment_id) = ($1, said.comment_id)
         and edit.said_at > said.said_at and edit.person_id <> said.person_id
     )
     order by lower(login), said_at, comment_id`,
    [installationId, value],
  );
}

/** From one person's statements, oldest first. The result is in order of start. */
function absencesFrom(said: readonly Statement[]): Statement[] {
  let absences: Statement[] = [];
  for (const statement of said) {
    const { from, until, saidAt, commentId } = statement;
    const isEdit = absences.some((other) => other.commentId === commentId);
    const isBack = until === saidAt;
    // An edit, or the same first day again, corrects a booking.
    absences = absences.filter((other) => other.commentId !== commentId && (from === null || other.from !== from));
    const begun = from === null ? absences.filter((other) => startOf(other) <= saidAt) : [];
    if (isBack && !isEdit && !begun.some((other) => endOf(other) > saidAt - LATE_BACK))
      absences.splice(begun.length, 1);
    // `back`, and an `away` that starts now, say anew when the present absence ends.
    for (const other of begun) other.until = Math.min(endOf(other), saidAt);
    if (!isBack) absences.push({ ...statement });
    absences.sort((first, second) => startOf(first) - startOf(second));
  }
  return absences;
}

function join(absences: readonly Statement[]): Absence[] {
  const joined: Absence[] = [];
  for (const absence of absences) {
    const { login, from, until } = absence;
    const last = joined.at(-1);
    if (!last || endOf(last) < startOf(absence)) joined.push({ login, until, ...(from !== null && { from }) });
    else if (endOf(absence) > endOf(last)) last.until = until;
  }
  return joined;
}

function startOf({ from, saidAt }: Statement): Time {
  return from ?? saidAt;
}

function endOf({ until }: Pick<Absence, "until">): Time {
  return until ?? Infinity;
}
