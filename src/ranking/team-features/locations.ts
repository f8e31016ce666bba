import { isPerson, nameKey } from "../../history/people.js";
import { DAY, HOUR, type Time, YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import { Profiles } from "./profiles.js";
import { SlidingWindow } from "./sliding-window.js";

const MIN_EVENTS = 5;
/** People whose days centre within this many hours of each other are taken to share a location. */
const SAME_ZONE_HOURS = 2;
const HOURS_A_DAY = DAY / HOUR;
const angleOf = (hours: number): number => (2 * Math.PI * hours) / HOURS_A_DAY;
// These are whole numbers, so that sums are exact in any order.
const CLOCK_FACE = Array.from({ length: HOURS_A_DAY }, (_, hour) => ({
  cosine: Math.round(1000 * Math.cos(angleOf(hour))),
  sine: Math.round(1000 * Math.sin(angleOf(hour))),
}));

/** The circular mean of the hours at which each person was active in the last year. */
class ActiveHours extends SlidingWindow {
  private readonly sums = new Map<Login, { cosine: number; sine: number; events: number }>();

  constructor(index: HistoryIndex) {
    super(index, YEAR);
  }

  /** Returns the mean hour as an angle on a 24-hour clock, or NaN for someone with too few events. */
  middleOfDay(login: Login): number {
    const sum = this.sums.get(login);
    return sum && sum.events >= MIN_EVENTS ? Math.atan2(sum.sine, sum.cosine) : NaN;
  }

  protected count(pull: PullRequest, sign: 1 | -1): void {
    if (isPerson(pull.author)) this.countEvent(pull.author, pull.createdAt, sign);
    for (const { by, at } of pull.reviews) this.countEvent(by, at, sign);
    for (const { by, at } of pull.comments) this.countEvent(by, at, sign);
  }

  private countEvent(login: Login, at: Time, sign: 1 | -1): void {
    let sum = this.sums.get(login);
    if (!sum) {
      sum = { cosine: 0, sine: 0, events: 0 };
      this.sums.set(login, sum);
    }
    const { cosine, sine } = CLOCK_FACE.at(Math.floor(at / HOUR) % HOURS_A_DAY)!;
    sum.cosine += sign * cosine;
    sum.sine += sign * sine;
    sum.events += sign;
  }
}

/** 1 if a person works where the author does, 0 if not, NaN if unknown. */
export function sameLocationAsAuthor(index: HistoryIndex, query: Query): (login: Login) => number {
  const profiles = index.view(Profiles);
  const hours = index.view(ActiveHours).moveTo(query);
  const placeOf = (login: Login): string | undefined =>
    query.context.locations?.get(login) ?? profiles.stated("location", login, query);
  const authorPlace = placeOf(query.pull.author);
  const authorMiddle = hours.middleOfDay(query.pull.author);
  return (login: Login): number => {
    const place = authorPlace && placeOf(login);
    if (authorPlace && place) return Number(nameKey(place) === nameKey(authorPlace));
    const closeness = Math.cos(hours.middleOfDay(login) - authorMiddle);
    return Number.isNaN(closeness) ? NaN : Number(closeness >= Math.cos(angleOf(SAME_ZONE_HOURS)));
  };
}
