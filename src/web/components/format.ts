import { DAY, HOUR, MINUTE, type Time } from "../../history/time.js";

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MONTH = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: "UTC" });
const NUMBER = new Intl.NumberFormat("en-GB");

export function date(time: Time): string {
  return DATE.format(time);
}

export function month(time: Time): string {
  return MONTH.format(time);
}

export function dateAndTime(time: Time): string {
  return `${date(time)}, ${CLOCK.format(time)} UTC`;
}

export function whole(count: number): string {
  return NUMBER.format(count);
}

/** Returns a count with its noun, such as "1 review" or "1,200 reviews". */
export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${whole(count)} ${count === 1 ? singular : plural}`;
}

/** Returns a length of time in the largest unit that fits, such as "40 minutes" or "1.5 days". */
export function duration(milliseconds: number): string {
  const inUnits = (unit: number, name: string): string =>
    counted(Number((milliseconds / unit).toFixed(milliseconds < 24 * unit ? 1 : 0)), name);
  if (milliseconds < MINUTE) return counted(Math.round(milliseconds / 1000), "second");
  if (milliseconds < HOUR) return counted(Math.round(milliseconds / MINUTE), "minute");
  return milliseconds < DAY ? inUnits(HOUR, "hour") : inUnits(DAY, "day");
}

/**
 * Cuts text to at most `most` characters, ending in an ellipsis. Labels in charts need this, since they cannot wrap.
 */
export function shorten(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/**
 * Breaks a name into lines of `width` characters for a chart. Names are never cut, since two can differ only at the
 * end.
 */
export function onLines(name: string, width: number): string {
  return name.match(new RegExp(`.{1,${width}}`, "gsu"))?.join("\n") ?? "";
}
