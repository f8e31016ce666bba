// The simulated world in which people obey whoever chooses their reviewers, and the figures that judge that chooser.
import { mean, standardDeviation } from "simple-statistics";
import { BULK_FILE_COUNT } from "../history/clean.js";
import { countBefore } from "../history/count-before.js";
import { byOpening } from "../history/opening-order.js";
import { isPersonIn } from "../history/people.js";
import { DAY, type Span, type Time, YEAR } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { gini } from "../policy/gini.js";
import { Z_95 } from "./confidence.js";
import { frequencies } from "./frequencies.js";
import type { ObeyedFigures, Picks } from "./result.js";
import { actualReviewers } from "./truth.js";

/** A quarter's regular reviewers are those who really reviewed at least this many of the pull requests opened in it. */
export const REVIEWS_OF_A_REGULAR: number = 3;
/** Someone answers a request if they really wrote or reviewed a pull request that opened within this time of it. */
const NEAR = 7 * DAY;
/** Someone who has not reviewed in the past year can be asked if they opened this many pull requests in it. */
const ACCESS_PULLS = 3;

/** A pull request in the simulation. */
export interface SimulatedPull {
  pull: PullRequest;
  /**
   * The quarter's regular reviewers, which may include the author. They are known only in hindsight, so the bot never
   * sees them.
   */
  regulars: ReadonlySet<Login>;
  /**
   * How many people to pick: the number of regulars who really reviewed it. It is 0 before the span, and without files.
   */
  wanted: number;
}

export class ObeyedWorld {
  /** Every pull request opened before the span's end, in order. */
  readonly simulated: SimulatedPull[];
  private readonly openingsOf = new Map<Login, Time[]>();
  /**
   * When each person reviewed, or opened a pull request, oldest first. `needed` of those within a year give them
   * access.
   */
  private readonly records: { login: Login; times: Time[]; needed: number }[];

  /** `pulls` are uncleaned. */
  constructor(pulls: readonly PullRequest[], span: Span) {
    const inOrder = pulls.toSorted(byOpening);
    const reviewsByQuarter = new Map<number, Login[]>();
    const [reviewed, wrote] = [new Map<Login, Time[]>(), new Map<Login, Time[]>()];
    for (const pull of inOrder) {
      const reviewers = actualReviewers(pull);
      for (const { by, at } of pull.reviews) if (reviewers.includes(by)) listAt(reviewed, by).push(at);
      if (isPersonIn(pull, pull.author)) listAt(wrote, pull.author).push(pull.createdAt);
      listAt(reviewsByQuarter, quarterOf(pull)).push(...reviewers);
      for (const login of [pull.author, ...reviewers]) listAt(this.openingsOf, login).push(pull.createdAt);
    }
    this.records = [
      ...Array.from(reviewed, ([login, times]) => ({
        login,
        times: times.sort((one, other) => one - other),
        needed: 1,
      })),
      ...Array.from(wrote, ([login, times]) => ({ login, times, needed: ACCESS_PULLS })),
    ].filter(({ times, needed }) => times.length >= needed);
    const regularsIn = new Map(Array.from(reviewsByQuarter, ([quarter, reviews]) => [quarter, regularsAmong(reviews)]));
    this.simulated = inOrder
      .filter(({ createdAt }) => createdAt < span.to)
      .map((pull) => {
        const regulars = regularsIn.get(quarterOf(pull))!;
        const isOffered = pull.createdAt >= span.from && pull.files.length > 0;
        return {
          pull,
          regulars,
          wanted: isOffered ? actualReviewers(pull).filter((login) => regulars.has(login)).length : 0,
        };
      });
  }

  /**
   * Returns the people who have write access at a given time, going by the real record of the year before it. So people
   * who have left can still be asked, and a newcomer cannot until they have shown up.
   */
  accessAt(now: Time): Set<Login> {
    const people = new Set<Login>();
    for (const { login, times, needed } of this.records) {
      if ((times[countBefore(times, (time) => time < now) - needed] ?? -Infinity) > now - YEAR) people.add(login);
    }
    return people;
  }

  /** Whether someone who is requested goes on to review. It looks at the future, so a chooser must not call it. */
  answers(login: Login, { createdAt }: PullRequest): boolean {
    const openings = this.openingsOf.get(login) ?? [];
    return (openings[countBefore(openings, (time) => time < createdAt - NEAR)] ?? Infinity) <= createdAt + NEAR;
  }

  /** Calls `choose` for each pull request that needs picks, in order, and returns the picks. */
  picksBy(choose: (simulatedPull: SimulatedPull) => Login[]): Picks[] {
    return this.simulated.flatMap((simulatedPull) =>
      simulatedPull.wanted > 0 ? { number: simulatedPull.pull.number, picked: choose(simulatedPull) } : [],
    );
  }

