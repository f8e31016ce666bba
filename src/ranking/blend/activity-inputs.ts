import { DAY, HOUR, type Time, YEAR } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { InputGroup, InputSet, InputSource } from "./input-set.js";
import { NEVER, type Participation, type PullSummary } from "./pull-summary.js";
import { openingCommitters, writersOf } from "./traits.js";

const PULLS_READ = 48;

/** The writers of the change being ranked, and what they have been doing. */
interface Writers {
  logins: Login[];
  committers: Login[];
  activity: Participation[];
  summaries: Set<PullSummary>;
}

/** One person's latest pull requests, summed up. Ages are from the query, and infinite for what never happened. */
class ActivitySummary {
  pulls = 0;
  own = 0;
  reviewed = 0;
  /** How many pull requests they took part in, with older ones fading over days, and over weeks. */
  days = 0;
  weeks = 0;
  /** Their acts on those pull requests, fading within a day or two, and all those on other people's. */
  acts = 0;
  actsForOthers = 0;
  /** On how many of the last 14 days they were active. */
  activeDays = 0;
  /** How often they have acted at the time of day of the next 3 hours, and of the 6 hours after those. */
  soon = 0;
  later = 0;
  sinceSeen = Infinity;
  sinceOpened = Infinity;
  sinceReviewed = Infinity;
  sinceCommented = Infinity;
  /**
   * The time since they acted on a writer's pull request, since they acted on another one that a writer took part in,
   * and since a writer acted on one of theirs.
   */
  sinceForWriters = Infinity;
  sinceBesideWriters = Infinity;
  sinceFromWriters = Infinity;
  fromWriters = 0;
  /** `span` is the age of the oldest pull request read here, and `tenure` is the time since the person arrived. */
  span = 0;
  readonly tenure: Time;
  readonly committedHere: boolean;
  readonly authorsReviewed: Set<number> = new Set();

  constructor(login: Login, { catalogue, query: { at } }: InputSource, writers: Writers) {
    this.tenure = Math.max(0, at - (catalogue.firstSeenAt(login) ?? at));
    this.committedHere = writers.committers.includes(login);
    for (const participation of catalogue.latestActivity(login, PULLS_READ)) this.add(participation, at, writers);
    for (const { summary, lastSeenAt } of writers.activity) {
      if (summary.author.login !== login) continue;
      const age = Math.max(0, at - lastSeenAt);
      this.sinceFromWriters = Math.min(this.sinceFromWriters, age);
      this.fromWriters += faded(age, 30 * DAY);
    }
  }

  /** Participations must be added newest first. */
  private add(
    { summary, person, acts, comments, lastSeenAt, reviewedAt }: Participation,
    at: Time,
    writers: Writers,
  ): void {
    const age = Math.max(0, at - lastSeenAt);
    if (age < 14 * DAY && (this.pulls === 0 || Math.floor(age / DAY) > Math.floor(this.span / DAY))) this.activeDays++;
    this.pulls++;
    this.span = age;
    this.sinceSeen = Math.min(this.sinceSeen, age);
    this.days += faded(age, 3 * DAY);
    this.weeks += faded(age, 30 * DAY);
    this.acts += Math.sqrt(acts) * faded(age, DAY);
    this.addTimeOfDay(age);
    if (summary.author === person) {
      this.own++;
      this.sinceOpened = Math.min(this.sinceOpened, Math.max(0, at - summary.createdAt));
      this.addTimeOfDay(Math.max(0, at - summary.createdAt));
      return;
    }
    this.actsForOthers += Math.sqrt(acts);
    if (comments > 0) this.sinceCommented = Math.min(this.sinceCommented, age);
    if (reviewedAt > NEVER) {
      this.reviewed++;
      this.sinceReviewed = Math.min(this.sinceReviewed, Math.max(0, at - reviewedAt));
      this.addTimeOfDay(Math.max(0, at - reviewedAt));
      this.authorsReviewed.add(summary.author.id);
    }
    if (writers.logins.includes(summary.author.login)) this.sinceForWriters = Math.min(this.sinceForWriters, age);
    else if (age < this.sinceBesideWriters && writers.summaries.has(summary)) this.sinceBesideWriters = age;
  }

