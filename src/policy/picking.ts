import { presentAndFormerPaths } from "../history/paths.js";
import { nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import { type CandidatePool, commandTeam } from "./candidate-pool.js";
import type { Chooser } from "./chooser.js";
import type { Config } from "./config/schema.js";
import { type Group, groupOf, isTeamName, type NameResolver, slugOf } from "./name-resolver.js";
import { selectingPatterns } from "./patterns/path-filter.js";
import type { ReviewerSet } from "./reviewer-set.js";
import type { PickBasis, Situation } from "./types.js";

export interface Round {
  config: Config;
  situation: Situation;
  resolver: NameResolver;
  candidatePool: CandidatePool;
  reviewerSet: ReviewerSet;
  chooser: Chooser;
}

/** Adds the picks to the reviewer set, the most binding reasons first. */
export function pickReviewers(round: Round): void {
  const team = commandTeam(round.situation, round.resolver);
  if (team) {
    fillPlaces(round, round.candidatePool.choices(team.members), { kind: "team", team: team.name, secret: false });
    return;
  }
  pickForRules(round);
  pickForRequestedTeams(round);
  fillPlaces(round, round.candidatePool.choices(round.candidatePool.pool), { kind: "rank" });
  fillPlaces(round, round.candidatePool.choices(round.resolver.expand(round.config.fallback)), { kind: "fallback" });
  pickLearner(round);
}

function pickForRules(round: Round): void {
  const { config, situation, resolver, candidatePool, reviewerSet } = round;
  const paths = presentAndFormerPaths(situation.pull);
  const patterns = selectingPatterns(
    config.rules.map((rule) => rule.paths),
    paths,
  );
  for (const [position, rule] of config.rules.entries()) {
    if (!reviewerSet.hasRoom) return;
    // A rule for every pull request also holds for one that changes no files.
    const pattern = rule.paths.join() === "*" ? "*" : patterns[position];
    if (pattern === undefined) continue;
    // GitHub takes a request only for a visible team with access. Any other team is asked through its members.
    const wholeTeams = rule.reviewers.filter((name) => {
      const team = rule.requestTeams && isTeamName(name) ? resolver.team(name) : undefined;
      return team?.canWrite && !team.secret;
    });
    for (const name of wholeTeams) requestTeam(round, name);
    const group = resolver.expand(rule.reviewers.filter((name) => !wholeTeams.includes(name)));
    represent(round, group, rule.count === "all" ? Infinity : rule.count, candidatePool.choices(group), {
      kind: "rule",
      pattern,
    });
  }
}

function requestTeam({ config, situation, resolver, reviewerSet }: Round, name: string): void {
  const { slug, members } = resolver.team(name)!;
  const isThisTeam = (other: string): boolean => slugOf(other) === slugOf(slug);
  if (!reviewerSet.isWholeRound || situation.reviewers.removedTeams.some(isThisTeam)) return;
  if (config.exclude.filter(isTeamName).some(isThisTeam)) return;
  // GitHub drops a team's request once a member reviews, so asking again would ping the team twice.
  const reviewed = groupOf(situation.pull.reviews.map((review) => review.by));
  if (!members.some((member) => reviewed.has(nameKey(member)))) reviewerSet.addTeam(slug);
}

function pickForRequestedTeams(round: Round): void {
  const { config, candidatePool, reviewerSet } = round;
  if (config.count === 0) return;
  for (const { slug, secret, members } of reviewerSet.teamsToRepresent) {
    const choices = candidatePool.choices(members).filter((login) => candidatePool.inPool(login));
    represent(round, members, 1, choices, { kind: "team", team: slug, secret });
  }
}

function pickLearner({ candidatePool, reviewerSet, chooser }: Round): void {
  // A learner comes with a round of picks, on top of `count`, so a pull request that needs nobody gets none.
  if (!reviewerSet.isWholeRound || !reviewerSet.hasRoom || reviewerSet.picks.length === 0) return;
  const learner = chooser.learner(candidatePool.choices(candidatePool.pool), reviewerSet.people);
  if (learner) reviewerSet.add(learner.login, { kind: "learner", path: learner.path });
}

/** Adds people until `count` of the group are on the reviewer set. This may go beyond the config's `count`, up to the cap. */
function represent(round: Round, group: Group, count: number, choices: Login[], basis: PickBasis): void {
  const { reviewerSet } = round;
  addWhile(round, () => reviewerSet.hasRoom && reviewerSet.countIn(group) < count, choices, basis);
}

function fillPlaces(round: Round, choices: Login[], basis: PickBasis): void {
  addWhile(round, () => round.reviewerSet.hasOpenPlace, choices, basis);
}

function addWhile({ reviewerSet, chooser }: Round, isWanted: () => boolean, choices: Login[], basis: PickBasis): void {
  while (isWanted()) {
    const login = chooser.best(choices, reviewerSet.people);
    if (login === undefined) return;
    reviewerSet.add(login, basis);
  }
}
