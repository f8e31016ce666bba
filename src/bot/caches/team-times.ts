// How long teams take to review. One person's times are never given, so this file also decides which figures to withhold.
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { frequencies } from "../../backtest/frequencies.js";
import { summariseOutcomes } from "../../backtest/outcomes.js";
import { nameKey } from "../../history/people.js";
import { MINUTE, type Time } from "../../history/time.js";
import type { Team } from "../../policy/types.js";
import { listTeamRequests, type TeamRequest } from "../../store/dashboard/team-requests.js";
import type { Sql } from "../../store/database/database.js";
import type { Repository } from "../../store/repositories.js";

/**
 * A median in milliseconds. It is `withheld` if it would be close to one person's time, and `unanswered` while more than
 * half of the requests have had no answer. There are no means or sums, since subtracting one team's from a slightly
 * larger team's would give one person's.
 */
export type MedianTime = number | "withheld" | "unanswered";

/** One team's figures for the requests made in one period. */
export interface TeamTimes {
  slug: string;
  /** The start of the period. */
  from: Time;
  /** The pull requests on which the team or a member was requested. */
  pulls: number;
  firstReview: MedianTime;
  approval: MedianTime;
}

export const FEWEST_PEOPLE: number = 3;
/** The most of a figure's pull requests that may be one person's. */
const LARGEST_SHARE = 2 / 3;
/** Figures over more pull requests than this are too slow to work out again for every view. */
const QUICK_PULLS = 1_000;
const LIFETIME = 15 * MINUTE;

export class TeamTimesCache {
  private readonly held = new LRUCache<string, { at: Time; times: TeamTimes[] }>({ max: 500 });

  constructor(
    private readonly sql: Sql,
    private readonly clock: () => Time,
    private readonly log: Logger,
  ) {}

  /**
   * Returns each team's figures for each period in which it had a request. `starts` are in rising order, and the last
   * period runs until now. Large results are kept, and replaced in the background once they are 15 minutes old.
   */
  async of(repositories: readonly Repository[], teams: readonly Team[], starts: readonly Time[]): Promise<TeamTimes[]> {
    const ids = repositories.map(({ id }) => id);
    const key = JSON.stringify([ids, repositories[0]?.directoryVersion, teams.map(({ slug }) => slug), starts]);
    const at = this.clock();
    const measure = async (): Promise<TeamTimes[]> => {
      const named = teams.map(({ slug, members }) => ({ slug: nameKey(slug), members: members.map(nameKey) }));
      const requests = await listTeamRequests(this.sql, ids, named, starts[0]!);
      const times = summarise(requests, starts, at);
      if (requests.length > QUICK_PULLS) this.held.set(key, { at, times });
      else this.held.delete(key);
      return times;
    };
    const held = this.held.get(key);
    if (!held) return measure();
    if (at - held.at > LIFETIME) {
      held.at = at;
      measure().catch((err) => this.log.warn({ err }, "Keeping the teams' last times"));
    }
    return held.times;
  }
}

function summarise(requests: readonly TeamRequest[], starts: readonly Time[], now: Time): TeamTimes[] {
  const groups = new Map<string, { slug: string; from: Time; own: TeamRequest[] }>();
  for (const request of requests) {
    const { slug, askedAt } = request;
    const from = starts.findLast((start) => start <= askedAt)!;
    const key = `${slug} ${from}`;
    if (!groups.has(key)) groups.set(key, { slug, from, own: [] });
    groups.get(key)!.own.push(request);
  }
  return Array.from(groups.values(), ({ slug, from, own }) => ({
    slug,
    from,
    pulls: own.length,
    firstReview: medianTime(own, "reviewedAt", "reviewerId", now),
    approval: medianTime(own, "approvedAt", "approverId", now),
  }));
}

/** A request without an answer counts for as long as it has waited, and is put down to the member who was asked. */
function medianTime(
  requests: readonly TeamRequest[],
  at: "reviewedAt" | "approvedAt",
  by: "reviewerId" | "approverId",
  now: Time,
): MedianTime {
  const answerers = requests.map((request) => request[by]);
  const answerable = requests.map((request) => request[by] ?? request.askedId);
  if (!isShared(answerable)) return "withheld";
  const { medianWait } = summariseOutcomes(
    requests.map((request) => ({
      waited: (request[at] ?? request.endedAt ?? now) - request.askedAt,
      reviewed: request[at] !== null,
      stillWaiting: (request[at] ?? request.endedAt) === null,
      followed: null,
    })),
  );
  if (medianWait.value === Infinity) return "unanswered";
  return isShared(answerers) ? medianWait.value : "withheld";
}

/** Whether enough people have a part in a figure. A team of ten in which one person does the reviewing fails too. */
function isShared(ids: readonly (number | null)[]): boolean {
  const people = ids.filter((id) => id !== null).map(String);
  const counts = [...frequencies(people).values()];
  return counts.length >= FEWEST_PEOPLE && counts[0]! <= LARGEST_SHARE * people.length;
}
