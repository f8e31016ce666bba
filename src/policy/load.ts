// What counts as load and as an open review, for the app, a token and a history file alike.

import { lastChangeAt } from "../history/as-of.js";
import { DAY, MINUTE, type Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { IndexView } from "../ranking/history-index.js";
import { OrderedLists } from "../ranking/ordered-lists.js";
import { type Agents, firstRequestedByAuthor, isAgent } from "./authors.js";
import { isReviewersTurn, turnsOn } from "./turns.js";

/** A review stops counting as open once no person has done anything on its pull request for this long. */
export const REVIEW_LAPSES_AFTER: number = 14 * DAY;
/** A request counts half as much towards a person's load after this long. */
const HALF_LIFE = 25 * DAY;
/** Requests older than this (100 days) have faded too far to matter, and are not counted. */
export const LOAD_MEMORY: number = 4 * HALF_LIFE;
const FRESH_HALF_LIFE = 10 * MINUTE;
const MONTH = 30 * DAY;

/**
 * A person's load. Every request counts, whether a person or the bot made it. Several requests on one pull request
 * count once, at the time of the last. A pull request is no load for whoever prompted the agent that opened it.
 */
export interface Workload {
  /** How many pull requests are waiting for their review. */
  openReviews: number;
  /** How many extra requests (see `Goal.isExtra`) they got in the last 24 hours, where that is known. */
  extraRequests?: number;
  /** How many requests they got in the last 30 days. */
  recentRequests: number;
  /** The sum of their requests, where each counts 1 at first and half as much every 25 days. */
  fadedRequests: number;
  /** The same sum, but halving every 10 minutes. It tells who has only just been asked. */
  freshRequests: number;
}

export const NO_WORKLOAD: Workload = { openReviews: 0, recentRequests: 0, fadedRequests: 0, freshRequests: 0 };

/** Returns a person's load at the time `at`. `askedAt` has one time for each pull request on which they were asked. */
export function workloadOf(askedAt: readonly Time[], openReviews: number, at: Time): Workload {
  let [recentRequests, fadedRequests, freshRequests] = [0, 0, 0];
  for (const time of askedAt) {
    const age = Math.max(0, at - time);
    if (age < DAY) freshRequests += Math.exp((-Math.LN2 * age) / FRESH_HALF_LIFE);
    if (age < MONTH) recentRequests++;
    if (age < LOAD_MEMORY) fadedRequests += Math.exp((-Math.LN2 * age) / HALF_LIFE);
  }
  return { openReviews, recentRequests, fadedRequests, freshRequests };
}

/**
 * Returns whom a pull request is waiting for, going by its timeline alone. The review state is more exact, since it
 * also knows the config and the bot's decisions.
 */
function awaitedOn(pull: PullRequest): Login[] {
  const turns = pull.draft ? [] : turnsOn(pull);
  if (turns.some(({ status }) => status === "changes-requested")) return [];
  return turns.filter(({ status }) => isReviewersTurn(status)).map(({ login }) => login);
}

interface LoadEntry {
  time: Time;
  number: number;
  /** The author, if this is the first person whom they requested. Only the config can tell whether that is an agent. */
  firstAskedBy?: Login;
}

const byTime = (first: LoadEntry, second: LoadEntry): number =>
  first.time - second.time || first.number - second.number;

/**
 * Works out load from one repository's history. It keeps each person's requests in the order in which they were made,
 * and their open reviews in the order in which they lapse.
 */
export class LoadLog implements IndexView {
  /** For each person, a time after which they surely have no load, so that `workloads` can skip them. */
  private readonly loadedUntil = new Map<Login, Time>();
  private readonly requests = new OrderedLists<LoadEntry>(byTime);
  private readonly openReviews = new OrderedLists<LoadEntry>(byTime);
  /** The authors who have requested someone themselves. */
  private readonly askers = new Set<Login>();
  private readonly entries = new Map<number, [OrderedLists<LoadEntry>, Login, LoadEntry][]>();

  apply(pull: PullRequest): void {
    const { number } = pull;
    for (const [lists, login, entry] of this.entries.get(number) ?? []) lists.remove(login, entry);
    const first = firstRequestedByAuthor(pull);
    if (first) this.askers.add(pull.author);
    const entryOf = (login: Login, time: Time): LoadEntry => ({
      time,
      number,
      firstAskedBy: login === first ? pull.author : undefined,
    });
    const askedAt = new Map<Login, Time>();
    for (const { reviewer, at } of pull.requests ?? [])
      askedAt.set(reviewer, Math.max(at, askedAt.get(reviewer) ?? at));
    const entries = Array.from(askedAt, ([login, time]): [OrderedLists<LoadEntry>, Login, LoadEntry] => [
      this.requests,
      login,
      entryOf(login, time),
    ]);
    if (pull.closedAt === undefined) {
      const time = lastChangeAt(pull) + REVIEW_LAPSES_AFTER;
      for (const login of awaitedOn(pull)) entries.push([this.openReviews, login, entryOf(login, time)]);
    }
    for (const [lists, login, entry] of entries) {
      lists.add(login, entry);
      const until = lists === this.requests ? entry.time + LOAD_MEMORY : entry.time;
      this.loadedUntil.set(login, Math.max(until, this.loadedUntil.get(login) ?? until));
    }
    this.entries.set(number, entries);
  }

  /** Returns everyone's load, leaving out the pull request numbered `except`. Someone with no load has no entry. */
  workloads(config: Agents, at: Time, except: number): Map<Login, Workload> {
    const agents = new Set([...this.askers].filter((login) => isAgent(config, login)));
    const isLoad = ({ number, firstAskedBy }: LoadEntry): boolean =>
      number !== except && !(firstAskedBy && agents.has(firstAskedBy));
    const workloads = new Map<Login, Workload>();
    for (const [login, until] of this.loadedUntil) {
      if (until <= at) continue;
      const askedAt = timesAfter(this.requests.get(login), at - LOAD_MEMORY, isLoad);
      const open = timesAfter(this.openReviews.get(login), at, isLoad).length;
      if (askedAt.length + open > 0) workloads.set(login, workloadOf(askedAt, open, at));
    }
    return workloads;
  }
}

/** Returns the times of the entries that count and are later than `after`, newest first. */
function timesAfter(entries: readonly LoadEntry[], after: Time, counts: (entry: LoadEntry) => boolean): Time[] {
  const times: Time[] = [];
  for (let position = entries.length - 1; position >= 0 && entries[position]!.time > after; position--) {
    if (counts(entries[position]!)) times.push(entries[position]!.time);
  }
  return times;
}
