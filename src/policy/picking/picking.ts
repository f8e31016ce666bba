// This folder picks people. This file goes through a pull request's requirements, the most binding first, and notes
// those that nobody can meet. `reviewer-set.ts` says which are short, and `chooser.ts` who is best for each.

import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import { isOverload, isTemporary } from "../eligibility.js";
import { type LoginSet, loginSetOf, type NameResolver } from "../name-resolver.js";
import { type Requirement, teamBasis } from "../requirements.js";
import { coversEveryRequirement, type ReviewerSet } from "../reviewer-set.js";
import type {
  Decision,
  Exclusion,
  PickBasis,
  Replacement,
  ReplacementReason,
  Situation,
  UnmetRequirement,
} from "../types.js";
import { type CandidatePool, commandTeam } from "./candidate-pool.js";
import type { Chooser } from "./chooser.js";
import type { RelatedPeople } from "./related-pulls.js";

/** Everything that the functions here share while they make one decision. */
export interface Picking {
  config: Config;
  situation: Situation;
  resolver: NameResolver;
  candidatePool: CandidatePool;
  reviewerSet: ReviewerSet;
  chooser: Chooser;
  /** Those who come first because of a pull request that this one reverts or is stacked on. */
  related: readonly RelatedPeople[];
  /** Picking adds to this the people who could meet an unmet requirement once they are available again. */
  waitsFor: Set<Login>;
}

const INVOLVED = new Set<Exclusion | undefined>([undefined, "already-requested", "already-reviewed"]);

/**
 * Adds the picks to `picking.reviewerSet`. Returns the requirements that stay unmet, or the outcome of each
 * replacement. For a command with a count or a team, it returns neither.
 */
export function pickReviewers(picking: Picking): Pick<Decision, "vacancies" | "replacements"> {
  const { situation, resolver, candidatePool, reviewerSet } = picking;
  const { goal } = situation;
  if (goal.kind === "replace")
    return { replacements: goal.people.map((login) => replace(picking, login, goal.reason)) };
  const team = commandTeam(situation, resolver);
  if (team) {
    const basis: PickBasis = { kind: "team", team: team.name, secret: false };
    while (reviewerSet.hasRoom && addBest(picking, candidatePool.choices(team.members), () => basis));
    return {};
  }

  if (coversEveryRequirement(goal))
    for (const each of reviewerSet.teamsToRequest) if (reviewerSet.hasRoom) reviewerSet.addTeam(each);
  const required = reviewerSet.requirements.filter(({ isFilled }) => isFilled);
  fillRequirements(picking, required);
  while (reviewerSet.hasRoom && reviewerSet.missing > 0 && (addAnyone(picking) ?? addAnyWriter(picking)));
  if (!coversEveryRequirement(goal)) return {};

  const vacancies = required
    .filter((requirement) => reviewerSet.isShort(requirement))
    .map((requirement) => whyUnmet(picking, requirement));
  if (reviewerSet.missing > 0) vacancies.push({ ...whyUnmet(picking, undefined), places: reviewerSet.missing });
  if (goal.kind !== "refill") addLearner(picking);
  return { vacancies };
}

/**
 * Picks people for the requirements. If `maxReviewers` is too few for all, each gets one person before any gets a
 * second.
 */
function fillRequirements(picking: Picking, requirements: readonly Requirement[]): void {
  const { reviewerSet } = picking;
  const isEmpty = ({ members }: Requirement): boolean => reviewerSet.countIn(members) === 0;
  const reserved = (): number =>
    requirements.filter((other) => isEmpty(other) && choicesIn(picking, other).length > 0).length;
  // One person can meet several requirements, so the second pass hands out the room that was reserved and not needed.
  for (const requirement of [...requirements, ...requirements]) {
    while (
      reviewerSet.isShort(requirement) &&
      reviewerSet.room > (isEmpty(requirement) ? 0 : reserved()) &&
      addFrom(picking, requirement, choicesIn(picking, requirement))
    );
  }
}

/**
 * Picks substitutes who meet the same requirements as `login`. A swap adds nobody, so `maxReviewers` does not prevent
 * it.
 */
