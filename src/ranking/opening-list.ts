import { countBefore } from "../history/count-before.js";
import { byOpening, type Opening } from "../history/opening-order.js";
import type { Time } from "../history/time.js";

/** Items in the order in which their pull requests opened, one for each. */
export class OpeningList<Item extends Opening> {
  private readonly items: Item[] = [];

  /** Returns false, and changes nothing, if the list already has an item for that pull request. */
  add(item: Item): boolean {
    const last = this.items.at(-1);
    if (last?.number === item.number) return false;
    if (!last || byOpening(last, item) < 0) this.items.push(item);
    else if (this.holds(item)) return false;
    else this.items.splice(this.positionOf(item), 0, item);
    return true;
  }

  remove(opening: Opening): void {
    if (this.holds(opening)) this.items.splice(this.positionOf(opening), 1);
  }

  /** Returns up to `limit` items that opened at most `reach` before `time`, newest first, without `except`. */
  latest(time: Time, limit: number, except: Opening, reach: number = Infinity): Item[] {
    const latest: Item[] = [];
    for (let position = this.positionAt(time) - 1; position >= 0 && latest.length < limit; position--) {
      const item = this.items[position]!;
      if (item.createdAt < time - reach) break;
      if (item.number !== except.number) latest.push(item);
    }
    return latest;
  }

  countBetween(from: Time, to: Time, except: Opening): number {
    const excepted = except.createdAt >= from && except.createdAt < to && this.holds(except);
    return this.positionAt(to) - this.positionAt(from) - Number(excepted);
  }

  private holds(opening: Opening): boolean {
    return this.items[this.positionOf(opening)]?.number === opening.number;
  }

  private positionAt(time: Time): number {
    return this.positionOf({ createdAt: time, number: -Infinity });
  }

  private positionOf(opening: Opening): number {
    return countBefore(this.items, (item) => byOpening(item, opening) < 0);
  }
}
