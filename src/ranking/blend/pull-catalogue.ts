import { byOpening } from "../../history/opening-order.js";
import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { IndexView } from "../history-index.js";
import { OrderedLists } from "../ordered-lists.js";
import { participationIn } from "./participation.js";
import { pathKeys, peopleKeys, sizeOf, TRAITS, type Trait, type TraitKeys, writersOf } from "./traits.js";

/** A position in `PullCatalogue.logins`. */
type Person = number;

/**
 * The numbers that make up a person's part in one pull request. A query reads thousands
 * of parts, so they lie in one run of numbers and not in objects.
 */
export const PART = {
  person: 0,
  reviewed: 1,
  /** Reviewed or commented. */
  joined: 2,
  /** The logarithm of their comment count, if they reviewed. */
  feedback: 3,
  lastSeenAt: 4,
  length: 5,
} as const;

/** A pull request boiled down to who took part. */
export class Entry {
  author: Person = 0;
  writers: Person[] = [];
  /** One `PART` after another. */
  parts: number[] = [];
  /** 1 if anyone reviewed it, else 0. */
  reviewed = 0;
  reviewers = 0;
  size = 0;
  /** When its latest reviewer came, or else when it opened. Its age counts from here. */
  freshAt: Time = 0;
  /** Its keys for each of `TRAITS`. */
  readonly keys: string[][] = TRAITS.map(() => []);
  /** Scratch space: its row in the neighbourhood being gathered, and -1 at all other times. */
  row = -1;

  constructor(
    readonly number: number,
    readonly createdAt: Time,
  ) {}
}

/** Every pull request, filed under the keys of its traits. */
export class PullCatalogue implements IndexView {
  readonly logins: Login[] = [];
  private readonly people = new Map<Login, Person>();
  private readonly entries = new Map<number, Entry>();
  private readonly shelves = new Map(TRAITS.map((trait) => [trait, new OrderedLists<Entry>(byOpening)]));

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    const entry = this.entries.get(pull.number) ?? new Entry(pull.number, pull.createdAt);
    this.entries.set(pull.number, entry);
    const participation = participationIn(pull);
    entry.author = this.enrol(pull.author);
    entry.writers = writersOf(pull).map((login) => this.enrol(login));
    const parts: number[] = [];
    for (const { login, reviewedAt, comments, lastSeenAt } of participation) {
      const reviewed = reviewedAt === undefined ? 0 : 1;
      parts.push(this.enrol(login), reviewed, 1, reviewed * Math.log1p(comments), lastSeenAt);
    }
    // A copy has no spare room.
    entry.parts = parts.slice();
    const reviewers = participation.filter(({ reviewedAt }) => reviewedAt !== undefined);
    entry.reviewed = Math.min(1, reviewers.length);
    entry.reviewers = reviewers.length;
    entry.size = sizeOf(pull);
    entry.freshAt = participation.reduce((latest, { reviewedAt = 0 }) => Math.max(latest, reviewedAt), pull.createdAt);
    this.file(entry, peopleKeys(pull));
    if (!previous || !samePaths(pull, previous)) this.file(entry, pathKeys(pull));
  }

  /** Oldest first. */
  filedUnder(trait: Trait, key: string): readonly Entry[] {
    return this.shelves.get(trait)!.get(key);
  }

  personOf(login: Login): Person | undefined {
    return this.people.get(login);
  }

  private enrol(login: Login): Person {
    if (!this.people.has(login)) this.people.set(login, this.logins.push(login) - 1);
    return this.people.get(login)!;
  }

  private file(entry: Entry, traitKeys: TraitKeys): void {
    for (const [trait, keys] of traitKeys) {
      const filed = entry.keys[TRAITS.indexOf(trait)]!;
      if (sameStrings(filed, keys)) continue;
      const shelf = this.shelves.get(trait)!;
      for (const key of filed) shelf.remove(key, entry);
      for (const key of keys) shelf.add(key, entry);
      entry.keys[TRAITS.indexOf(trait)] = keys;
    }
  }
}

function samePaths(pull: PullRequest, previous: PullRequest): boolean {
  return (
    pull.renames === previous.renames &&
    sameStrings(pull.files, previous.files) &&
    sameStrings(pull.laterFiles, previous.laterFiles)
  );
}

function sameStrings(first: string[], second: string[]): boolean {
  return first === second || (first.length === second.length && first.every((text, at) => text === second[at]));
}
