import type { Time } from "./time.js";

export const TIME_FORMAT: string = "a date with the year first, such as 2024-03-31 or 2024-03-31T14:05:00Z";

const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)?)?$/i;
/** GitHub's own format, on a day that its month has in every year. `Date.parse` is safe for these, and much quicker. */
const PLAIN = /^\d{4}-(?:\d\d-(?:[01]\d|2[0-8])|(?!02)\d\d-(?:29|30)|(?:0[13578]|1[02])-31)T\d\d:\d\d:\d\dZ$/;

/** Reads a year-first date, in UTC unless it has an offset. Other orders are ambiguous, and give undefined. */
export function parseTime(text: string): Time | undefined {
  const time = PLAIN.test(text) ? Date.parse(text) : parseAnySpelling(text);
  return Number.isNaN(time) ? undefined : time;
}

function parseAnySpelling(text: string): number {
  const parts = YEAR_FIRST.exec(text.trim());
  if (!parts) return NaN;
  const [, year, month, day, hour = "0", minute = "00", seconds = "", offsetHours = "+00", offsetMinutes = "00"] =
    parts;
  // Date.parse would roll 30 February over into March.
  if (
    Number(day) > 28 &&
    Date.UTC(Number(year), Number(month) - 1, Number(day)) >= Date.UTC(Number(year), Number(month))
  ) {
    return NaN;
  }
  const date = `${year}-${month!.padStart(2, "0")}-${day!.padStart(2, "0")}`;
  return Date.parse(`${date}T${hour.padStart(2, "0")}:${minute}${seconds}${offsetHours}:${offsetMinutes}`);
}

/** ISO 8601 in UTC, as GitHub writes it. */
export function formatTime(time: Time): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}

/** The day in UTC, as 2024-03-31. */
export function formatDay(time: Time): string {
  return new Date(time).toISOString().slice(0, 10);
}
