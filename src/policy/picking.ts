import { presentAndFormerPaths } from "../history/paths.js";
import { nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Area } from "./areas.js";
import { type CandidatePool, commandTeam } from "./candidate-pool.js";
import type { Config } from "./config/schema.js";
import { type Group, groupOf, isTeamName, type NameResolver, slugOf } from "./name-resolver.js";
import { selectingPatterns } from "./patterns/path-filter.js";
import type { ReviewerSet } from "./reviewer-set.js";
import type { PickBasis, Situation } from "./types.js";

/** One change does not make someone the person for an area. */
const FEWEST_CHANGES = 2;
/** Someone knows an area if they had a part in this share of as many changes as the best person available. */
const KNOWING_SHARE = 0.15;

export interface Round {
  config: Config;
  situation: Situation;
  resolver: NameResolver;
  candidatePool: CandidatePool;
  reviewerSet: ReviewerSet;
  areas: readonly Area[];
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
  pickByRank(round);
  fillPlaces(round, round.candidatePool.choices(round.resolver.expand(round.config.fallback)), { kind: "fallback" });
  if (round.config.learner) pickLearner(round);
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
    represent(reviewerSet, group, rule.count === "all" ? Infinity : rule.count, candidatePool.choices(group), {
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

function pickForRequestedTeams({ config, candidatePool, reviewerSet }: Round): void {
  if (config.count === 0) return;
  for (const { slug, secret, members } of reviewerSet.teamsToRepresent) {
    const choices = candidatePool.choices(members).filter((login) => candidatePool.inPool(login));
    represent(reviewerSet, members, 1, choices, { kind: "team", team: slug, secret });
  }
}

/** The best person first; after that, someone for an area that nobody on the reviewer set knows comes before the next best. */
function pickByRank({ candidatePool, reviewerSet, areas }: Round): void {
  const choices = candidatePool.choices(candidatePool.pool);
  while (reviewerSet.hasOpenPlace) {
    const left = choices.filter((login) => !reviewerSet.has(login));
    const [best] = left;
    if (best === undefined) return;
    const cover = reviewerSet.people.size > 0 ? coverFor(areas, reviewerSet, left) : undefined;
    if (cover && cover.login !== best) reviewerSet.add(cover.login, { kind: "coverage", path: cover.path });
    else reviewerSet.add(best, { kind: "rank" });
  }
}

function coverFor(
  areas: readonly Area[],
  reviewerSet: ReviewerSet,
  choices: Login[],
): { login: Login; path: string } | undefined {
  if (areas.length < 2) return undefined;
  for (const { path, familiarity } of areas) {
    const changesOf = (login: Login): number => familiarity.get(login) ?? 0;
    const enough = KNOWING_SHARE * choices.reduce((most, login) => Math.max(most, changesOf(login)), 0);
    if ([...familiarity].some(([login, changes]) => changes >= enough && reviewerSet.has(login))) continue;
    const login = choices.find((choice) => changesOf(choice) >= Math.max(enough, FEWEST_CHANGES));
    if (login !== undefined) return { login, path };
  }
  return undefined;
}

function pickLearner({ config, candidatePool, reviewerSet, areas }: Round): void {
  // A learner comes with a round of picks, on top of `count`, so a pull request that needs nobody gets none.
  if (!reviewerSet.isWholeRound || !reviewerSet.hasRoom || reviewerSet.picks.length === 0) return;
  for (const { path, familiarity } of areas) {
    const knowers = [...familiarity.keys()].filter((login) => !candidatePool.eligibility.standingExclusionOf(login));
    if (knowers.length !== 1 || reviewerSet.people.size > config.count) continue;
    const learner = candidatePool
      .choices(candidatePool.pool)
      .find((login) => !reviewerSet.has(login) && !familiarity.has(login));
    if (learner !== undefined) reviewerSet.add(learner, { kind: "learner", path });
    return;
  }
}

/** Adds people until `count` of the group are on the reviewer set. This may go beyond the config's `count`, up to the cap. */
function represent(reviewerSet: ReviewerSet, group: Group, count: number, choices: Login[], basis: PickBasis): void {
  for (const login of choices) {
    if (!reviewerSet.hasRoom || reviewerSet.countIn(group) >= count) return;
    if (!reviewerSet.has(login)) reviewerSet.add(login, basis);
  }
}

function fillPlaces({ reviewerSet }: Round, choices: Login[], basis: PickBasis): void {
  for (const login of choices) if (reviewerSet.hasOpenPlace && !reviewerSet.has(login)) reviewerSet.add(login, basis);
}
