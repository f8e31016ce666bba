import { HOUR, type Time } from "../../history/time.js";
import type { Activity, Login, PullRequest } from "../../history/types.js";
import type { IndexView } from "../history-index.js";
import { MEMORY } from "../history-index.js";
import { OrderedLists } from "../ordered-lists.js";
import type { Query } from "../ranker.js";

const DEEDS = ["opened", "reviewed", "commented", "committed"] as const;

export interface Deed {
  by: Login;
  at: Time;
  kind: (typeof DEEDS)[number];
  pull: number;
  /** Whose pull request it was. */
  author: Login;
}

/** What each person did, in time order. */
export class ActivityLog implements IndexView {
  private readonly lists = new OrderedLists<Deed>(inTimeOrder);
  private readonly byPull = new Map<number, Deed[]>();

  apply(pull: PullRequest): void {
    const logged = this.byPull.get(pull.number) ?? [];
    const deeds = deedsIn(pull);
    // Nearly every update only appends, so the common start is left in place.
    let kept = 0;
    while (kept < logged.length && kept < deeds.length && isSame(logged[kept]!, deeds[kept]!)) {
      deeds[kept] = logged[kept++]!;
    }
    for (const deed of logged.slice(kept)) this.lists.remove(deed.by, deed);
    for (const deed of deeds.slice(kept)) this.lists.add(deed.by, deed);
    this.byPull.set(pull.number, deeds);
  }

  /** A person's latest deeds on pull requests other than the query's, newest first. */
  latest(login: Login, query: Query, count: number): Deed[] {
    const all = this.lists.get(login);
    const deeds: Deed[] = [];
    for (let position = all.length - 1; position >= 0 && deeds.length < count; position--) {
      const deed = all[position]!;
      if (deed.at < query.at - MEMORY) break;
      if (deed.pull !== query.pull.number && deed.at <= query.at) deeds.push(deed);
    }
    return deeds;
  }
}

/** A burst of one kind of deed by one person counts once an hour. */
function deedsIn(pull: PullRequest): Deed[] {
  const deeds: Deed[] = [];
  const add = (kind: Deed["kind"], events: Activity[]): void => {
    const latest = new Map<Login, Time>();
    for (const { by, at } of events) {
      if (at - (latest.get(by) ?? -Infinity) < HOUR) continue;
      latest.set(by, at);
      deeds.push({ by, at, kind, pull: pull.number, author: pull.author });
    }
  };
  add("opened", [{ by: pull.author, at: pull.createdAt }]);
  add("reviewed", pull.reviews);
  add(
    "commented",
    [...pull.comments, ...pull.reviewComments].sort((first, second) => first.at - second.at),
  );
  add("committed", pull.commits);
  return deeds.sort(inTimeOrder);
}

function inTimeOrder(first: Deed, second: Deed): number {
  return first.at - second.at || first.pull - second.pull || DEEDS.indexOf(first.kind) - DEEDS.indexOf(second.kind);
}

function isSame(first: Deed, second: Deed): boolean {
  return inTimeOrder(first, second) === 0 && first.by === second.by && first.author === second.author;
}
