// Reads a repository's history with a token: all that the cache has, and as much of the rest as the run can afford.

import { type Client, fullName } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import { FULL_PAGE, PASS_OVERLAP, type PullPage, readHistoryPage, SMALL_PAGE } from "../github/pulls/read-history.js";
import { InputError } from "../history/input-error.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import { type Gap, HistoryCache } from "./history-cache.js";
import type { Session } from "./session.js";

/**
 * How much a run may read. `whole` has no limit, `quick` stops after a few seconds, and `points` caps the quota spent.
 */
export type Budget = "whole" | "quick" | { points: number };

export interface History {
  /** The pull requests as GitHub gave them, before cleaning. */
  snapshots: PullSnapshot[];
  /** This is set if the budget ran out. Pull requests that were last updated before this time may be missing. */
  partialBefore?: Time;
}

/**
 * A `quick` reading starts no page after this many milliseconds: `first` for new updates, and `further` for old gaps.
 */
const QUICK_READING = { first: 4_000, further: 200 };
/** What a page of pull requests costs beyond the one point of any call. */
const PAGE_SURCHARGE = 2;
/** Saving rewrites the whole cache, so a long reading saves only each time that it has grown by this much. */
const GROWTH_PER_SAVE = 1.2;

/** Reading the pull request and the people around it, and acting, take up to this many of a run's points. */
const POINTS_TO_ACT = 40;

class BudgetSpent extends Error {}

/**
 * Returns a budget that keeps a whole run on one pull request within a tenth of the hour's quota, even with no cache.
 */
export function budgetForOnePull({ quota }: Session): Budget {
  return { points: Math.min(quota.limit / 10, quota.remaining) - POINTS_TO_ACT };
}

/** Returns the pull requests that were updated since `since`, and saves them in the cache. */
export async function readHistory(session: Session, since: Time, budget: Budget): Promise<History> {
  const cache = await HistoryCache.open(session.apiUrl, session.repository.id);
  const reading = new Reading(session, cache, since, budget);
  try {
    await reading.fillGaps();
  } catch (error) {
    if (error instanceof InputError) throw error;
    // With no history at all, the run fails. The bot picks only once, so a late pick is better than a blind one.
    if (!(error instanceof BudgetSpent) || cache.snapshots.size === 0) {
      const { message } = error as Error;
      throw new InputError(`Reading ${fullName(session.repository)} stopped: ${message}\nRun it again to resume.`);
    }
  } finally {
    await reading.finish();
  }
  return {
    snapshots: [...cache.snapshots.values()].filter(({ updatedAt }) => updatedAt >= since),
    partialBefore: cache.gaps.find(({ to }) => to > since)?.to,
  };
}

class Reading {
  private readonly startedAt = Date.now();
  private readonly client: Client;
  private spent = 0;
  private isChanged = false;
  private savedCount = 0;

  constructor(
    private readonly session: Session,
    private readonly cache: HistoryCache,
    private readonly since: Time,
    private readonly budget: Budget,
  ) {
    // One page can take many calls, for renames and long lists, so the budget is checked before each.
    const checked = <Call extends (...given: never[]) => unknown>(call: Call): Call =>
      new Proxy(call, {
        apply: (target, receiver, given) => {
          if (typeof budget === "object" && this.spent >= budget.points)
            throw new BudgetSpent("too little of this hour's quota is left");
          return Reflect.apply(target, receiver, given);
        },
      });
    const { client } = session;
    this.client = { ...client, graphql: checked(client.graphql), paginate: checked(client.paginate) };
    client.hook.before("request", () => void this.spent++);
  }

  async fillGaps(): Promise<void> {
    const { cache, startedAt } = this;
    const news: Gap = { from: Math.max(0, cache.readAt - PASS_OVERLAP), to: startedAt, cursor: null };
    cache.gaps.unshift(news);
    for (const gap of [...cache.gaps]) {
      const allowed = gap === news ? QUICK_READING.first : QUICK_READING.further;
      let size = gap === news && cache.snapshots.size > 0 ? SMALL_PAGE : FULL_PAGE;
      while (gap.to > Math.max(gap.from, this.since)) {
        if (this.budget === "quick" && gap.cursor !== null && Date.now() - startedAt > allowed) return;
        const page = await this.readPage(gap, size);
        this.take(page, gap, gap === news);
        size = page.next?.size ?? size;
        if (page.next && cache.snapshots.size >= this.savedCount * GROWTH_PER_SAVE) await this.save();
        if (page.next) this.report(gap.to);
      }
    }
  }

  async finish(): Promise<void> {
    this.session.reporter.progress(1, this.cache.snapshots.size);
    await this.save();
  }

  private async readPage({ from, cursor }: Gap, size: number): Promise<PullPage> {
    const { repository, reporter } = this.session;
    if (size > SMALL_PAGE) this.spent += PAGE_SURCHARGE;
    // Open pull requests that were last updated before `since` are not read. They are abandoned, and count as nobody's
    // load.
    const request = { since: Math.max(from, this.since), idleOpen: false, cursor, size };
    const page = await readHistoryPage(this.client, repository, request, {
      teams: false,
      attempt: (read) => patiently(read, reporter.onLimit),
    });
    if (!page) throw new Error("the repository is no longer there");
    if (page.skipped) reporter.note(`GitHub cannot give #${page.skipped}, so it is left out.`);
    return page;
  }

  private take({ snapshots, next }: PullPage, gap: Gap, isNews: boolean): void {
    const { cache } = this;
    for (const snapshot of snapshots) {
      this.isChanged ||= cache.snapshots.get(snapshot.number)?.updatedAt !== snapshot.updatedAt;
      cache.snapshots.set(snapshot.number, snapshot);
      // `readAt` follows GitHub's times, so that no update is missed if our clock is ahead of GitHub's.
      if (isNews) cache.readAt = Math.max(cache.readAt, Math.min(snapshot.updatedAt, this.startedAt));
    }
    this.isChanged ||= !isNews;
    // On the last page the cursor does not advance, because a run that reads further back needs the rest of that page.
    // The 1 ms is added because the next page can have more updates from the same second.
    if (next) Object.assign(gap, { cursor: next.cursor, to: snapshots[0] ? snapshots.at(-1)!.updatedAt + 1 : gap.to });
    else gap.to = this.since;
    cache.gaps = cache.gaps.filter(({ from, to }) => to > from);
  }

  /** GitHub cannot count pull requests by date, so progress is how far back in time the reading has come. */
  private report(reached: Time): void {
    const { repository, reporter } = this.session;
    const span = Math.max(1, this.startedAt - Math.max(this.since, repository.createdAt));
    reporter.progress(Math.min(0.99, Math.max(0, (this.startedAt - reached) / span)), this.cache.snapshots.size);
  }

  private async save(): Promise<void> {
    if (!this.isChanged) return;
    this.isChanged = false;
    this.savedCount = this.cache.snapshots.size;
    await this.cache.save().catch(({ message }: Error) => {
      this.session.reporter.note(`The history could not be cached, so the next run reads it again: ${message}`);
    });
  }
}
