// The groups that a pull request's reviewers come from: the config's rules, requested teams and code owners.

import type { Login } from "../history/types.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import { type Group, groupOf, isTeamName, type NameResolver, slugOf } from "./name-resolver.js";
import { ownerNamed } from "./repository-context.js";
import { applyingRules } from "./rules.js";
import type { PickBasis, Situation, Team } from "./types.js";

export interface ReviewerGroup {
  members: Group;
  /** How many of them should be reviewing. Infinity for all. */
  count: number;
  basis: PickBasis;
  /** The requested teams that it stands for. Several are alternatives, and share one place. */
  teams: readonly Team[];
  /** Whether the bot finds it people. Any group limits who may replace its last member. */
  required: boolean;
}

export interface GroupSource {
  config: Config;
  situation: Pick<Situation, "pull" | "reviewers" | "directory">;
  resolver: NameResolver;
  codeowners?: Codeowners;
}

/** The groups of the rules that apply, and the teams that those rules request as teams. */
export function ruleGroups({ config, situation, resolver }: GroupSource): { groups: ReviewerGroup[]; teams: Team[] } {
  const teams = new Set<Team>();
  const rules = applyingRules(config, situation.pull, resolver, situation.reviewers.prompter);
  const groups = rules.flatMap(({ rule, match }): ReviewerGroup[] => {
    const names = rule.reviewers.filter((name) => {
      const team = rule.requestTeams && isTeamName(name) ? resolver.team(name) : undefined;
      // GitHub takes a request only for a visible team with access. Any other team is asked through its members.
      if (!team?.canWrite || team.secret) return true;
      teams.add(team);
      return false;
    });
    const count = rule.count === "all" ? Infinity : rule.count;
    const basis: PickBasis = { kind: "rule", ...match };
    return names.length > 0 ? [{ members: resolver.expand(names), count, basis, teams: [], required: true }] : [];
  });
  return { groups, teams: [...teams] };
}

/** One group for each CODEOWNERS line in play, and for each team that is requested for another reason. */
export function ownerGroups(source: GroupSource, wholeTeams: readonly Team[]): ReviewerGroup[] {
  const { config, situation, resolver, codeowners } = source;
  const { requestedTeams, codeOwnerTeams = requestedTeams } = situation.reviewers;
  const teamOf = (slug: string): Team => resolver.team(slug) ?? { slug, members: [], secret: false, canWrite: false };
  const group = (teams: Team[], others: readonly Login[]): ReviewerGroup => ({
    members: groupOf([...teams.flatMap(({ members }) => members), ...others]),
    count: 1,
    basis: teams[0] ? teamBasis(teams[0]) : { kind: "owner" },
    teams,
    // A team whose members cannot be read holds its place, but nothing can be said of who else might.
    required:
      config.count > 0 &&
      teams.length > 0 &&
      teams.every((team) => resolver.team(team.slug) && !wholeTeams.includes(team)),
  });

  const asOwners = new Set(codeOwnerTeams.map(slugOf));
  const lines = new Set(situation.pull.files.map((file) => codeowners?.ownersOf(file)));
  const distinct = new Map(Array.from(lines, (names = []) => [names.toSorted().join(), names]));
  const byLine = [...distinct.values()].flatMap((names) => {
    const owners = names.flatMap((name) => ownerNamed(name, resolver, situation.directory) ?? []);
    const isRequested = (team: Team): boolean => asOwners.has(slugOf(team.slug));
    const others = owners.flatMap((owner) =>
      typeof owner === "string" ? owner : isRequested(owner) ? [] : owner.members,
    );
    return owners.length > 0
      ? [group(owners.filter((owner) => typeof owner === "object").filter(isRequested), others)]
      : [];
  });
  const onLines = new Set(byLine.flatMap(({ teams }) => teams.map(({ slug }) => slugOf(slug))));
  const alone = requestedTeams.filter((slug) => !onLines.has(slugOf(slug))).map((slug) => group([teamOf(slug)], []));
  // Whoever serves a line of one team also serves the lines that offer it as an alternative.
  return [...alone, ...byLine].sort((first, second) => first.teams.length - second.teams.length);
}

export function teamBasis({ slug, secret }: Team): PickBasis {
  return { kind: "team", team: slugOf(slug), secret };
}
