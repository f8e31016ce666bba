// Goes through a pull request's places, the most binding first, and notes those that nobody can fill.
// `reviewer-set.ts` says which places there are, and `chooser.ts` who is best for each.

import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../config/schema.js";
import { isTemporary } from "../eligibility.js";
import { type Group, groupOf, type NameResolver } from "../name-resolver.js";
import { type ReviewerGroup, teamBasis } from "../reviewer-groups.js";
import { isWholeRound, type ReviewerSet } from "../reviewer-set.js";
import type { Decision, Exclusion, PickBasis, Replacement, ReplacementReason, Situation, Vacancy } from "../types.js";
import { type CandidatePool, commandTeam } from "./candidate-pool.js";
import type { Chooser } from "./chooser.js";

export interface Picking {
  config: Config;
  situation: Situation;
  resolver: NameResolver;
  candidatePool: CandidatePool;
  reviewerSet: ReviewerSet;
  chooser: Chooser;
  /** The pull request that this one is stacked on, and its reviewers. */
  below?: { number: number; reviewers: Group };
  /** Filled as picking goes: those who could take a vacant place once they are available again. */
  waitsFor: Set<Login>;
}

const INVOLVED = new Set<Exclusion | undefined>([undefined, "already-requested", "already-reviewed"]);

/** Adds the picks to the reviewer set. */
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

  if (isWholeRound(goal))
    for (const each of reviewerSet.teamsToRequest) if (reviewerSet.hasRoom) reviewerSet.addTeam(each);
  const required = reviewerSet.groups.filter((group) => group.required);
  fillGroups(picking, required);
  while (reviewerSet.hasRoom && reviewerSet.openPlaces > 0 && addAnyone(picking));
  if (!isWholeRound(goal)) return {};

  const vacancies = required.filter((group) => reviewerSet.isShort(group)).map((group) => vacancyIn(picking, group));
  if (reviewerSet.openPlaces > 0) vacancies.push({ ...vacancyIn(picking, undefined), places: reviewerSet.openPlaces });
  if (goal.kind !== "refill") addLearner(picking);
  return { vacancies };
}

/** Under the cap, every group's first person comes before any group's second. */
function fillGroups(picking: Picking, groups: readonly ReviewerGroup[]): void {
  const { reviewerSet } = picking;
  const isEmpty = ({ members }: ReviewerGroup): boolean => reviewerSet.countIn(members) === 0;
  const reserved = (): number =>
    groups.filter((other) => isEmpty(other) && choicesIn(picking, other).length > 0).length;
  // One person can serve several groups, so the second pass hands out the room that was reserved and not needed.
  for (const group of [...groups, ...groups]) {
    while (
      reviewerSet.isShort(group) &&
      reviewerSet.room > (isEmpty(group) ? 0 : reserved()) &&
      addFrom(picking, group, choicesIn(picking, group))
    );
  }
}

/** Like for like. A swap adds nobody, so the cap does not stand in its way. */
function replace(picking: Picking, login: Login, reason: ReplacementReason): Replacement {
  const { situation, reviewerSet } = picking;
  const isExcused = reason !== "reroll" && !reviewerSet.needsReviewFrom(login);
  const groups = reviewerSet.groupsServedBy(login);
  const known = reviewerSet.picks.length;
  const stays = situation.reviewers.requested.includes(login) && reason !== "no-access";
  const unfilled = (group: ReviewerGroup | undefined): Replacement => {
    if (stays) reviewerSet.people.add(nameKey(login));
    return { login, reason, substitutes: [], vacancy: vacancyIn(picking, group), ...(stays && { stays }) };
  };
  reviewerSet.people.delete(nameKey(login));
  if (isExcused || (reason === "declined" && reviewerSet.isCoveredWithout(login)))
    return { login, reason, substitutes: [] };

  const empty = groups.filter((group) => choicesIn(picking, group).length === 0);
  if (empty.length > 0 && (stays || empty.length === groups.length)) return unfilled(empty[0]);
  if (groups.length === 0 && !addAnyone(picking)) return unfilled(undefined);
  for (let left = groups.filter((group) => !empty.includes(group)); left.length > 0; ) {
    const choices = choicesIn(picking, left[0]!);
    const served = (choice: Login): number => left.filter(({ members }) => members.has(nameKey(choice))).length;
    const most = Math.max(...choices.map(served));
    const substitute = addFrom(
      picking,
      left[0]!,
      choices.filter((choice) => served(choice) === most),
    )!;
    left = left.filter(({ members }) => !members.has(nameKey(substitute)));
  }
  return { login, reason, substitutes: reviewerSet.picks.slice(known).map((pick) => pick.login) };
}

