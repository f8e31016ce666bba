import { countBefore } from "../../history/count-before.js";
import { byOpening } from "../../history/opening-order.js";
import { isPerson } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../history-index.js";
import { OrderedLists } from "../ordered-lists.js";
import type { Query } from "../ranker.js";
import { type CataloguedPerson, NEVER, type Participation, PullSummary } from "./pull-summary.js";
import { keysOf, TRAIT_COUNT, writersOf } from "./traits.js";

/**
 * Indexes recent pull requests by their keys (see `traits.ts`) and by the people who took part. Call `moveTo(query)`
 * first: every answer then covers the time since that query's horizon, and leaves out the query's own pull request. A
 * pull request is summarised only when a query first needs it.
 */
export class PullCatalogue implements IndexView {
  readonly people: Map<Login, CataloguedPerson> = new Map();
  private readonly summaries = new Map<number, PullSummary>();
  private readonly byKey = Array.from({ length: TRAIT_COUNT }, () => new OrderedLists<PullSummary>(byOpening));
  private readonly activity = new OrderedLists<Participation>(
    (first, second) => first.lastSeenAt - second.lastSeenAt || first.summary.number - second.summary.number,
  );
  private readonly requests = new OrderedLists<Participation>(
    (first, second) => first.askedAt - second.askedAt || first.summary.number - second.summary.number,
  );
  /** Every pull request opened since `horizon` is up to date here, unless it is in `changed`. */
  private horizon: Time = Infinity;
  private readonly changed = new Set<number>();
  private own: PullSummary | undefined;

  constructor(private readonly index: HistoryIndex) {}

  apply(pull: PullRequest): void {
    if (pull.createdAt >= this.horizon) this.changed.add(pull.number);
  }

  moveTo(query: Query): this {
    this.readSince(this.index.horizon(query));
    this.own = this.summaries.get(query.pull.number);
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

  /** Returns how many pull requests have this key, and up to `most` of them, newest first. */
  pullsWithKey(trait: number, key: string, most: number): { count: number; latest: PullSummary[] } {
    const { own, horizon } = this;
    const listed = this.byKey[trait]!.get(key);
    const oldest = countBefore(listed, ({ createdAt }) => createdAt < horizon);
    const latest: PullSummary[] = [];
    for (let position = listed.length - 1; position >= oldest && latest.length < most; position--) {
      if (listed[position] !== own) latest.push(listed[position]!);
    }
    const holdsOwn = own !== undefined && own.createdAt >= horizon && own.keys[trait]!.includes(key);
    return { count: listed.length - oldest - Number(holdsOwn), latest };
  }

  /** The pull requests on which a person last did something, the most recent act first. */
  latestActivity(login: Login, most: number): Participation[] {
    return this.latestIn(this.activity.get(login), most);
  }

  /** The pull requests that a person was last asked to review, newest first. */
  latestRequests(login: Login, most: number): Participation[] {
    return this.latestIn(this.requests.get(login), most);
  }

  /**
   * Returns roughly when a person arrived: their last act on the first pull request that they finished with. Returns
   * undefined if they have done nothing since the horizon.
   */
  firstSeenAt(login: Login): Time | undefined {
    const list = this.activity.get(login);
    let position = countBefore(list, ({ lastSeenAt }) => lastSeenAt < this.horizon);
    while (position < list.length && !this.isVisible(list[position]!.summary)) position++;
    return list[position]?.lastSeenAt;
  }

  private latestIn(list: readonly Participation[], most: number): Participation[] {
    const latest: Participation[] = [];
    for (let position = list.length - 1; position >= 0 && latest.length < most; position--) {
      const participation = list[position]!;
      if (Math.max(participation.lastSeenAt, participation.askedAt) < this.horizon) break;
      if (this.isVisible(participation.summary)) latest.push(participation);
    }
    return latest;
  }

  private isVisible(summary: PullSummary): boolean {
    return summary !== this.own && summary.createdAt >= this.horizon;
  }

  private read(pull: PullRequest): void {
    const held = this.summaries.get(pull.number);
    const previous = held?.pull;
    if (pull === previous) return;
    const summary = held ?? new PullSummary(pull);
    this.summaries.set(pull.number, summary);
    this.indexByPeople(summary, "remove");
    summary.read(pull, (login) => this.personFor(login));
    this.indexByPeople(summary, "add");
    if (!previous || !hasSameKeys(pull, previous)) this.indexByKeys(summary, keysOf(pull));
  }

  private personFor(login: Login): CataloguedPerson {
    let person = this.people.get(login);
    if (!person) {
      person = { id: this.people.size, login, isHuman: isPerson(login) };
      this.people.set(login, person);
    }
    return person;
  }

  private indexByPeople({ participations }: PullSummary, change: "add" | "remove"): void {
    for (const participation of participations) {
      const { person, lastSeenAt, askedAt } = participation;
      if (lastSeenAt > NEVER) this.activity[change](person.login, participation);
      if (askedAt > NEVER) this.requests[change](person.login, participation);
    }
  }

  private indexByKeys(summary: PullSummary, keys: string[][]): void {
    this.byKey.forEach((lists, trait) => {
      for (const key of summary.keys[trait] ?? []) lists.remove(key, summary);
      for (const key of keys[trait]!) lists.add(key, summary);
    });
    summary.keys = keys;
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
