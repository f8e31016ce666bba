// Who works in a repository, read from its history, since write access alone often takes in a whole organisation.
import { countBefore } from "../../history/count-before.js";
import { isBot } from "../../history/people.js";
import { DAY, type Time, YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../../ranking/history-index.js";
import { OrderedLists } from "../../ranking/ordered-lists.js";
import type { Query } from "../../ranking/ranker.js";

const LATELY = 90 * DAY;
/** In a quiet repository, "lately" reaches back over this many pull requests. */
const FEWEST_PULLS = 50;
/** A regular has reviewed this many lately or, where reviews are few, this share of the busiest reviewer's number. */
const REGULAR = { reviews: 7, shareOfBusiest: 0.15 };
/** Newcomers are brought in a few at a time, or a project's many one-time contributors would take most of the reviews. */
const NEWCOMERS = { atOnce: 2, fewestPulls: 2, share: 0.15 };
/** Someone whom only a bot has ever brought here, as a stand-in, has no part until they have reviewed this many. */
const STAND_IN_REVIEWS = 10;
const MONTHS = 12;

/** The people who work in a repository, at the time of one query. The query's own pull request is left out. */
export class Participants {
  private readonly log: WorkLog;
  private readonly lately: Time;
  private readonly commits = new Map<Login, Time[]>();
  private readonly steadinesses = new Map<Login, number>();

  constructor(
    index: HistoryIndex,
    private readonly query: Query,
  ) {
    this.log = index.view(WorkLog);
    const earliest = index.pulls[index.positionOf(query.pull) - FEWEST_PULLS]?.createdAt ?? -Infinity;
    this.lately = Math.max(query.at - YEAR, Math.min(query.at - LATELY, earliest));
    for (const { by, at } of query.context.pathCommits ?? []) {
      if (at < query.at) this.commits.set(by, [...(this.commits.get(by) ?? []), at]);
    }
  }

  /** Whether they have written or reviewed here within a year. */
  hasPart(login: Login): boolean {
    const since = this.query.at - YEAR;
    return (
      this.commits.has(login) ||
      this.count("reviewedUnprompted", login, since) > 0 ||
      this.count("wrote", login, since) > 0 ||
      this.count("reviewed", login, since) >= STAND_IN_REVIEWS
    );
  }

  /** The team among some people with a part, and each one's share of its load: the regular reviewers, and newcomers. */
  teamAmong(people: readonly Login[]): Map<Login, number> {
    const reviews = people.map((login) => this.count("reviewed", login, this.lately));
    const enough = Math.min(REGULAR.reviews, REGULAR.shareOfBusiest * Math.max(...reviews));
    const wrote = (login: Login): number => this.count("wrote", login, this.lately);
    // A newcomer joins by answering the bot.
    const hasJoined = (login: Login, reviewed: number): boolean =>
      reviewed > this.count("reviewedUnprompted", login, this.lately) && wrote(login) >= NEWCOMERS.fewestPulls;
    const regulars = people.filter((login, place) => reviews[place]! >= enough || hasJoined(login, reviews[place]!));
    const team = new Map(regulars.map((login) => [login, 1]));
    const newcomers = people
      .filter((login) => !team.has(login))
      .map((login) => ({ login, wrote: wrote(login) }))
      .filter(({ wrote }) => wrote >= NEWCOMERS.fewestPulls)
      .sort((first, second) => second.wrote - first.wrote || (first.login < second.login ? -1 : 1));
    for (const { login } of newcomers.slice(0, NEWCOMERS.atOnce)) team.set(login, NEWCOMERS.share);
    return team;
  }

  lastSeen(login: Login): Time {
    const latest = (kind: Kind): Time => this.latest(this.log.lists[kind].get(login), Infinity);
    return Math.max(latest("wrote"), latest("reviewed"), ...(this.commits.get(login) ?? []));
  }

  /** The requests that they have left for over a day, with no sign of them since. */
  unanswered(login: Login): number {
    const since = Math.max(this.lastSeen(login) + 1, this.lately);
    return Math.max(0, this.count("asked", login, since) - this.count("asked", login, this.query.at - DAY));
  }

  /** The share of the last twelve months in which they worked here, which stands for the chance that they stay. */
  steadiness(login: Login): number {
    if (!this.steadinesses.has(login)) {
      const logs = [this.log.lists.wrote.get(login), this.log.lists.reviewed.get(login)];
      let months = 0;
      for (let month = 0; month < MONTHS; month++) {
        const end = this.query.at - (month * YEAR) / MONTHS;
        if (logs.some((entries) => this.latest(entries, end) >= end - YEAR / MONTHS)) months++;
      }
      this.steadinesses.set(login, months / MONTHS);
    }
    return this.steadinesses.get(login)!;
  }

  private count(kind: Kind, login: Login, since: Time): number {
    const entries = this.log.lists[kind].get(login);
    const own = this.log.timeOf(kind, login, this.query.pull.number) ?? -Infinity;
    return entries.length - countBefore(entries, ({ time }) => time < since) - Number(own >= since);
  }

  private latest(entries: readonly Work[], before: Time): Time {
    const end = countBefore(entries, ({ time }) => time < before);
    const last = end > 0 && entries[end - 1]!.number === this.query.pull.number ? end - 2 : end - 1;
    return last < 0 ? -Infinity : entries[last]!.time;
  }
}

/** An unprompted review is one that no bot asked for. */
type Kind = "wrote" | "reviewed" | "reviewedUnprompted" | "asked";

interface Work {
  kind: Kind;
  login: Login;
  time: Time;
  number: number;
}

const byTime = (first: Work, second: Work): number => first.time - second.time || first.number - second.number;

/** When each person wrote a pull request, and when they last reviewed, or were asked to review, each. */
export class WorkLog implements IndexView {
  readonly lists: Record<Kind, OrderedLists<Work>> = {
    wrote: new OrderedLists(byTime),
    reviewed: new OrderedLists(byTime),
    reviewedUnprompted: new OrderedLists(byTime),
    asked: new OrderedLists(byTime),
  };
  private readonly byNumber = new Map<number, Work[]>();

  apply({ number, author, createdAt, reviews, requests = [] }: PullRequest): void {
    for (const work of this.byNumber.get(number) ?? []) this.lists[work.kind].remove(work.login, work);
    const works: Work[] = [{ kind: "wrote", login: author, time: createdAt, number }];
    for (const [login, time] of new Map(reviews.map(({ by, at }) => [by, at]))) {
      works.push({ kind: "reviewed", login, time, number });
      const isPrompted = requests.some(({ reviewer, by }) => reviewer === login && isBot(by));
      if (!isPrompted) works.push({ kind: "reviewedUnprompted", login, time, number });
    }
    for (const [login, time] of new Map(requests.map(({ reviewer, at }) => [reviewer, at]))) {
      works.push({ kind: "asked", login, time, number });
    }
    for (const work of works) this.lists[work.kind].add(work.login, work);
    this.byNumber.set(number, works);
  }

  timeOf(kind: Kind, login: Login, number: number): Time | undefined {
    return this.byNumber.get(number)?.find((work) => work.kind === kind && work.login === login)?.time;
  }
}
