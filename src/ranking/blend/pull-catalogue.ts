import { countBefore } from "../../history/count-before.js";
import { byOpening } from "../../history/opening-order.js";
import { isPerson } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../history-index.js";
import { OrderedLists } from "../ordered-lists.js";
import type { Query } from "../ranker.js";
import { Entry, NEVER, type Participation, type Person } from "./entry.js";
import { keysOf, TRAIT_COUNT, writersOf } from "./traits.js";

/**
 * The pull requests since a query's horizon, filed under the keys of their traits and under the people who took part.
 * A pull request is read when a query first needs it. Every answer is for the query last moved to, and leaves out that
 * query's own pull request.
 */
export class PullCatalogue implements IndexView {
  readonly people: Map<Login, Person> = new Map();
  private readonly entries = new Map<number, Entry>();
  private readonly shelves = Array.from({ length: TRAIT_COUNT }, () => new OrderedLists<Entry>(byOpening));
  private readonly activity = new OrderedLists<Participation>(
    (first, second) => first.lastSeenAt - second.lastSeenAt || first.entry.number - second.entry.number,
  );
  private readonly requests = new OrderedLists<Participation>(
    (first, second) => first.askedAt - second.askedAt || first.entry.number - second.entry.number,
  );
  /** Every pull request opened since `horizon` is up to date here, unless it is in `changed`. */
  private horizon: Time = Infinity;
  private readonly changed = new Set<number>();
  private own: Entry | undefined;

  constructor(private readonly index: HistoryIndex) {}

  apply(pull: PullRequest): void {
    if (pull.createdAt >= this.horizon) this.changed.add(pull.number);
  }

  moveTo(query: Query): this {
    this.readSince(this.index.horizon(query));
    this.own = this.entries.get(query.pull.number);
    return this;
  }

  readSince(horizon: Time): void {
    const { index } = this;
    for (const pull of index.pulls.slice(index.positionAt(horizon), index.positionAt(this.horizon))) this.read(pull);
    for (const number of this.changed) {
      const pull = index.get(number)!;
      if (pull.createdAt >= horizon) this.read(pull);
    }
    this.changed.clear();
    this.horizon = horizon;
  }

  /** How many pull requests have a key, and the latest `most` of them, newest first. */
  filedUnder(trait: number, key: string, most: number): { count: number; latest: Entry[] } {
    const { own, horizon } = this;
    const filed = this.shelves[trait]!.get(key);
    const oldest = countBefore(filed, ({ createdAt }) => createdAt < horizon);
    const latest: Entry[] = [];
    for (let position = filed.length - 1; position >= oldest && latest.length < most; position--) {
      if (filed[position] !== own) latest.push(filed[position]!);
    }
    const holdsOwn = own !== undefined && own.createdAt >= horizon && own.keys[trait]!.includes(key);
    return { count: filed.length - oldest - Number(holdsOwn), latest };
  }

  /** The pull requests on which a person last did something, the most recent act first. */
  latestActivity(login: Login, most: number): Participation[] {
    return this.latestIn(this.activity.get(login), most);
  }

  /** The pull requests that a person was last asked to review, newest first. */
  latestRequests(login: Login, most: number): Participation[] {
    return this.latestIn(this.requests.get(login), most);
  }

  /** When a person finished with their first pull request since the horizon. */
  firstSeenAt(login: Login): Time | undefined {
    const list = this.activity.get(login);
    let position = countBefore(list, ({ lastSeenAt }) => lastSeenAt < this.horizon);
    while (position < list.length && !this.isVisible(list[position]!.entry)) position++;
    return list[position]?.lastSeenAt;
  }

  private latestIn(list: readonly Participation[], most: number): Participation[] {
    const latest: Participation[] = [];
    for (let position = list.length - 1; position >= 0 && latest.length < most; position--) {
      const participation = list[position]!;
      if (Math.max(participation.lastSeenAt, participation.askedAt) < this.horizon) break;
      if (this.isVisible(participation.entry)) latest.push(participation);
    }
    return latest;
  }

  private isVisible(entry: Entry): boolean {
    return entry !== this.own && entry.createdAt >= this.horizon;
  }

  private read(pull: PullRequest): void {
    const held = this.entries.get(pull.number);
    const previous = held?.pull;
    if (pull === previous) return;
    const entry = held ?? new Entry(pull);
    this.entries.set(pull.number, entry);
    this.list(entry, "remove");
    entry.read(pull, (login) => this.enrol(login));
    this.list(entry, "add");
    if (!previous || !hasSameKeys(pull, previous)) this.file(entry, keysOf(pull));
  }

  private enrol(login: Login): Person {
    let person = this.people.get(login);
    if (!person) {
      person = { id: this.people.size, login, isHuman: isPerson(login) };
      this.people.set(login, person);
    }
    return person;
  }

  private list({ participations }: Entry, change: "add" | "remove"): void {
    for (const participation of participations) {
      const { person, lastSeenAt, askedAt } = participation;
      if (lastSeenAt > NEVER) this.activity[change](person.login, participation);
      if (askedAt > NEVER) this.requests[change](person.login, participation);
    }
  }

  private file(entry: Entry, keys: string[][]): void {
    this.shelves.forEach((shelf, trait) => {
      for (const key of entry.keys[trait] ?? []) shelf.remove(key, entry);
      for (const key of keys[trait]!) shelf.add(key, entry);
    });
    entry.keys = keys;
  }
}

function hasSameKeys(pull: PullRequest, previous: PullRequest): boolean {
  const formerPaths = ({ renames = [] }: PullRequest): string[] => renames.map(({ from }) => from);
  return (
    pull.title === previous.title &&
    sameStrings(writersOf(pull), writersOf(previous)) &&
    sameStrings(pull.files, previous.files) &&
    sameStrings(pull.laterFiles, previous.laterFiles) &&
    sameStrings(formerPaths(pull), formerPaths(previous))
  );
}

function sameStrings(first: string[], second: string[]): boolean {
  return first === second || (first.length === second.length && first.every((text, at) => text === second[at]));
}