function replace(picking: Picking, login: Login, reason: ReplacementReason): Replacement {
  const { situation, reviewerSet } = picking;
  const { requested, chosenByOthers = [] } = situation.reviewers;
  const isNeeded = reason === "reroll" || reviewerSet.needsReviewFrom(login);
  const requirements = reviewerSet.shortWithout(login);
  const known = reviewerSet.picks.length;
  const didCount = reviewerSet.people.delete(nameKey(login));
  const unfilled = (requirement: Requirement | undefined): Replacement => {
    const stays = reason !== "no-access" && (reason !== "declined" || requested.includes(login));
    if (stays && didCount) reviewerSet.people.add(nameKey(login));
    return { login, reason, substitutes: [], vacancy: whyUnmet(picking, requirement), ...(stays && { stays }) };
  };
  // Someone whom a person chose stays requested while away, so whoever joins them counts towards `maxReviewers`.
  const isKept = reason === "away" && chosenByOthers.includes(login);
  const settled = (): Replacement => {
    const substitutes = reviewerSet.picks.slice(known).map((pick) => pick.login);
    return { login, reason, substitutes, ...(isKept && { stays: true }) };
  };
  const mayBeCovered = reason !== "reroll" && reason !== "silent";
  if (!isNeeded || (mayBeCovered && reviewerSet.isCoveredWithout(login))) return settled();
  if (isKept && !reviewerSet.hasRoom)
    return {
      login,
      reason,
      substitutes: [],
      stays: true,
      vacancy: { basis: { kind: "rank" }, exclusions: [], isFull: true },
    };

  const empty = requirements.filter((requirement) => choicesIn(picking, requirement).length === 0);
  if (empty.length > 0 && (reason !== "no-access" || empty.length === requirements.length)) return unfilled(empty[0]);
  if (requirements.length === 0 && !addAnyone(picking) && !(mayBeCovered && !didCount && addAnyWriter(picking)))
    return unfilled(undefined);
  for (let left = requirements.filter((requirement) => !empty.includes(requirement)); left.length > 0; ) {
    const choices = picking.chooser.firstInLine(choicesIn(picking, left[0]!));
    const requirementsMet = (choice: Login): number =>
      left.filter(({ members }) => members.has(nameKey(choice))).length;
    const most = Math.max(...choices.map(requirementsMet));
    const substitute = addFrom(
      picking,
      left[0]!,
      choices.filter((choice) => requirementsMet(choice) === most),
    )!;
    left = left.filter(({ members }) => !members.has(nameKey(substitute)));
  }
  return settled();
}

/**
 * Returns who can be asked for a requirement, best ranked first. The config's `pool` limits the choice for teams and
 * code owners, but not for rules and commands.
 */
function choicesIn({ candidatePool, reviewerSet }: Picking, requirement: Requirement): Login[] {
  return candidatePool
    .choices(requirement.members)
    .filter((login) => !reviewerSet.has(login) && (!isBoundByPool(requirement) || candidatePool.inPool(login)));
}

function isBoundByPool({ basis, teams }: Requirement): boolean {
  return basis.kind === "owner" || teams.length > 0;
}

function addFrom(picking: Picking, { basis, teams }: Requirement, choices: Login[]): Login | undefined {
  const basisOf = (login: Login): PickBasis => {
    const team = teams.find(({ members }) => loginSetOf(members).has(nameKey(login)));
    return team ? teamBasis(team) : teams.length > 0 ? { kind: "owner" } : basis;
  };
  return addRelated(picking, choices, basisOf) ?? addBest(picking, choices, basisOf);
}

/**
 * Adds one person towards the `count`, which anyone can meet. Returns their login, or undefined if nobody can be asked.
 */
function addAnyone(picking: Picking): Login | undefined {
  const { config, resolver, candidatePool, reviewerSet, chooser, related } = picking;
  const choicesAmong = (people: LoginSet | undefined): Login[] =>
    candidatePool.choices(people).filter((login) => !reviewerSet.has(login));
  const inPool = choicesAmong(candidatePool.pool);
  const usual = awaitsInsiders(picking) ? inPool.filter((login) => !chooser.isStranger(login)) : inPool;
  // The ranker need not have found these people.
  const inherited = related
    .flatMap(({ members }) => choicesAmong(members))
    .filter((login) => candidatePool.inPool(login));
  const fallback = choicesAmong(resolver.expand(config.fallback));
  const isIndependent = (login: Login): boolean => !candidatePool.isCoAuthor(login);
  const needsFallback = usual.length === 0 || (!usual.some(isIndependent) && fallback.some(isIndependent));
  return (
    addRelated(picking, [...new Set([...inherited, ...usual])]) ??
    (needsFallback
      ? addBest(picking, fallback, () => ({ kind: "fallback" }))
      : addBest(picking, usual, (login) => chooser.basisFor(login)))
  );
}

