import type { Time } from "./time.js";

/** The start, in UTC, of the month that is `shift` months after the one that holds `time`. */
export function monthStart(time: Time, shift: number = 0): Time {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + shift);
}

export function monthName(time: Time): string {
  return new Date(time).toISOString().slice(0, "yyyy-mm".length);
}
