// Dates as people type them, in the config and in commands.
import { parseTime } from "../../history/parse-time.js";
import type { Time } from "../../history/time.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;

/**
 * Returns the date that the lower-case `words` begin with, such as "2027-03-05", "25/03/2027" or "mar 5th 2027". It is
 * undefined if there is none, or if it could mean two days, as "05/03/2027" could. With `earliest`, the year may be
 * left out, and the date is then the first such day from `earliest` on.
 */
export function parseDate(words: readonly string[], earliest?: Time): Time | undefined {
  const [first = ""] = words;
  return parseTime(first) ?? parseYearLast(first) ?? parseNamedMonth(words, earliest);
}

/** Returns 0 for Sunday up to 6 for Saturday, and -1 for a word that names no weekday. */
export function weekdayNamed(word: string | undefined): number {
  return positionIn(WEEKDAYS, word);
}

/** Reads a date such as "25/03/2027". It returns undefined if the day and the month could be swapped. */
function parseYearLast(word: string): Time | undefined {
  const [, first, second, year] = YEAR_LAST.exec(word) ?? [];
  const readings = new Set([parseTime(`${year}-${first}-${second}`), parseTime(`${year}-${second}-${first}`)]);
  readings.delete(undefined);
  return readings.size === 1 ? [...readings][0] : undefined;
}

function parseNamedMonth(words: readonly string[], earliest: Time | undefined): Time | undefined {
  const parts = words.flatMap((word) => word.split(/[-/.]/)).filter((part) => !/^(the|of|)$/.test(part));
  const [first = "", second = "", year = ""] = parts.slice(weekdayNamed(parts[0]) >= 0 ? 1 : 0);
  const [dayWord, monthWord] = /^\d/.test(first) ? [first, second] : [second, first];
  const dayOfMonth = /^(\d\d?)(st|nd|rd|th)?$/.exec(dayWord)?.[1];
  const month = positionIn(MONTHS, monthWord) + 1;
  if (!dayOfMonth || month === 0) return undefined;
  const inYear = (which: number | string): Time | undefined => parseTime(`${which}-${month}-${dayOfMonth}`);
  if (/^\d/.test(year)) return inYear(year);
  if (earliest === undefined) return undefined;
  const thisYear = new Date(earliest).getUTCFullYear();
  return [inYear(thisYear), inYear(thisYear + 1)].find((day) => day !== undefined && day >= earliest);
}

/** Returns the index of the name that `word` stands for, or -1. A name may be shortened to three letters. */
function positionIn(names: readonly string[], word: string = ""): number {
  return word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word));
}
