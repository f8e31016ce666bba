import { DAY, HOUR, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { ActivityLog, type Deed } from "./activity-log.js";
import { Habits } from "./habits.js";
import { Manner } from "./manner.js";
import type { InputGroup, Scene, Signals } from "./scene.js";
import { openingCommits, writersOf } from "./traits.js";

const DEEDS_READ = 200;
const WRITERS_DEEDS_READ = 60;
const WRITERS_READ = 5;

/** Some of a person's deeds: how many there are under half-lives of 2 and 16 days, and how recent the last one is. */
class Trail {
  days = 0;
  weeks = 0;
  private youngest = Infinity;

  add(age: Time, faded: number): void {
    const fourth = faded * faded * faded * faded;
    this.days += fourth * fourth;
    this.weeks += faded;
    if (age < this.youngest) this.youngest = age;
  }

  /** From 1 for this very moment down to 0 for two years ago or never. */
  recency(): number {
    return Math.max(0, 1 - Math.log1p(this.youngest / (HOUR / 4)) / 11);
  }
}

interface Person {
  all: Trail;
  byKind: Record<Deed["kind"], Trail>;
  /** On the writers' pull requests. */
  forWriters: Trail;
  /** On other pull requests that the writers lately took part in. */
  besideWriters: Trail;
  /** The writers' deeds on this person's pull requests. */
  fromWriters: Trail;
  habits: Habits;
  manner: Manner;
  committedHere: boolean;
  deeds: number;
  /** How far back those deeds go. */
  span: Time;
}

const count = (value: number): number => Math.log1p(value) / 3;
const lift = (value: number): number => Math.sqrt(value) / 2;

const SIGNALS: [group: InputGroup, name: string, read: (person: Person) => number][] = [
  ["activity", "last seen", ({ all }) => all.recency()],
  ["activity", "last opened", ({ byKind }) => byKind.opened.recency()],
  ["activity", "last reviewed", ({ byKind }) => byKind.reviewed.recency()],
  ["activity", "last commented", ({ byKind }) => byKind.commented.recency()],
  ["activity", "deeds, days", ({ all }) => count(all.days)],
  ["activity", "deeds, weeks", ({ all }) => count(all.weeks)],
  ["activity", "deeds, ever", ({ deeds }) => count(deeds) / 2],
  ["activity", "days spanned", ({ span }) => count(span / DAY) / 2],
  ["activity", "reviews, days", ({ byKind }) => count(byKind.reviewed.days)],
  ["activity", "reviews among deeds", ({ all, byKind }) => byKind.reviewed.weeks / (all.weeks + 1)],
  ["activity", "active days in 7", ({ habits }) => habits.activeDays(7)],
  ["activity", "active days in 30", ({ habits }) => habits.activeDays(30)],
  ["manner", "pull requests reviewed", ({ manner }) => Math.log1p(manner.reviewed) / 5],
  ["manner", "authors reviewed", ({ manner }) => Math.log1p(manner.authors()) / 4],
  ["manner", "authors per review", ({ manner }) => manner.authorsPerReview()],
  ["manner", "loyalty", ({ manner }) => Math.sqrt(manner.loyalty())],
  ["manner", "own work", ({ manner }) => manner.shareOnOwnWork()],
  ["manner", "deeds per joined", ({ manner }) => Math.log(manner.deedsPerJoined()) / 1.5],
  ["manner", "reviewed per joined", ({ manner }) => manner.reviewedPerJoined()],
  ["author", "committed here", ({ committedHere }) => Number(committedHere)],
  ["author", "last for writer", ({ forWriters }) => forWriters.recency()],
  ["author", "for writer, days", ({ forWriters }) => count(forWriters.days)],
  ["author", "for writer, weeks", ({ forWriters }) => count(forWriters.weeks)],
  ["author", "last beside writer", ({ besideWriters }) => besideWriters.recency()],
  ["author", "beside writer, days", ({ besideWriters }) => count(besideWriters.days)],
  ["author", "beside writer, weeks", ({ besideWriters }) => count(besideWriters.weeks)],
  ["author", "last from writer", ({ fromWriters }) => fromWriters.recency()],
  ["author", "from writer, weeks", ({ fromWriters }) => count(fromWriters.weeks)],
  ["timing", "next hour", ({ habits }) => lift(habits.hoursAhead(0, 1))],
  ["timing", "1 to 3 hours on", ({ habits }) => lift(habits.hoursAhead(1, 3))],
  ["timing", "3 to 6 hours on", ({ habits }) => lift(habits.hoursAhead(3, 6))],
  ["timing", "6 to 12 hours on", ({ habits }) => lift(habits.hoursAhead(6, 12))],
  ["timing", "12 to 21 hours on", ({ habits }) => lift(habits.hoursAhead(12, 21))],
  ["timing", "last 3 hours", ({ habits }) => lift(habits.hoursAhead(21, 24))],
  ["timing", "weekday", ({ habits }) => lift(habits.weekday())],
  ["timing", "part of week", ({ habits }) => lift(habits.partOfWeek())],
];

/** What each person has been doing lately, when, and with whom. */
export const ACTIVITY_SIGNALS: Signals = {
  inputs: SIGNALS.map(([group, name]) => ({ group, name })),
  measure(scene: Scene): number[][] {
    const people = observe(scene);
    return SIGNALS.map(([, , read]) => people.map(read));
  },
};

function observe({ index, query, logins }: Scene): Person[] {
  const log = index.view(ActivityLog);
  const writers = writersOf(query.pull).slice(0, WRITERS_READ);
  const writersDeeds = writers.flatMap((writer) => log.latest(writer, query, WRITERS_DEEDS_READ));
  const writersPulls = new Set(writersDeeds.map((deed) => deed.pull));
  const committers = new Set(openingCommits(query.pull).map((commit) => commit.by));

  return logins.map((login: Login): Person => {
    const deeds = log.latest(login, query, DEEDS_READ);
    const person = {
      all: new Trail(),
      byKind: { opened: new Trail(), reviewed: new Trail(), commented: new Trail(), committed: new Trail() },
      forWriters: new Trail(),
      besideWriters: new Trail(),
      fromWriters: new Trail(),
      habits: new Habits(deeds, query.at),
      manner: new Manner(deeds),
      committedHere: committers.has(login),
      deeds: deeds.length,
      span: query.at - (deeds.at(-1)?.at ?? query.at),
    };
    for (const { at, kind, author, pull } of deeds) {
      const age = query.at - at;
      const faded = fade(age);
      person.all.add(age, faded);
      person.byKind[kind].add(age, faded);
      if (writers.includes(author)) person.forWriters.add(age, faded);
      else if (writersPulls.has(pull)) person.besideWriters.add(age, faded);
    }
    for (const { at, author } of writersDeeds) {
      if (author === login) person.fromWriters.add(query.at - at, fade(query.at - at));
    }
    return person;
  });
}

function fade(age: Time): number {
  return Math.exp((-Math.LN2 * age) / (16 * DAY));
}
