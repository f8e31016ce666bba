import { DAY, type Time, YEAR } from "../../history/time.js";
import { parseDate, weekdayNamed } from "../../policy/config/dates.js";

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

/** The day that `words` begin with: a date, "friday" or "tomorrow". */
function parseDay(words: readonly string[], today: Time, earliest: Time = today): Time | undefined {
  const remark = words.findIndex((word, at) => at > 0 && /^([-–—]$|\(|to$|for$)/.test(word));
  const own = remark < 0 ? words : words.slice(0, remark);
  if (own.some((word) => SHIFTS_DATE.test(word))) return undefined;
  const day = parseDate(own, earliest) ?? parseNamedDay(own, today);
  return day === undefined ? undefined : startOfDay(day);
}

/** A weekday is its next occurrence after today. Followed by more, as in "friday week", it could be another day. */
function parseNamedDay(words: readonly string[], today: Time): Time | undefined {
  if (words[0] === "today") return today;
  if (words[0] === "tomorrow") return today + DAY;
  const weekday = weekdayNamed(words[0]);
  if (weekday < 0 || words.length > 1) return undefined;
  return today + (((weekday + 6 - new Date(today).getUTCDay()) % 7) + 1) * DAY;
}

function startOfDay(time: Time): Time {
  return Math.floor(time / DAY) * DAY;
}