/** Rules and commands reach beyond the config's pool; teams and code owners do not. */
function choicesIn({ candidatePool, reviewerSet }: Picking, group: ReviewerGroup): Login[] {
  return candidatePool
    .choices(group.members)
    .filter((login) => !reviewerSet.has(login) && (!isBoundByPool(group) || candidatePool.inPool(login)));
}

function isBoundByPool({ basis, teams }: ReviewerGroup): boolean {
  return basis.kind === "owner" || teams.length > 0;
}

function addFrom(picking: Picking, { basis, teams }: ReviewerGroup, choices: Login[]): Login | undefined {
  const basisOf = (login: Login): PickBasis => {
    const team = teams.find(({ members }) => groupOf(members).has(nameKey(login)));
    return team ? teamBasis(team) : teams.length > 0 ? { kind: "owner" } : basis;
  };
  const inherited = choices.filter((login) => picking.below?.reviewers.has(nameKey(login)));
  return addBest(picking, inherited, basisOf) ?? addBest(picking, choices, basisOf);
}

/** For a place that belongs to no group. */
function addAnyone(picking: Picking): Login | undefined {
  const { config, resolver, candidatePool, below } = picking;
  const inherited = below ? candidatePool.choices(below.reviewers).filter((login) => candidatePool.inPool(login)) : [];
  return (
    addBest(picking, inherited, () => ({ kind: "stack", number: below!.number })) ??
    addBest(picking, candidatePool.choices(candidatePool.pool), (login) => picking.chooser.basisFor(login)) ??
    addBest(picking, candidatePool.choices(resolver.expand(config.fallback)), () => ({ kind: "fallback" }))
  );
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
  // A learner comes with a round of picks, on top of `count`, so a pull request that needs nobody gets none.
  if (!reviewerSet.hasRoom || reviewerSet.picks.length === 0) return;
  const learner = chooser.learner(candidatePool.choices(candidatePool.pool), reviewerSet.people);
  if (learner) reviewerSet.add(learner.login, { kind: "learner", path: learner.path });
}

/** Why a group, or else a place that is open to anyone, has nobody to give. */
function vacancyIn(picking: Picking, group: ReviewerGroup | undefined): Vacancy {
  const { config, situation, resolver, candidatePool, reviewerSet, waitsFor } = picking;
  const isFull = situation.goal.kind !== "replace" && !reviewerSet.hasRoom;
  const members = group?.members ?? [...candidatePool.everyone(), ...resolver.expand(config.fallback)];
  const exclusions = new Set<Exclusion>();
  for (const key of isFull ? [] : members) {
    const { login } = candidatePool.candidate(key);
    const exclusion =
      group && isBoundByPool(group) ? candidatePool.exclusionOf(login) : candidatePool.eligibility.exclusionOf(login);
    if (reviewerSet.has(login) || INVOLVED.has(exclusion)) continue;
    exclusions.add(exclusion!);
    if (isTemporary(exclusion)) waitsFor.add(login);
  }
  const hasSomeone =
    (group ? reviewerSet.countIn(group.members) : reviewerSet.people.size + reviewerSet.teamPicks.length) > 0;
  return {
    basis: group?.basis ?? { kind: "rank" },
    exclusions: [...exclusions].sort(),
    ...(isFull && { isFull }),
    ...(hasSomeone && ![...exclusions].some(isTemporary) && { isMinor: true }),
  };
}