/**
 * Whether someone who knows the files, or reviews here regularly, has too much to do just now. The pull request then
 * waits for them, and goes to no stranger unless a person asks for that by command.
 */
function awaitsInsiders({ situation, candidatePool, chooser }: Picking): boolean {
  return situation.goal.kind !== "command" && overloadedIn(candidatePool).some((login) => !chooser.isStranger(login));
}

/** Returns the candidates who have too much to do just now. Someone with a limit of 0 never comes free, and is left out. */
function overloadedIn(candidatePool: CandidatePool): Login[] {
  return Array.from(candidatePool.everyone(), (key) => candidatePool.candidate(key).login).filter(
    (login) => isOverload(candidatePool.exclusionOf(login)) && candidatePool.eligibility.limitOf(login) > 0,
  );
}

/** Adds one of the related pull requests' people, unless others among `choices` are before them in line. */
function addRelated(picking: Picking, choices: Login[], basisOf?: (login: Login) => PickBasis): Login | undefined {
  const first = picking.related.length > 0 ? picking.chooser.firstInLine(choices) : [];
  for (const { members, basis } of picking.related) {
    const theirs = first.filter((login) => members.has(nameKey(login)));
    if (theirs.length > 0) return addBest(picking, theirs, basisOf ?? (() => basis));
  }
  return undefined;
}

/**
 * The last resort, when everyone whom the history points to has stepped down or gone, and nobody is reviewing: someone
 * else with write access. If people are only too busy just now, the pull request waits for them instead.
 */
function addAnyWriter(picking: Picking): Login | undefined {
  const { situation, candidatePool, reviewerSet } = picking;
  const isDeserted = situation.reviewers.released?.length && reviewerSet.people.size === 0;
  if (!isDeserted || candidatePool.pool || overloadedIn(candidatePool).length > 0) return undefined;
  const writers = loginSetOf(situation.directory.access?.keys() ?? []);
  return addBest(picking, candidatePool.choices(writers), () => ({ kind: "rank" }));
}

function addBest(
  { reviewerSet, chooser }: Picking,
  choices: Login[],
  basisOf: (login: Login) => PickBasis,
): Login | undefined {
  const login = chooser.best(choices, reviewerSet.people);
  if (login !== undefined) reviewerSet.add(login, basisOf(login));
  return login;
}

function addLearner({ candidatePool, reviewerSet, chooser }: Picking): void {
  // A learner comes with other picks, on top of `count`, so a pull request that needs nobody gets none.
  if (!reviewerSet.hasRoom || reviewerSet.picks.length === 0) return;
  const choices = candidatePool.choices(candidatePool.pool).filter((login) => !candidatePool.isCoAuthor(login));
  const learner = chooser.learner(choices, reviewerSet.people);
  if (learner) reviewerSet.add(learner.login, { kind: "learner", path: learner.path });
}

/** Returns why nobody can be asked for a requirement or, without one, for the `count`. It also adds to `waitsFor`. */
function whyUnmet(picking: Picking, requirement: Requirement | undefined): UnmetRequirement {
  const { config, situation, resolver, candidatePool, reviewerSet, waitsFor } = picking;
  const isFull = situation.goal.kind !== "replace" && !reviewerSet.hasRoom;
  const members = requirement?.members ?? [...candidatePool.everyone(), ...resolver.expand(config.fallback)];
  const exclusions = new Set<Exclusion>();
  for (const key of isFull ? [] : members) {
    const { login } = candidatePool.candidate(key);
    const exclusion =
      requirement && isBoundByPool(requirement)
        ? candidatePool.exclusionOf(login)
        : candidatePool.eligibility.exclusionOf(login);
    if (reviewerSet.has(login) || INVOLVED.has(exclusion)) continue;
    exclusions.add(exclusion!);
    if (isTemporary(exclusion)) waitsFor.add(login);
  }
  // The config's counts are wishes, but the pull request cannot merge without what the branch's rules demand.
  const hasEnough = requirement
    ? reviewerSet.countIn(requirement.members) >= (requirement.teams.length > 0 ? requirement.count : 1)
    : reviewerSet.people.size + reviewerSet.teamPicks.length >= reviewerSet.demanded;
  return {
    basis: requirement?.basis ?? { kind: "rank" },
    exclusions: [...exclusions].sort(),
    ...(isFull && { isFull }),
    ...(hasEnough && ![...exclusions].some(isTemporary) && { isMinor: true }),
  };
}
