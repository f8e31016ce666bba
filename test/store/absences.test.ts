import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import {
  listAbsenceSpans,
  listBookings,
  saveAbsence,
  saveBooking,
  saveCancellation,
} from "../../src/store/absences.js";
import { useRig } from "../support/rig.js";

const rig = useRig();
const sql = (text, values?) => rig().app.services.database.sql(text, values);
const [BOB, CY] = [9001, 9002];
let installation: number;

beforeAll(async () => {
  rig().github.createOrganization("acme", { members: ["ana"] });
  installation = rig().github.install("acme").id;
  await rig().settled();
  await sql("insert into people values ($1, 'bob'), ($2, 'cy')", [BOB, CY]);
});

// Times are in days. A statement's comment is named after the day on which it was written.
const days = (count) => (count === undefined ? undefined : count * DAY);
const away = (said, from?, until?, rest = {}) => ({
  personId: BOB,
  commentId: said,
  saidAt: days(said),
  from: days(from),
  until: days(until),
  ...rest,
});
const back = (said, rest = {}) => away(said, undefined, said, rest);

async function after(statements) {
  await sql("delete from absences");
  let saved: unknown;
  for (const statement of statements) saved = await saveAbsence(sql, installation, statement);
  return saved;
}
const bookedAt = async (day) =>
  (await listBookings(sql, installation, days(day)))
    .map(({ login, from, to }) => `${login} ${from > days(day) ? from / DAY : ""}-${to < Infinity ? to / DAY : ""}`)
    .join(", ");

it.each([
  ["keeps several", [away(1, 10, 20), away(2, 30), away(3, undefined, 6)], "bob -6, bob 10-20, bob 30-"],
  ["keeps those that overlap", [away(1, 10, 30), away(2, 12, 15), away(3, 25, 40)], "bob 10-30, bob 12-15, bob 25-40"],
  ["takes a new end for the present absence", [away(1), away(2, undefined, 9)], "bob -9"],
  ["takes a new end for the same first day", [away(1, 10), away(2, 10, 20)], "bob 10-20"],
  ["ends only the present absence", [away(1, 10, 20), away(2), back(3)], "bob 10-20"],
  ["ends a booked absence that has begun", [away(1, 2, 20), back(3)], ""],
  ["takes a late `back` for the absence that ran out", [away(1, 10, 20), away(2, undefined, 3), back(4)], "bob 10-20"],
  ["cancels the next absence of someone who is present", [away(1, 10, 20), away(2, 30, 40), back(3)], "bob 30-40"],
  ["follows an edit of the days", [away(1, 10, 20), away(2, 12, 14, { commentId: 1 })], "bob 12-14"],
  ["follows an edit to `back`", [away(1, 10, 20), away(2, 30, 40), back(3, { commentId: 2 })], "bob 10-20"],
  ["follows an edit of the name", [away(1, 10, 20), away(2, 10, 20, { commentId: 1, personId: CY })], "cy 10-20"],
])("%s, in any order of delivery", async (_name, statements, expected) => {
  const twice = [...statements, ...statements];
  const orders = fc.sample(fc.shuffledSubarray(twice, { minLength: twice.length }), { seed: 14, numRuns: 3 });
  for (const order of [statements, ...orders]) {
    await after(order);
    expect(await bookedAt(5)).toBe(expected);
  }
});

it("counts someone as away from the first day to the end, and says when `back` cancels a booking", async () => {
  await after([away(1, 10, 20)]);
  const awayAt = async (day) =>
    (await listAbsenceSpans(sql, installation, days(day))).filter(({ from }) => from <= days(day)).length;
  expect(await Promise.all([9.9, 10, 19.9, 20].map(awayAt))).toEqual([0, 1, 1, 0]);
  expect(await after([away(1, 10, 20), back(2), back(2)])).toEqual({ cancelled: true });
  expect(await after([away(1, 10, 20), back(12)])).toEqual({ cancelled: false });
});

it("keeps the days that have passed of an absence that is cancelled, and gives simultaneous bookings their own ids", async () => {
  await after([]);
  const { database } = rig().app.services;
  const book = (personId, from, to) =>
    saveBooking(database, installation, { personId, from: days(from), to: days(to) }, DAY);
  expect(new Set(await Promise.all([book(BOB, 2, 9), book(BOB, 10, 20), book(CY, 2, 9)])).size).toBe(3);
  for (const booking of await listBookings(sql, installation, days(5)))
    if (booking.personId === BOB) await saveCancellation(database, installation, booking, days(5));
  expect(await listAbsenceSpans(sql, installation, 0)).toEqual([
    { login: "bob", from: days(2), to: days(5) },
    { login: "cy", from: days(2), to: days(9) },
  ]);
});

it("reads the rows of 0.1, which have no start", async () => {
  await after([]);
  await sql("insert into absences values ($1, $2, null, $4, 1), ($1, $3, $4, $4, 2)", [
    installation,
    BOB,
    CY,
    new Date(DAY),
  ]);
  expect(await listAbsenceSpans(sql, installation, days(2))).toEqual([{ login: "bob", from: DAY, to: Infinity }]);
});
