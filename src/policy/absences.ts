// When each person is away, and how many of their working days pass between two times. It joins the config's absences
// with those that people booked.

import { nameKey } from "../history/people.js";
import { DAY, type Span, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { startOfDate } from "./calendar.js";
import type { Config } from "./config/schema.js";
import type { NameResolver } from "./name-resolver.js";
import type { BookedAbsence } from "./types.js";
import { afterWorkingDays, workingDaysBetween } from "./working-time.js";

/** An absence longer than this is long on any schedule, so its working days need not be counted. */
const SURELY_LONG = 60 * DAY;

export class Absences {
  private readonly booked = new Map<string, Span[]>();
  private readonly joined = new Map<string, Span[]>();

  constructor(
    config: Config,
    private readonly resolver: NameResolver,
    absences: readonly BookedAbsence[] = [],
  ) {
    const book = (key: string, span: Span): unknown => this.booked.set(key, [...(this.booked.get(key) ?? []), span]);
    for (const absence of absences) book(nameKey(absence.login), absence);
    for (const absence of config.absences) {
      for (const key of resolver.expand(absence.who))
        book(key, absenceSpan(absence, resolver.settingsOf(key).timezone));
    }
  }

  /** Returns the absence that the person is in at this time, if any. */
  absenceAt(login: Login, at: Time): Span | undefined {
    return this.booked.size > 0 ? this.absencesOf(login).find(({ from, to }) => from <= at && at < to) : undefined;
  }

  /** Returns how many working days the person will miss before they are back at work: 0 for someone who is here. */
  workingDaysLeftAway(login: Login, at: Time): number {
    if (!this.absenceAt(login, at)) return 0;
    const back = this.after(login, at, 0);
    return back - at > SURELY_LONG ? Infinity : workingDaysBetween(at, back, this.resolver.settingsOf(login));
  }

  /**
   * Returns the time at which the person will have worked `workingDays` since `from`. Days away do not count. It is
   * Infinity if an absence without an end comes first.
   */
  after(login: Login, from: Time, workingDays: number): Time {
    return afterWorkingDays(from, workingDays, this.resolver.settingsOf(login), this.absencesOf(login));
  }

  /** Returns the person's absences, earliest first. Absences that touch or overlap are joined into one. */
  private absencesOf(login: Login): Span[] {
    const key = nameKey(login);
    const booked = this.booked.get(key);
    if (!booked) return [];
    if (!this.joined.has(key)) {
      const spans: Span[] = [];
      for (const { from, to } of booked.toSorted((first, second) => first.from - second.from || 0)) {
        const last = spans.at(-1);
        if (last && from <= last.to) last.to = Math.max(last.to, to);
        else if (from < to) spans.push({ from, to });
      }
      this.joined.set(key, spans);
    }
    return this.joined.get(key)!;
  }
}

/** Returns the span from the start of an absence's first day to the end of its last, in the person's time zone. */
export function absenceSpan(
  { from, until }: Pick<Config["absences"][number], "from" | "until">,
  timezone?: string,
): Span {
  // Looking up a zone is slow, and most people have none.
  const startOf = (date: Time): Time => (timezone ? startOfDate(date, timezone) : date);
  return {
    from: from ? startOf(Date.parse(from)) : -Infinity,
    to: until ? startOf(Date.parse(until) + DAY) : Infinity,
  };
}
