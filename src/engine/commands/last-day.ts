import { parseTime } from "../../history/parse-time.js";
import { DAY, type Time } from "../../history/time.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;

/**
 * The start, in UTC, of the day that lower-case `words` begin with: "2027-03-05", "5 march", "mar 5th 2027", "friday"
 * or "tomorrow". Without a year it is the next such day. 05/03/2027 could mean two days, and is refused.
 */
export function parseLastDay(words: readonly string[], now: Time): Time | "date" | "past-date" {
  const today = startOfDay(now);
  const [first = ""] = words;
  const day = parseTime(first) ?? parseYearLast(first) ?? parseNamedMonth(words, today) ?? parseNamedDay(words, today);
  if (day === undefined) return "date";
  return day < today ? "past-date" : startOfDay(day);
}

/** Only where day and month cannot be mistaken for each other. */
function parseYearLast(word: string): Time | undefined {
  const [, first, second, year] = YEAR_LAST.exec(word) ?? [];
  const readings = new Set([parseTime(`${year}-${first}-${second}`), parseTime(`${year}-${second}-${first}`)]);
  readings.delete(undefined);
  return readings.size === 1 ? [...readings][0] : undefined;
}

function parseNamedMonth(words: readonly string[], today: Time): Time | undefined {
  const parts = words.flatMap((word) => word.split(/[-/.]/)).filter((part) => !/^(the|of|)$/.test(part));
  const [first = "", second = "", year = ""] = parts.slice(positionIn(WEEKDAYS, parts[0]) >= 0 ? 1 : 0);
  const [dayWord, monthWord] = /^\d/.test(first) ? [first, second] : [second, first];
  const dayOfMonth = /^(\d\d?)(st|nd|rd|th)?$/.exec(dayWord)?.[1];
  const month = positionIn(MONTHS, monthWord) + 1;
  if (!dayOfMonth || month === 0) return undefined;
  const inYear = (which: number | string): Time | undefined => parseTime(`${which}-${month}-${dayOfMonth}`);
  if (/^\d/.test(year)) return inYear(year);
  const thisYear = new Date(today).getUTCFullYear();
  return [inYear(thisYear), inYear(thisYear + 1)].find((day) => day !== undefined && day >= today);
}

/** A weekday is its next occurrence after today. Followed by more, as in "friday week", it could be another day. */
function parseNamedDay(words: readonly string[], today: Time): Time | undefined {
  if (words[0] === "today") return today;
  if (words[0] === "tomorrow") return today + DAY;
  const weekday = positionIn(WEEKDAYS, words[0]);
  if (weekday < 0 || words.length > 1) return undefined;
  return today + (((weekday + 6 - new Date(today).getUTCDay()) % 7) + 1) * DAY;
}

/** A name may be cut down to three letters. */
function positionIn(names: readonly string[], word: string = ""): number {
  return word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word));
}

function startOfDay(time: Time): Time {
  return Math.floor(time / DAY) * DAY;
}
