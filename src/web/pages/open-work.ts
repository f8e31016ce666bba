// What is waiting, and on whom: the facts behind the lists of waiting pull requests and of people's load.

import type { Services } from "../../bot/services.js";
import { nameKey } from "../../history/people.js";
import { DAY, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { type Config, DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { workingDaysBetween } from "../../policy/working-time.js";
import type { ConfigState } from "../../store/dashboard/health.js";
import { listOpenPulls, type OpenPull, type PullReviewer } from "../../store/dashboard/open-pulls.js";
import type { Repository } from "../../store/repositories.js";
import { findColleagues } from "./colleagues.js";

export interface WaitingPull {
  pull: OpenPull;
  repository: Repository;
  since: Time;
  /** Who it waits on; empty where nobody is asked. */
  reviewers: PullReviewer[];
}

/** In working days, where the config has no opinion. */
export const USUAL_PATIENCE: number = 2;
const LONG_AGO = 30 * DAY;

export function activeIds(repositories: readonly Repository[]): number[] {
  return repositories.filter(({ archived }) => !archived).map(({ id }) => id);
}

/** Whether the next move is theirs. Otherwise they have reviewed, and it is the author's. */
export function isAwaited({ askedAt, reviewedAt, state }: PullReviewer): boolean {
  return state !== "approved" && askedAt !== null && askedAt > (reviewedAt ?? 0);
}

/** Open pull requests, with only those reviewers who are colleagues today. */
export async function readOpenPulls(services: Services, repositories: readonly Repository[]): Promise<OpenPull[]> {
  const pulls = await listOpenPulls(services.database.sql, activeIds(repositories), services.clock());
  const mentions = pulls.flatMap(({ repositoryId, reviewers }) =>
    reviewers.map(({ id, login, askedAt }) => ({ id, login, repositoryId, wasAsked: askedAt !== null })),
  );
  const colleagues = await findColleagues(services, repositories, mentions);
  return pulls.map((pull) => ({ ...pull, reviewers: pull.reviewers.filter(({ id }) => colleagues.has(id)) }));
}

/** Those that no person is on, or that lack their approvals while someone has long been silent. Oldest first. */
export function findStalled(
  pulls: readonly OpenPull[],
  repositories: readonly Repository[],
  configs: ReadonlyMap<number, ConfigState>,
  now: Time,
): WaitingPull[] {
  return waitingAmong(pulls, repositories, ({ repositoryId, reviewers, createdAt }) => {
    if (reviewers.length === 0) return { since: createdAt, reviewers };
    const config = configs.get(repositoryId)?.config ?? DEFAULT_CONFIG;
    if (reviewers.filter(({ state }) => state === "approved").length >= Math.max(1, config.count)) return undefined;
    const silent = reviewers.filter((reviewer) => isAwaited(reviewer) && isOverdue(reviewer, config, now));
    if (silent.length === 0) return undefined;
    return { since: Math.min(...silent.map(({ askedAt }) => askedAt!)), reviewers: silent };
  });
}

function isOverdue({ login, askedAt }: PullReviewer, config: Config, now: Time): boolean {
  const patience = config.remindAfterWorkingDays ?? config.replaceAfterWorkingDays ?? USUAL_PATIENCE;
  // Counting the days of a request that is years old would be slow, and would change nothing.
  return now - askedAt! > LONG_AGO || workingDaysBetween(askedAt!, now, config.people[nameKey(login)]) >= patience;
}

/** One person's unfinished reviews, oldest first, with those in which the next move is theirs before the rest. */
export async function readReviewsOf(
  { database, clock }: Services,
  repositories: readonly Repository[],
  login: Login,
): Promise<WaitingPull[]> {
  const pulls = await listOpenPulls(database.sql, activeIds(repositories), clock(), login);
  return waitingAmong(pulls, repositories, ({ reviewers, createdAt }) => {
    const own = reviewers.find((reviewer) => nameKey(reviewer.login) === nameKey(login))!;
    return { since: (isAwaited(own) ? own.askedAt : own.reviewedAt) ?? createdAt, reviewers: [own] };
  }).sort((first, second) => +isAwaited(second.reviewers[0]!) - +isAwaited(first.reviewers[0]!));
}

function waitingAmong(
  pulls: readonly OpenPull[],
  repositories: readonly Repository[],
  waitOf: (pull: OpenPull) => Pick<WaitingPull, "since" | "reviewers"> | undefined,
): WaitingPull[] {
  const byId = new Map(repositories.map((repository) => [repository.id, repository]));
  return pulls
    .flatMap((pull) => {
      const wait = waitOf(pull);
      return wait ? { pull, repository: byId.get(pull.repositoryId)!, ...wait } : [];
    })
    .sort((first, second) => first.since - second.since);
}
