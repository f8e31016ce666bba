import { parseTime } from "../../history/parse-time.js";
import { DAY, type Time, YEAR } from "../../history/time.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
const UNTIL = /^(until|till?|to|through|thru|[-–—])$/;
/** After a date, these make it another date, as in "tomorrow week". */
const SHIFTS_DATE = /^(next|week|month|year|or|plus|\+)$/;
/** A first day without a year that was this recently has passed; it is not meant for next year. */
const RECENTLY = 31 * DAY;

export type DateMistake = "date" | "past-date" | "range";

/** Each is the start of a day in UTC. Without `firstDay` an absence begins now, and without `lastDay` it has no end. */
export interface Days {
  firstDay?: Time;
  lastDay?: Time;
}

/** Reads lower-case words such as "until friday", "from 10 june" or "10 june - 20 june". One bare date is the last day. */
export function parseDays(words: readonly string[], now: Time): Days | DateMistake {
  const today = startOfDay(now);
  if (words.length === 0) return {};
  const hasFrom = words[0] === "from";
  const split = words.findIndex((word, at) => UNTIL.test(word) && parseDay(words.slice(at + 1), today) !== undefined);
  // "from monday until whenever" is not an absence without an end.
  if (split < 0 && words.some((word) => UNTIL.test(word) && (hasFrom || word.startsWith("until")))) return "date";
  const firstWords = split < 0 ? words.slice(hasFrom ? 1 : words.length) : words.slice(hasFrom ? 1 : 0, split);
  const lastWords = split < 0 && hasFrom ? [] : words.slice(split + 1);

  const days: Days = {};
  const first = firstWords.join() === "now" ? today : parseDay(firstWords, today, today - RECENTLY);
  if (first === undefined && (hasFrom || firstWords.length > 0)) return "date";
  if (first !== undefined && first > today) days.firstDay = first;
  if (lastWords.length === 0) return days;

  const nearest = parseDay(lastWords, today);
  if (nearest === undefined) return "date";
  const isRelative = /^(today|tomorrow)$/.test(lastWords[0]!);
  const lastDay = first !== undefined && nearest < first && !isRelative ? parseDay(lastWords, first) : nearest;
  if (lastDay === undefined || lastDay < today) return "past-date";
  if (first === undefined) return { lastDay };
  // "from 20 june until 10 june" is a slip, not a year's leave.
  const wrapsAround = lastDay - first > YEAR - RECENTLY && !/\d{4}/.test(lastWords.join());
  return lastDay < first || wrapsAround ? "range" : { ...days, lastDay };
}

/**
 * The day that `words` begin with: "2027-03-05", "5 march", "mar 5th 2027", "friday" or "tomorrow". Without a year it
 * is the first such day from `earliest` on. 05/03/2027 could mean two days, and is refused.
 */
function parseDay(words: readonly string[], today: Time, earliest: Time = today): Time | undefined {
  const remark = words.findIndex((word, at) => at > 0 && /^([-–—]$|\(|to$|for$)/.test(word));
  const own = remark < 0 ? words : words.slice(0, remark);
  if (own.some((word) => SHIFTS_DATE.test(word))) return undefined;
  const [first = ""] = own;
  const day = parseTime(first) ?? parseYearLast(first) ?? parseNamedMonth(own, earliest) ?? parseNamedDay(own, today);
  return day === undefined ? undefined : startOfDay(day);
}

/** Only where day and month cannot be mistaken for each other. */
function parseYearLast(word: string): Time | undefined {
  const [, first, second, year] = YEAR_LAST.exec(word) ?? [];
  const readings = new Set([parseTime(`${year}-${first}-${second}`), parseTime(`${year}-${second}-${first}`)]);
  readings.delete(undefined);
  return readings.size === 1 ? [...readings][0] : undefined;
}

function parseNamedMonth(words: readonly string[], earliest: Time): Time | undefined {
  const parts = words.flatMap((word) => word.split(/[-/.]/)).filter((part) => !/^(the|of|)$/.test(part));
  const [first = "", second = "", year = ""] = parts.slice(positionIn(WEEKDAYS, parts[0]) >= 0 ? 1 : 0);
  const [dayWord, monthWord] = /^\d/.test(first) ? [first, second] : [second, first];
  const dayOfMonth = /^(\d\d?)(st|nd|rd|th)?$/.exec(dayWord)?.[1];
  const month = positionIn(MONTHS, monthWord) + 1;
  if (!dayOfMonth || month === 0) return undefined;
  const inYear = (which: number | string): Time | undefined => parseTime(`${which}-${month}-${dayOfMonth}`);
  if (/^\d/.test(year)) return inYear(year);
  const thisYear = new Date(earliest).getUTCFullYear();
  return [inYear(thisYear), inYear(thisYear + 1)].find((day) => day !== undefined && day >= earliest);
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
