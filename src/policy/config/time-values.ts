import { z } from "zod";
import { likelyMeant } from "./problems.js";
import { text } from "./values.js";

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export type Weekday = (typeof WEEKDAYS)[number];

const DAY_NAMES = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const RANGE = /\s*(?:[-–—]|\bto\b)\s*/;
const MINUTES_A_DAY = 24 * 60;
/** The longest night shift, in minutes. A longer one is more likely "9-5", meant as 9 to 17. */
const LONGEST_NIGHT = 14 * 60;

/** Days by name or as ranges, such as `Monday` and `sun-thu`. The result is in the order of the week. */
export const weekdays = z
  .array(
    text.refine((written) => daysIn(written).length > 0, {
      error: ({ input }) =>
        `has "${input}", which is not a day. Use ${WEEKDAYS.join(", ")}, or a range such as mon-thu.`,
    }),
  )
  .min(1)
  .transform((written): Weekday[] => {
    const days = new Set(written.flatMap(daysIn));
    return WEEKDAYS.filter((day) => days.has(day));
  });

function daysIn(written: string): Weekday[] {
  const ends = written
    .toLowerCase()
    .split(RANGE)
    .map((word) => DAY_NAMES.findIndex((name) => word.length >= 2 && name.startsWith(word)));
  if (ends.length > 2 || ends.includes(-1)) return [];
  const [first = 0, last = first] = ends;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => WEEKDAYS[(first + step) % 7]!);
}

/** Working hours. The result always has the form "09:00-17:00", also for "9-17" and "9am to 5pm". */
export const hours = text
  .refine((written) => readHours(written) !== undefined, {
    error: ({ input }) => `is "${input}", which is not a start and an end on the 24-hour clock, such as "09:00-17:00".`,
    abort: true,
  })
  .overwrite((written) => readHours(written)?.map(formatClock).join("-") ?? written);

/**
 * Returns the start and the end in minutes after midnight, or undefined if the text is unclear. For a night shift, the
 * end is the smaller number.
 */
export function readHours(written: string): [number, number] | undefined {
  const [start, end, ...more] = written.toLowerCase().split(RANGE).map(readClock);
  if (start === undefined || end === undefined || more.length > 0 || start === MINUTES_A_DAY) return undefined;
  const isNight = end > 0 && end <= start;
  return isNight && end + MINUTES_A_DAY - start > LONGEST_NIGHT ? undefined : [start, end || MINUTES_A_DAY];
}

function readClock(written: string): number | undefined {
  const [, hour, minute = "0", half] = /^(\d\d?)(?:[:.h]?([0-5]\d))?\s*(am|pm)?$/.exec(written) ?? [];
  if (hour === undefined || (half && Number(hour) > 12)) return undefined;
  const minutes = 60 * (half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour)) + Number(minute);
  return minutes <= MINUTES_A_DAY ? minutes : undefined;
}

function formatClock(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

export const timezone = text
  .refine((written) => zoneNamed(written) !== undefined, {
    error: ({ input }) => zoneFault(String(input)),
    abort: true,
  })
  .overwrite((written) => zoneNamed(written) ?? written);

const zonesByKey = new Map<string, string>();

/** Abbreviations are refused, since Intl takes BST for Bangladesh, and EST for a zone without summer time. */
function zoneNamed(written: string): string | undefined {
  const name = written.replaceAll(" ", "_");
  const key = name.toLowerCase();
  if (key === "utc" || key === "gmt") return "UTC";
  if (!/^[a-z][\w/+-]{4,}$/.test(key)) return undefined;
  try {
    if (!zonesByKey.has(key))
      zonesByKey.set(key, Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone);
  } catch {
    return undefined;
  }
  // Intl also answers with older names, such as Asia/Calcutta for Asia/Kolkata. Only its letter case is wanted.
  const known = zonesByKey.get(key)!;
  return known.toLowerCase() === key ? known : name;
}

let zonesByCity: Map<string, string> | undefined;

function zoneFault(written: string): string {
  const cityOf = (zone: string): string => zone.slice(zone.lastIndexOf("/") + 1).toLowerCase();
  zonesByCity ??= new Map(Intl.supportedValuesOf("timeZone").map((zone) => [cityOf(zone), zone]));
  const city = cityOf(written);
  const alike = [...zonesByCity.keys()].filter((other) => other.startsWith(city.slice(0, 2)));
  const meant = written.length > 4 && zonesByCity.get(likelyMeant(city, alike) ?? "");
  const fix = meant ? `Did you mean "${meant}"?` : "Name one that follows your clock changes, such as Europe/Berlin.";
  return `is "${written}", which is not the name of a time zone. ${fix}`;
}
