// Who joins a review in order to learn. That is someone whose `learning` paths the pull request changes or, with
// `learner: true`, someone new to a file that only one reviewer knows.

import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import { type LoginSet, loginSetOf } from "../name-resolver.js";
import { pathTest } from "../patterns/path-filter.js";
import { areaOf } from "./changed-files.js";
import { loadForShare, regularityOf, type Setting, weightedMean } from "./merit.js";

/**
 * Collaborators with no activity are taken for new hires if there are at most this many, or at most as many as work
 * here. If there are more, the organisation probably gives everybody access.
 */
const FEW_IDLE = 3;

export interface Learner {
  login: Login;
  path: string;
}

/** Whether the pull request changes something that this person is learning. */
export function isLearning({ resolver, query }: Setting, login: Login): boolean {
  const { learning } = resolver.settingsOf(login);
  return learning !== undefined && query.pull.files.some(pathTest(learning));
}

/** Returns someone to add beside `reviewing`, or undefined. `learner: true` adds nobody once the count is exceeded. */
export function chooseLearner(setting: Setting, choices: readonly Login[], reviewing: LoginSet): Learner | undefined {
  const { config } = setting;
  const mayAdd = config.learner && reviewing.size <= config.count;
  return namedLearner(setting, choices, reviewing) ?? (mayAdd ? backUp(setting, choices, reviewing) : undefined);
}

/**
 * Returns someone whose `learning` paths this pull request changes. They join only while their load is at most the
 * regular reviewers' mean, and only beside a reviewer who knows the path.
 */
function namedLearner(setting: Setting, choices: readonly Login[], reviewing: LoginSet): Learner | undefined {
  const { config, resolver, candidatePool, changedFiles } = setting;
  const named = Object.keys(config.people).filter((key) => config.people[key]!.learning);
  if (named.length === 0) return undefined;
  const taught = changedFiles.knownTo((login) => reviewing.has(nameKey(login)) && !isLearning(setting, login));
  const meanLoad = weightedMean(regularityOf(setting, choices), (login) => loadForShare(setting, login));
  for (const login of leastLoadedFirst(setting, candidatePool.choices(resolver.expand(named)))) {
    const isWanted = pathTest(resolver.settingsOf(login).learning ?? []);
    const file = taught.find(({ path }) => isWanted(path));
    if (file && !reviewing.has(nameKey(login)) && loadForShare(setting, login) <= meanLoad) {
      return { login, path: areaOf(file) };
    }
  }
  return undefined;
}

/** If only one possible reviewer knows a changed file, returns the least loaded person who does not know it. */
function backUp(setting: Setting, choices: readonly Login[], reviewing: LoginSet): Learner | undefined {
  const { eligibility } = setting.candidatePool;
  const canReview = (login: Login): boolean => !eligibility.standingExclusionOf(login);
  const file = setting.changedFiles
    .knownTo(canReview)
    .find(({ knowers }) => [...knowers.keys()].filter(canReview).length === 1);
  if (!file) return undefined;
  const login = leastLoadedFirst(setting, possibleLearners(setting, choices)).find(
    (each) => !reviewing.has(nameKey(each)) && !file.knowers.has(each),
  );
  return login === undefined ? undefined : { login, path: areaOf(file) };
}

/**
 * Returns the people who work here, and likely new hires. A new hire has no history, and shows only as a collaborator
 * who is no maintainer and does nothing elsewhere.
 */
function possibleLearners({ situation, candidatePool, participants }: Setting, choices: readonly Login[]): Login[] {
  if (candidatePool.pool) return [...choices];
  const { directory, elsewhere } = situation;
  const everyone = [...new Set([...choices, ...candidatePool.choices(loginSetOf(directory.access?.keys() ?? []))])];
  const working = everyone.filter((login) => participants.get(login).worksHere);
  const idle = everyone.filter((login) => {
    const { recentReviews = 0, openAuthored = 0 } = elsewhere?.get(login) ?? {};
    return (
      !participants.get(login).worksHere &&
      directory.access?.get(login) !== "maintain" &&
      recentReviews + openAuthored === 0
    );
  });
  const areFew = idle.length <= Math.max(FEW_IDLE, working.length);
  return [...working, ...idle.filter((login) => areFew || choices.includes(login))];
}

function leastLoadedFirst(setting: Setting, people: readonly Login[]): Login[] {
  return people.toSorted((first, second) => loadForShare(setting, first) - loadForShare(setting, second));
}
