// Who is weighed at all. Spreading the load must never send a review to someone who has nothing to do with the code.
import { pathAndDirectories } from "../../history/paths.js";
import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import { isByBot } from "../authors.js";
import { isUrgent } from "../conditions.js";
import type { Factor } from "../types.js";
import { timeUntilAtWork } from "../working-time.js";
import { isLearning } from "./learners.js";
import { presenceOf, type Setting } from "./merit.js";

/** An owner whose presence is below this seems to have gone, and keeps nobody else from being asked. */
const LEAST_OWNER_PRESENCE = 0.1;
/** Someone reviews regularly if they are at least this regular, measured against the most regular person. */
const LEAST_REGULARITY = 0.25;

export interface Shortlist {
  /** In the order given. It has at least one person, unless there are no candidates. */
  people: readonly Login[];
  /** Why each of the others is not on it. */
  leftOut: Map<Login, Factor>;
}

/** Narrows the candidates step by step. A step that would leave nobody is skipped. */
export function shortlist(setting: Setting, candidates: readonly Login[]): Shortlist {
  const { config, situation, candidatePool } = setting;
  const leftOut = new Map<Login, Factor>();
  let people = candidates;
  const prefer = (factor: Factor, test: (login: Login) => boolean): void => {
    if (!people.some(test)) return;
    for (const login of people) if (!test(login)) leftOut.set(login, factor);
    people = people.filter((login) => !leftOut.has(login));
  };
  prefer("authorship", (login) => !candidatePool.isCoAuthor(login));
  prefer("knowledge", (login) => !isLearning(setting, login));
  const soonest = soonestAtWork(setting, people);
  if (soonest) {
    prefer("activity", (login) => worksHere(setting, login));
    prefer("hours", (login) => soonest.has(login));
  }
  // `spreadLoad: 0` promises the best ranked.
  if (config.spreadLoad === 0) return { people: people.slice(0, 1), leftOut };
  prefer("activity", (login) => worksHere(setting, login));
  // A bot can open more pull requests than the formula was made for, and the load would then push them to anyone.
  if (situation.reviewers.prompter || isByBot(config, situation.pull)) {
    const isStranger = strangerTest(setting);
    prefer("area", (login) => !isStranger(login));
  }
  const insiders = insidersAmong(setting, people);
  prefer("area", (login) => insiders.has(login));
  return { people, leftOut };
}

function worksHere({ participants, listed }: Setting, login: Login): boolean {
  return participants.get(login).worksHere || listed.has(nameKey(login));
}

/**
 * For an urgent pull request, returns those who are at work now or, failing that, who start first. Only people who work
 * in this repository count, if there are any. For any other pull request, it returns undefined.
 */
export function soonestAtWork(setting: Setting, people: readonly Login[]): Set<Login> | undefined {
  const { config, situation, resolver } = setting;
  if (!isUrgent(config, situation.pull)) return undefined;
  const waitOf = (login: Login): number => timeUntilAtWork(situation.at, resolver.settingsOf(login));
  const colleagues = people.filter((login) => worksHere(setting, login));
  const least = (colleagues.length > 0 ? colleagues : people).reduce(
    (wait, login) => Math.min(wait, waitOf(login)),
    Infinity,
  );
  return new Set(people.filter((login) => waitOf(login) <= least));
}

/** Returns a test for strangers: people who neither know nor own a changed file, and do not review here regularly. */
export function strangerTest(setting: Setting): (login: Login) => boolean {
  const { query, situation, candidatePool, participants, changedFiles, listed } = setting;
  const regularityOf = (login: Login): number => participants.get(login).regularity;
  const everyone = Array.from(candidatePool.everyone(), (key) => candidatePool.candidate(key).login).filter(
    (login) => !candidatePool.eligibility.standingExclusionOf(login),
  );
  const most = everyone.reduce((best, login) => Math.max(best, regularityOf(login)), 0);
  const insiders = new Set([
    ...changedFiles.knownTo((login) => login !== situation.pull.author).flatMap(({ knowers }) => [...knowers.keys()]),
    ...changedFiles.paths.flatMap((path) => query.context.ownersOf?.(path) ?? []),
  ]);
  return (login) =>
    !insiders.has(login) && !listed.has(nameKey(login)) && regularityOf(login) <= LEAST_REGULARITY * most;
}

/**
 * Returns the owners of the changed modules who are around, and anyone who knows a changed file better than every owner
 * does, since CODEOWNERS may be out of date. It is empty if no owner is around.
 */
function insidersAmong(setting: Setting, people: readonly Login[]): Set<Login> {
  const { changedFiles, situation } = setting;
  const owners = new Set(changedFiles.paths.flatMap((path) => moduleOwners(setting, path)));
  if (owners.size === 0) return owners;
  const presences = presenceOf(setting, people);
  const insiders = new Set(
    people.filter((login) => owners.has(login) && presences.get(login)! >= LEAST_OWNER_PRESENCE),
  );
  if (insiders.size === 0) return insiders;
  owners.delete(situation.pull.author);
  for (const path of changedFiles.paths) {
    const knowers = [...changedFiles.knowersOf(path)];
    const ownersBest = Math.max(0, ...knowers.map(([login, changes]) => (owners.has(login) ? changes : 0)));
    for (const [login, changes] of knowers) if (changes > ownersBest) insiders.add(login);
  }
  return insiders;
}

/** Returns a file's code owners or, in a module that has none, the people who know the module's directory. */
function moduleOwners({ query, changedFiles }: Setting, path: string): readonly Login[] {
  const { moduleOf, ownersOf } = query.context;
  const module = moduleOf?.(path);
  if (module === undefined) return [];
  const owners = ownersOf?.(path) ?? [];
  if (owners.length > 0) return owners;
  const name = path.slice(path.lastIndexOf("/") + 1);
  const root = [...pathAndDirectories(path)].slice(1).findLast((directory) => moduleOf!(directory + name) === module);
  return [...changedFiles.knowersOf(root ?? path).keys()];
}
