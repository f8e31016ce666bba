// Counts working days and hours on one person's own schedule. A shift is their working hours on one day.

import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import { DAY, type Span, type Time } from "../history/time.js";
import type { PersonSettings } from "./config/schema.js";
import { readHours, WEEKDAYS, type Weekday } from "./config/time-values.js";

/** When someone works. The default is all of Monday to Friday in UTC, or 09:00 to 17:00 if they have a time zone. */
export type Schedule = Pick<PersonSettings, "timezone" | "days" | "hours">;

/** A date on the person's own calendar, in days since 1970-01-01, which was a Thursday. */
type DayNumber = number;

const USUAL_DAYS: readonly Weekday[] = WEEKDAYS.slice(0, 5);
const USUAL_HOURS = "09:00-17:00";
const WHOLE_DAY = "00:00-24:00";
/** A shift lies within this many days of its date in UTC, whatever its zone and hours. */
const MARGIN = 2;
/** No pull request waits this long, so a setting that is higher means never. */
const MOST_WORKING_DAYS = 1_000;

/**
 * Returns the working days between two times, with fractions. A whole shift is one day, even if a clock change makes it
 * longer or shorter.
 */
export function workingDaysBetween(from: Time, to: Time, schedule: Schedule = {}): number {
  const [first, last] = [Math.floor(from / DAY), Math.floor(to / DAY)];
  let days = 0;
  for (let day = first - MARGIN; day <= last + MARGIN; day++) {
    if (!worksOn(day, schedule)) continue;
    if (day > first + MARGIN && day < last - MARGIN) {
      days += 1;
      continue;
    }
    const shift = shiftOn(day, schedule);
    const overlap = Math.min(to, shift.to) - Math.max(from, shift.from);
    if (overlap > 0) days += overlap / (shift.to - shift.from);
  }
  return days;
}

/**
 * Returns the time at which `days` working days will have passed since `from`. Time in the spans `away`, which must be
 * in order, does not count. With 0 days, it returns the next moment at work. It returns Infinity if an absence without
 * an end comes first.
 */
export function afterWorkingDays(from: Time, days: number, schedule: Schedule, away: readonly Span[]): Time {
  if (days > MOST_WORKING_DAYS) return Infinity;
  let [time, left] = [from, days];
  for (let day = Math.floor(time / DAY) - MARGIN; ; day++) {
    if (!worksOn(day, schedule)) continue;
    const shift = shiftOn(day, schedule);
    const length = shift.to - shift.from;
    while (time < shift.to) {
      time = Math.max(time, shift.from);
      const absence = away.find(({ to }) => to > time);
      const end = Math.max(time, Math.min(shift.to, absence?.from ?? Infinity));
      if (end > time && Math.round(left * length) <= end - time) return time + Math.round(left * length);
      left -= (end - time) / length;
      time = end < shift.to ? absence!.to : end;
    }
    if (time === Infinity) return time;
    day = Math.max(day, Math.floor(time / DAY) - MARGIN - 1);
  }
}

/** Returns the milliseconds until the person's next shift begins, or 0 if they are at work. */
export function timeUntilAtWork(at: Time, schedule: Schedule = {}): number {
  const today = Math.floor(at / DAY);
  // Most people have no hours of their own, and this is asked of every candidate.
  if (!schedule.timezone && !schedule.hours && worksOn(today, schedule)) return 0;
  for (let day = today - MARGIN; ; day++) {
    if (!worksOn(day, schedule)) continue;
    const shift = shiftOn(day, schedule);
    if (shift.to > at) return Math.max(0, shift.from - at);
  }
}

function worksOn(day: DayNumber, { days }: Schedule): boolean {
  return (days?.length ? days : USUAL_DAYS).includes(WEEKDAYS.at((day + 3) % 7)!);
}

// Looking up a zone's offset is slow, and a backtest asks about the same days again and again.
const shifts = new LRUCache<string, Span>({ max: 10_000 });

/** Returns the person's shift on this day. A night shift belongs to the day on which it begins. */
function shiftOn(day: DayNumber, { timezone, hours = timezone ? USUAL_HOURS : WHOLE_DAY }: Schedule): Span {
  const key = `${day} ${hours} ${timezone}`;
  if (!shifts.has(key)) {
    const [start, end] = readHours(hours)!;
    const onClock = (days: number, minutes: number): Time =>
      DateTime.fromMillis(day * DAY, { zone: "utc" })
        .plus({ days, minutes })
        .setZone(timezone ?? "utc", { keepLocalTime: true })
        .toMillis();
    shifts.set(key, { from: onClock(0, start), to: onClock(end <= start ? 1 : 0, end) });
  }
  return shifts.get(key)!;
}