  private addTimeOfDay(age: Time): void {
    const days = age / DAY;
    const hoursAhead = 24 * (Math.ceil(days) - days);
    if (hoursAhead < 3) this.soon++;
    else if (hoursAhead < 9) this.later++;
  }
}

function faded(age: Time, scale: Time): number {
  const root = 1 + age / scale;
  return 1 / (root * root);
}

/** Returns 1 for this very moment, falling to 0 for two years ago or never. */
function recency(age: Time): number {
  return Math.max(0, 1 - Math.log(1 + age / (HOUR / 4)) / 11);
}

function count(value: number): number {
  return Math.log(1 + value) / 3;
}

// The constants in each ratio smooth it, so that a person with a short record stays near the middle.
const COLUMNS: [group: InputGroup, name: string, read: (person: ActivitySummary, source: InputSource) => number][] = [
  ["activity", "last seen", ({ sinceSeen }) => recency(sinceSeen)],
  ["activity", "last reviewed", ({ sinceReviewed }) => recency(sinceReviewed)],
  ["activity", "last opened", ({ sinceOpened }) => recency(sinceOpened)],
  [
    "activity",
    "last commented",
    ({ sinceCommented }, { tallies }) => (tallies.hasComments ? recency(sinceCommented) : NaN),
  ],
  ["activity", "acts, hours", ({ acts }) => count(acts)],
  [
    "activity",
    "acts per joined",
    ({ actsForOthers, pulls, own }, { tallies }) =>
      tallies.hasComments ? Math.log((actsForOthers + 1.5) / (pulls - own + 1)) : NaN,
  ],
  ["activity", "pull requests, days", ({ days }) => count(days)],
  ["activity", "pull requests, weeks", ({ weeks }) => count(weeks)],
  ["activity", "active days", ({ activeDays }) => activeDays / 14],
  ["activity", "days spanned", ({ span }) => count(span / DAY) / 2],
  ["activity", "tenure", ({ tenure }) => count(Math.min(tenure, YEAR) / DAY) / 2],
  ["activity", "next 3 hours", ({ soon, pulls }) => (soon + 1) / (pulls + 4)],
  ["activity", "3 to 9 hours on", ({ later, pulls }) => (later + 1) / (pulls + 2) / 2],
  ["activity", "own work", ({ own, pulls }) => (own + 1) / (pulls + 2)],
  // Someone who reviews all comers is a better bet for a stranger's change than their share suggests.
  ["activity", "authors per review", ({ authorsReviewed, reviewed }) => (authorsReviewed.size + 1) / (reviewed + 3)],
  [
    "activity",
    "reviewed per joined",
    ({ reviewed, pulls, own }, { tallies }) => (tallies.hasComments ? (reviewed + 1) / (pulls - own + 2) : NaN),
  ],
  ["author", "committed here", ({ committedHere }) => Number(committedHere)],
  ["author", "last for writer", ({ sinceForWriters }) => recency(sinceForWriters)],
  ["author", "last beside writer", ({ sinceBesideWriters }) => recency(sinceBesideWriters)],
  ["author", "last from writer", ({ sinceFromWriters }) => recency(sinceFromWriters)],
  ["author", "from writer, weeks", ({ fromWriters }) => count(fromWriters)],
];

/** What each person has been doing lately, when, and with whom. */
export const ACTIVITY_INPUTS: InputSet = {
  inputs: COLUMNS.map(([group, name]) => ({ group, name })),
  measure(source: InputSource): number[][] {
    const { catalogue, query, shortlist } = source;
    const logins = writersOf(query.pull);
    const activity = logins.flatMap((writer) => catalogue.latestActivity(writer, PULLS_READ));
    const summaries = new Set(activity.map(({ summary }) => summary));
    const writers = { logins, committers: openingCommitters(query.pull), activity, summaries };
    const people = shortlist.map((login) => new ActivitySummary(login, source, writers));
    return COLUMNS.map(([, , read]) => people.map((person) => read(person, source)));
  },
};
