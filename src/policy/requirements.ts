// The requirements that only certain people can meet: the config's rules, requested teams, code owners, and the teams
// that the branch's rules name. The requirement that anyone can meet, `count`, is in `reviewer-set.ts`.

import { nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import { isTeamName, type LoginSet, loginSetOf, type NameResolver, slugOf } from "./name-resolver.js";
import { pathTest } from "./patterns/path-filter.js";
import { ownerNamed } from "./repository-context.js";
import type { ApplyingRule } from "./rules.js";
import type { PickBasis, Situation, Team } from "./types.js";

/** Something that needs a reviewer from a certain set of people. */
export interface Requirement {
  members: LoginSet;
  /** How many of the members should be reviewing. It is Infinity for a rule with `count: all`. */
  count: number;
  basis: PickBasis;
  /** The requested teams that it stands for. Several are alternatives, and need one person between them. */
  teams: readonly Team[];
  /** For a rule: the slugs of the visible teams whose members it names. */
  namedTeams?: string[];
  /** Whether the bot looks for reviewers for it. Even if not, its last reviewer is replaced only by another member. */
  isFilled: boolean;
}

/** The owners on each CODEOWNERS line that a pull request touches, as written. The line with most files comes first. */
export type OwnerLines = readonly (readonly string[])[];

export interface RequirementSource {
  config: Config;
  situation: Pick<Situation, "pull" | "reviewers" | "directory" | "branchRules">;
  resolver: NameResolver;
  /** Missing if CODEOWNERS has not been read for this pull request, as when the bot leaves it alone. */
  ownerLines?: OwnerLines;
}

export function ownerLinesOf(codeowners: Codeowners | undefined, files: readonly string[]): OwnerLines {
  const lines = new Map<string, { owners: string[]; files: number }>();
  for (const file of codeowners ? files : []) {
    const owners = codeowners!.ownersOf(file);
    const key = owners.toSorted().join();
    if (key) lines.set(key, { owners, files: (lines.get(key)?.files ?? 0) + 1 });
  }
  return [...lines.values()].sort((first, second) => second.files - first.files).map(({ owners }) => owners);
}

/** Returns the requirements of the rules that apply, and the teams that those rules request as teams. */
export function ruleRequirements(
  rules: readonly ApplyingRule[],
  resolver: NameResolver,
): { requirements: Requirement[]; teams: Team[] } {
  const teams = new Set<Team>();
  const requirements = rules.flatMap(({ rule, match }): Requirement[] => {
    const names = rule.reviewers.filter((name) => {
      const team = rule.requestTeams && isTeamName(name) ? resolver.team(name) : undefined;
      // GitHub takes a request only for a visible team with access. Any other team is asked through its members.
      if (!team?.canWrite || team.secret) return true;
      teams.add(team);
      return false;
    });
    const count = rule.count === "all" ? Infinity : rule.count;
    const basis: PickBasis = { kind: "rule", ...match };
    const named = names.filter(isTeamName).flatMap((name) => resolver.team(name) ?? []);
    const namedTeams = named.filter(({ secret }) => !secret).map(({ slug }) => slug);
    const members = resolver.expand(names);
    return names.length > 0 ? [{ members, count, basis, teams: [], namedTeams, isFilled: true }] : [];
  });
  return { requirements, teams: [...teams] };
}

/**
 * Returns a requirement for each CODEOWNERS line, each team that the branch's rules name, and each other requested
 * team. Those with the fewest teams come first. The `wholeTeams`, which rules request as teams, get a member only once
 * GitHub has cleared their request. No other requirement gets one if `wantedCount` is 0.
 */
export function teamRequirements(
  source: RequirementSource,
  wholeTeams: readonly Team[],
  wantedCount: number,
): Requirement[] {
  const { config, situation, resolver, ownerLines = [] } = source;
  const { pull, directory, branchRules } = situation;
  const {
    requestedTeams,
    answeredTeams = [],
    codeOwnerTeams = requestedTeams,
    earlierTeamPicks = [],
  } = situation.reviewers;
  const teamOf = (slug: string): Team => resolver.team(slug) ?? { slug, members: [], secret: false, canWrite: false };
  const isOwn = (slug: string): boolean => earlierTeamPicks.includes(slug);
  const isWhole = (team: Team): boolean => wholeTeams.includes(team) || isOwn(team.slug);
  // A member's mere remark clears a team's request, and the team is never requested twice, so a member takes over.
  const isAnswered = ({ slug }: Team): boolean => answeredTeams.includes(slug);
  const requirement = (teams: Team[], others: readonly Login[], isDemanded: boolean, count = 1): Requirement => ({
    members: loginSetOf([...teams.flatMap(({ members }) => members), ...others]),
    count,
    basis: teams[0] ? teamBasis(teams[0]) : { kind: "owner" },
    teams,
    // A team whose members cannot be read counts as a reviewer, but the bot cannot choose among them.
    isFilled:
      (wantedCount > 0 || teams.some(isWhole)) &&
      (isDemanded || teams.length > 0) &&
      teams.every((team) => resolver.team(team.slug) && (!isWhole(team) || isAnswered(team))),
  });

  const asOwners = new Set([...codeOwnerTeams, ...answeredTeams].map(slugOf));
  const byLine = ownerLines.flatMap((names) => {
    const owners = names.flatMap((name) => ownerNamed(name, resolver, directory) ?? []);
    const teams = owners.filter((owner) => typeof owner === "object").filter(({ slug }) => asOwners.has(slugOf(slug)));
    const people = owners.flatMap((owner) => (typeof owner === "string" ? owner : owner.members));
    // GitHub does not ask for a code owner's approval where the author is the only owner.
    const isDemanded = branchRules?.codeOwners === true && people.some((login) => login !== pull.author);
    return owners.length > 0 ? [requirement(teams, people, isDemanded)] : [];
  });
  const byBranch = (branchRules?.teams ?? []).flatMap(({ slug, approvals, paths }) => {
    const applies = approvals > 0 && pull.files.some(pathTest(paths));
    return applies ? [requirement([teamOf(slug)], [], true, approvals)] : [];
  });

  // A team that the bot requested needs nobody once its rule has stopped applying. A rule that was deleted from the
  // config changes nothing, or one edit could add a reviewer to every open pull request.
  const isInRules = (slug: string): boolean =>
    config.rules.some(({ reviewers }) => reviewers.some((name) => namesTeam(name, slug)));
  const isOutOfUse = (slug: string): boolean => isOwn(slug) && isInRules(slug) && !wholeTeams.includes(teamOf(slug));
  const covered = new Set([...byLine, ...byBranch].flatMap(({ teams }) => teams.map(({ slug }) => slugOf(slug))));
  const alone = [...requestedTeams, ...answeredTeams.filter((slug) => resolver.team(slug))]
    .filter((slug) => !covered.has(slugOf(slug)) && !isFormerOwner(slug, source) && !isOutOfUse(slug))
    .map((slug) => requirement([teamOf(slug)], [], false));
  // Whoever meets a line of one team also meets the lines that offer it as an alternative.
  return [...byBranch, ...alone, ...byLine].sort((first, second) => first.teams.length - second.teams.length);
}

/** Whether GitHub asked a team as the owner of files that have since left the pull request, as after a retarget. */
export function isFormerOwner(slug: string, { situation, resolver, ownerLines }: RequirementSource): boolean {
  return (
    situation.reviewers.codeOwnerTeams?.includes(slug) === true &&
    resolver.team(slug) !== undefined &&
    ownerLines?.some((names) => names.some((name) => namesTeam(name, slug))) === false
  );
}

function namesTeam(name: string, slug: string): boolean {
  return isTeamName(name) && slugOf(name) === nameKey(slug);
}

export function teamBasis({ slug, secret }: Team): PickBasis {
  return { kind: "team", team: slugOf(slug), secret };
}