  /**
   * Returns the figures for these picks. They replace the regulars who really reviewed, and any other reviewers stay.
   */
  measure(picks: readonly Picks[]): ObeyedFigures {
    const pickedFor = new Map(picks.map(({ number, picked }) => [number, picked]));
    const memory = new FileMemory();
    const coverages: Coverage[] = [];
    const [silences, ginis, busiest, risks]: [number[], number[], number[], number[]] = [[], [], [], []];
    let requests: Login[] = [];
    this.simulated.forEach(({ pull, regulars, wanted }, position) => {
      let reviewers = actualReviewers(pull);
      if (wanted > 0) {
        const picked = pickedFor.get(pull.number) ?? [];
        const answering = picked.filter((login) => this.answers(login, pull));
        requests.push(...picked);
        silences.push(...picked.map((login) => Number(!answering.includes(login))));
        reviewers = [...reviewers.filter((login) => !regulars.has(login)), ...answering];
        const coverage = coverageOf(pull, regulars, reviewers, memory);
        if (coverage) coverages.push(coverage);
      }
      memory.learn(pull, [pull.author, ...reviewers]);
      const next = this.simulated[position + 1]?.pull;
      if (requests.length === 0 || (next && quarterOf(next) === quarterOf(pull))) return;
      const counts = frequencies(requests);
      ginis.push(gini(Array.from(regulars, (login) => counts.get(login) ?? 0)));
      busiest.push(Math.max(...counts.values()) / requests.length);
      risks.push(memory.shareAtRisk(regulars, pull.createdAt));
      requests = [];
    });
    const known = coverages.map(({ expertise }) => expertise);
    return {
      expertise: 100 * meanOf(known),
      depth: 100 * meanOf(coverages.map(({ depth }) => depth)),
      strangers: 100 * meanOf(known.map((share) => Number(share === 0))),
      silent: 100 * meanOf(silences),
      gini: 100 * meanOf(ginis),
      busiest: 100 * meanOf(busiest),
      atRisk: 100 * meanOf(risks),
      expertiseMargin: known.length > 1 ? (100 * Z_95 * standardDeviation(known)) / Math.sqrt(known.length) : 100,
    };
  }
}

/** Returns the regulars who really reviewed. */
export function realChoice({ pull, regulars }: SimulatedPull): Login[] {
  return actualReviewers(pull).filter((login) => regulars.has(login));
}

/** Returns the regulars other than the author, with whoever was asked longest ago first. Ties are in order of login. */
export function inRotation(regulars: ReadonlySet<Login>, author: Login, askedAt: ReadonlyMap<Login, Time>): Login[] {
  return [...regulars]
    .filter((login) => login !== author)
    .sort((first, second) => (askedAt.get(first) ?? 0) - (askedAt.get(second) ?? 0) || (first < second ? -1 : 1));
}

/**
 * GitHub's round robin, which picks whoever was asked longest ago. It knows the regulars, since a person would list
 * them.
 */
export function roundRobin(): (simulatedPull: SimulatedPull) => Login[] {
  const askedAt = new Map<Login, Time>();
  return ({ pull, regulars, wanted }) => {
    const picked = inRotation(regulars, pull.author, askedAt).slice(0, wanted);
    for (const login of picked) askedAt.set(login, pull.createdAt);
    return picked;
  };
}

/**
 * How well one pull request's reviewers knew it. Each is a mean over the files that a regular other than the author
 * knew.
 */
interface Coverage {
  /** 1 if a reviewer knew the file, and otherwise 0. */
  expertise: number;
  /** The most changes that any reviewer had to the file, divided by the most that any regular had. */
  depth: number;
}

function coverageOf(
  pull: PullRequest,
  regulars: ReadonlySet<Login>,
  reviewers: readonly Login[],
  memory: FileMemory,
): Coverage | undefined {
  if (pull.files.length > BULK_FILE_COUNT) return undefined;
  const depths = pull.files.flatMap((path) => {
    let [possible, reached] = [0, 0];
    for (const [login, changes] of memory.knowersOf(path, pull.createdAt)) {
      if (regulars.has(login) && login !== pull.author) possible = Math.max(possible, changes);
      if (reviewers.includes(login)) reached = Math.max(reached, changes);
    }
    return possible > 0 ? Math.min(1, reached / possible) : [];
  });
  if (depths.length === 0) return undefined;
  return { expertise: mean(depths.map((depth) => Number(depth > 0))), depth: mean(depths) };
}

/** People know a file for a year from the opening of a pull request that changed it, unless that was a bulk change. */
class FileMemory {
  private readonly changes = new Map<string, { at: Time; people: readonly Login[] }[]>();

  learn({ files, createdAt }: PullRequest, people: readonly Login[]): void {
    if (files.length > BULK_FILE_COUNT) return;
    for (const path of files) listAt(this.changes, path).push({ at: createdAt, people });
  }

  /**
   * Returns how many of a file's changes in the past year each person wrote or reviewed. `now` must not move backwards.
   */
  knowersOf(path: string, now: Time): Map<Login, number> {
    const changes = this.changes.get(path) ?? [];
    changes.splice(
      0,
      countBefore(changes, ({ at }) => now - at >= YEAR),
    );
    const knowers = new Map<Login, number>();
    for (const { people } of changes) for (const login of people) knowers.set(login, (knowers.get(login) ?? 0) + 1);
    return knowers;
  }

  /** Returns the share of the past year's files that at most one regular knows. */
  shareAtRisk(regulars: ReadonlySet<Login>, now: Time): number {
    const known = Array.from(this.changes.keys(), (path) => this.knowersOf(path, now)).filter(({ size }) => size > 0);
    return meanOf(
      known.map((knowers) => Number([...knowers.keys()].filter((login) => regulars.has(login)).length <= 1)),
    );
  }
}

function regularsAmong(reviews: readonly Login[]): Set<Login> {
  return new Set([...frequencies(reviews)].flatMap(([login, count]) => (count >= REVIEWS_OF_A_REGULAR ? login : [])));
}

function quarterOf({ createdAt }: PullRequest): number {
  const date = new Date(createdAt);
  return 4 * date.getUTCFullYear() + Math.floor(date.getUTCMonth() / 3);
}

function meanOf(values: number[]): number {
  return values.length > 0 ? mean(values) : 0;
}

function listAt<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  if (!lists.has(key)) lists.set(key, []);
  return lists.get(key)!;
}
