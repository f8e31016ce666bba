import { isDeepStrictEqual } from "node:util";
import { DateTime } from "luxon";
import { DAY, type Time, YEAR } from "../../history/time.js";
import { dateAt } from "../../policy/calendar.js";
import { parseDate, weekdayNamed } from "../../policy/config/dates.js";

const UNTIL = /^(until|till?|to|through|thru|[-–—])$/;
/** Words that change the date before them, as in "tomorrow week". */
const SHIFTS_DATE = /^(next|week|month|year|or|plus|\+)$/;
/** A first day without a year is taken as past if it was in the last 31 days, and otherwise as still to come. */
const RECENTLY = 31 * DAY;

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
/** As in "for 2 weeks", "for the next ten days" or "3d", with whatever follows. */
const LENGTH = /^(for )?(?:the next )?(\d{1,3}|[a-z]+(?= )) ?(d|w|days?|weeks?|wks?|months?)(?: (.*))?$/;
const UNIT_OF_TIME = /^\d*(hours?|days?|weeks?|wks?|fortnights?|months?|years?)$|^\d+[hdwm]$/;

export type DateMistake = "date" | "past-date" | "range";

/**
 * Dates on the absent person's calendar, each held as its start in UTC. Without `firstDay` an absence begins now, and
 * without `lastDay` it has no end.
 */
export interface Days {
  firstDay?: Time;
  lastDay?: Time;
}

/**
 * What a command's words mean on today's date in UTC. "Tomorrow" is another day for someone whose date is one behind or
 * ahead. A command is read before the person's time zone is known, so it carries those readings too, where they differ.
 */
export interface DaysAnywhere extends Days {
  /** Set if the last day has passed in UTC, and so is valid only for someone whose date is behind. */
  isPastInUtc?: true;
  behind?: Days | DateMistake;
  ahead?: Days | DateMistake;
}

export function parseDaysAnywhere(words: readonly string[], now: Time): DaysAnywhere | DateMistake {
  const inUtc = parseDays(words, now);
  const [behind, ahead] = [parseDays(words, now - DAY), parseDays(words, now + DAY)];
  if (inUtc === "past-date" && typeof behind === "object") return { isPastInUtc: true, behind };
  if (typeof inUtc === "string") return inUtc;
  return {
    ...inUtc,
    ...(!isDeepStrictEqual(behind, inUtc) && { behind }),
    ...(!isDeepStrictEqual(ahead, inUtc) && { ahead }),
  };
}

/** Returns the days as they are meant for someone in this time zone, or the mistake in them. */
export function daysIn(timezone: string | undefined, days: DaysAnywhere, saidAt: Time): Days | DateMistake {
  const shift = dateAt(saidAt, timezone) - startOfDay(saidAt);
  return (shift < 0 ? days.behind : shift > 0 ? days.ahead : undefined) ?? (days.isPastInUtc ? "past-date" : days);
}

/**
 * Reads lower-case words such as "until friday", "from 10 june", "10 june - 20 june" or "for 2 weeks". One bare date is
 * the last day.
 */
export function parseDays(words: readonly string[], now: Time): Days | DateMistake {
  const today = startOfDay(now);
  if (words.length === 0) return {};
  return parseLength(words, today) ?? parseRange(words, today);
}

/** Reads "for 2 weeks", with a first day before or after it. Returns undefined if the words give no length. */
function parseLength(words: readonly string[], today: Time): Days | DateMistake | undefined {
  const remark = words.findIndex((word) => /^([-–—]$|\(|because$)/.test(word));
  const own = remark < 0 ? words : words.slice(0, remark);
  const start = Math.max(0, own.indexOf("for"));
  const [before, phrase] = [own.slice(0, start), own.slice(start)];
  // After a last day, as in "until friday for a week in spain", the rest is a remark.
  if (before.some((word) => UNTIL.test(word)) || !phrase.some((word) => UNIT_OF_TIME.test(word))) return undefined;
  const [, hasFor, number = "", unit = "", rest = ""] = LENGTH.exec(phrase.join(" ")) ?? [];
  const count =
    /^(a|the)$/.test(number) && unit === "day"
      ? 1
      : Number(number) || NUMBERS.indexOf(number === "a" ? "one" : number) + 1;
  const after = rest.split(" ").filter(Boolean);
  // "2 weeks from monday" could be a date, and "2 weeks 3 days" must not lose its days.
  if (count === 0 || (after.length > 0 && !(hasFor && before.length === 0 && /^(from|starting)$/.test(after[0]!))))
    return "date";

  const firstWords = [...before, ...after].filter((word, at) => at > 0 || !/^(from|starting)$/.test(word));
  const startsNow = firstWords.length === 0 || firstWords.join() === "now";
  const first = startsNow ? today : parseDay(firstWords, today, today - RECENTLY);
  if (first === undefined) return "date";
  const length = unit.startsWith("m") ? { months: count } : { days: unit.startsWith("w") ? 7 * count : count };
  const lastDay = DateTime.fromMillis(first, { zone: "utc" }).plus(length).toMillis() - DAY;
  return lastDay < today ? "past-date" : { ...(first > today && { firstDay: first }), lastDay };
}

function parseRange(words: readonly string[], today: Time): Days | DateMistake {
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

/** Returns the day that `words` begin with (a date, "friday" or "tomorrow"), or undefined if they begin with none. */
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
