// Dates on a person's own calendar. A date is held as the time at which it starts in UTC.
import { DateTime } from "luxon";
import type { Time } from "../history/time.js";

/** Returns the date that it is in this time zone at the moment `at`. */
export function dateAt(at: Time, timezone: string = "utc"): Time {
  return DateTime.fromMillis(at, { zone: timezone }).setZone("utc", { keepLocalTime: true }).startOf("day").toMillis();
}

/** Returns the moment at which a date begins in this time zone. */
export function startOfDate(date: Time, timezone: string = "utc"): Time {
  return DateTime.fromMillis(date, { zone: "utc" }).setZone(timezone, { keepLocalTime: true }).toMillis();
}
