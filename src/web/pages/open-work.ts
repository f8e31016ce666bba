// What is waiting, and for whom. These queries only select and sort stored review states, and have no rules of their own.

import type { Services } from "../../bot/services.js";
import { DAY, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { REVIEW_LAPSES_AFTER } from "../../policy/load.js";
import { slugOf } from "../../policy/name-resolver.js";
import type { Audience } from "../../policy/output/audience.js";
import { describeWait, type WaitInWords } from "../../policy/output/state-wording.js";
import type { ReviewState } from "../../policy/review-state/types.js";
import { isReviewersTurn } from "../../policy/turns.js";
import { findAccount } from "../../store/people.js";
import type { Repository } from "../../store/repositories.js";
import { listOpenPulls, type OpenPull } from "../../store/review-states.js";
import type { Owner } from "../auth/viewers.js";
import { dateAndTime } from "../components/format.js";
import { viewerAudience, visibleReason } from "./audience.js";

export interface WaitingPull extends OpenPull {
  repository: Repository;
  since: Time;
  /** In one person's queue, that person's login. The row's words are then about them alone. */
  reviewer?: Login;
}

/** One person's unfinished reviews. Each list has the urgent pull requests first, and then the oldest. */
export interface ReviewQueue {
  /** The person's login, as GitHub spells it today. */
  login: Login;
  /** The pull requests that wait for this person's review. */
  forThem: WaitingPull[];
  /** The pull requests that wait for them, but have been quiet for so long that they no longer count as load. */
  lapsed: WaitingPull[];
  /** The pull requests that they review, and on which it is now the author's turn. */
  forOthers: WaitingPull[];
}

/** The parts into which a waiting list is split. */
export type Part = "reviewer" | "author" | "dormant";

/**
 * A pull request is `dormant` after this long without activity. Otherwise abandoned ones would head the list for ever.
 */
export const FORGOTTEN_AFTER: number = 90 * DAY;

export function partOf({ since, state }: WaitingPull, now: Time): Part {
  if (Math.max(since, state.activeAt) <= now - FORGOTTEN_AFTER) return "dormant";
  return state.turn === "author" ? "author" : "reviewer";
}

export function activeIds(repositories: readonly Repository[]): number[] {
  return repositories.filter(({ archived }) => !archived).map(({ id }) => id);
}

/** Returns the pull requests that still need review, drafts aside. Urgent ones come first, and then the oldest. */
export async function readWaiting(
  { database }: Services,
  repositories: readonly Repository[],
  personId?: number,
): Promise<WaitingPull[]> {
  const byId = new Map(repositories.map((repository) => [repository.id, repository]));
  return (await listOpenPulls(database.sql, activeIds(repositories), personId))
    .filter(({ state }) => state.turn !== "nobody")
    .map((pull) => ({ ...pull, repository: byId.get(pull.repositoryId)!, since: pull.state.since }))
    .sort(inOrderOfWaiting);
}

function inOrderOfWaiting(first: WaitingPull, second: WaitingPull): number {
  return +second.state.isUrgent - +first.state.isUrgent || first.since - second.since || first.number - second.number;
}

export function hasLapsed({ state }: WaitingPull, now: Time): boolean {
  return state.activeAt + REVIEW_LAPSES_AFTER <= now;
}

/** Returns the queue of the person whose login is `typed`. Its lists are empty if nobody has that login. */
export async function readQueueOf(
  services: Services,
  repositories: readonly Repository[],
  typed: string,
): Promise<ReviewQueue> {
  const account = await findAccount(services.database.sql, typed);
  const queue: ReviewQueue = { login: typed, forThem: [], lapsed: [], forOthers: [] };
  for (const pull of account ? await readWaiting(services, repositories, account.id) : []) {
    const own = pull.state.reviewers.find(({ login }) => login === account!.login);
    if (!own) continue;
    const row = { ...pull, reviewer: own.login, since: own.isAwaited ? own.since : pull.since };
    const isInvolved = isReviewersTurn(own.status) || own.status === "changes-requested";
    if (own.isAwaited) queue[hasLapsed(pull, services.clock()) ? "lapsed" : "forThem"].push(row);
    else if (isInvolved && pull.state.turn === "author") queue.forOthers.push(row);
    queue.login = own.login;
  }
  for (const list of [queue.forThem, queue.lapsed]) list.sort(inOrderOfWaiting);
  return queue;
}

/** Adds to each pull request the sentences that explain its wait, redacted for a viewer who can see these `owners`. */
export async function withWords(
  services: Services,
  owners: readonly Owner[],
  waiting: readonly WaitingPull[],
): Promise<(WaitingPull & { words: WaitInWords })[]> {
  const audiences = new Map<Repository, Audience>();
  await Promise.all(
    Array.from(new Set(waiting.map(({ repository }) => repository)), async (repository) => {
      const owner = owners.find(({ installationId }) => installationId === repository.installationId)!;
      const states = waiting.filter((pull) => pull.repository === repository).map(({ state }) => state);
      audiences.set(repository, await viewerAudience(services, { owner, repository }, [], states));
    }),
  );
  return waiting.map((pull) => ({
    ...pull,
    words: wordsFor(pull.state, audiences.get(pull.repository)!, pull.reviewer),
  }));
}

/** Explains a wait in sentences that reveal no secret team or private config. With `only`, they are about that one reviewer. */
export function wordsFor(state: ReviewState, audience: Audience, only?: Login): WaitInWords {
  const awaitedTeams = state.awaitedTeams.map((slug) => (audience.secretTeams.has(slugOf(slug)) ? "(secret)" : slug));
  const leftAlone = visibleReason(state.leftAlone, audience);
  return describeWait({ ...state, awaitedTeams, leftAlone }, audience, dateAndTime, only);
}
