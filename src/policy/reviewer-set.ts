// Who counts towards each of a pull request's requirements. A requirement is short while it has too few reviewers, and
// met once it has its approvals. The review state asks which are short, and picking adds people until none is.

import { isDeepStrictEqual } from "node:util";
import { isBot, nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Eligibility } from "./eligibility.js";
import { isTeamName, type LoginSet, loginSetOf, slugOf } from "./name-resolver.js";
import {
  isFormerOwner,
  type Requirement,
  type RequirementSource,
  ruleRequirements,
  teamRequirements,
} from "./requirements.js";
import { type ApplyingRule, applyingRules, wantedCount } from "./rules.js";
import { approversOn, reviewersOn } from "./turns.js";
import type { Goal, PickBasis, ReviewerPick, Situation, Team } from "./types.js";

type Source = RequirementSource & {
  situation: Pick<Situation, "goal" | "takesOneReviewer">;
  eligibility: Eligibility;
};

/** A pull request's reviewers: those whom it has already, and those whom the present decision adds. */
export class ReviewerSet {
  readonly picks: ReviewerPick[] = [];
  readonly teamPicks: string[] = [];
  /** The lower-case logins of everyone who counts as a reviewer. */
  readonly people: Set<string>;
  /** The lower-case logins of those whose approval counts. */
  readonly approvers: LoginSet;
  /** The requirements that only certain people can meet. The config's rules come first. */
  readonly requirements: readonly Requirement[];
  /**
   * How many reviewers the bot wants in all: the config's `count`, or more if a rule that applies or the branch's rules
   * ask for more. The branch's rules do not raise a count of 0.
   */
  readonly count: number;
  /** How many approvals the pull request needs in all. That is at least one, even with `count: 0`. */
  readonly approvalsNeeded: number;
  /** How many of those approvals the branch's rules demand. It is taken as at least one. */
  readonly demanded: number;
  private readonly rules: readonly ApplyingRule[];
  /** The teams that rules request as teams (`requestTeams`), and not through a member. */
  private readonly wholeTeams: readonly Team[];
  /** The members of each requested team that counts as one reviewer. */
  private readonly countedTeams: LoginSet[];
  /** The people whom a person removed. They still count as reviewers, so that the bot does not replace them. */
  private readonly takenOff: LoginSet;
  /** How many people the goal asks for, as in `request 2`. It is undefined if the goal gives no number. */
  private readonly wanted: number | undefined;

  constructor(private readonly source: Source) {
    const { config, situation, resolver } = source;
    const { pull, reviewers, branchRules, goal } = situation;
    this.rules = applyingRules(config, pull, resolver, reviewers.prompter);
    const byRules = ruleRequirements(this.rules, resolver);
    const configuredCount = wantedCount(config, this.rules);
    const byTeams = teamRequirements(source, byRules.teams, configuredCount);
    this.requirements = [...byRules.requirements, ...byTeams];
    this.wholeTeams = byRules.teams;
    this.countedTeams = countedTeams(byTeams);
    this.wanted = peopleWanted(goal);

    const approvers = approversOn(pull);
    const isValid = (login: Login): boolean => this.canApprove(login) && !reviewers.outdated?.includes(login);
    this.approvers = loginSetOf(approvers.filter(isValid));
    // However many have approved, the last push can still lack its approval.
    this.demanded = Math.max(1, branchRules?.approvals ?? 0, reviewers.outdated ? this.approvers.size + 1 : 0);
    this.approvalsNeeded = Math.max(configuredCount, this.demanded);
    this.count = configuredCount > 0 ? this.approvalsNeeded : 0;
    // A command asks for more reviewers, so for a command the people who were removed do not count.
    const removed = goal.kind === "command" ? [] : reviewers.removed.filter((login) => !approvers.includes(login));
    this.takenOff = loginSetOf(removed.filter((login) => !reviewers.requested.includes(login)));
    const counts = (login: Login): boolean =>
      this.isReviewer(login) &&
      !reviewers.released?.includes(login) &&
      (this.canApprove(login) || !approvers.includes(login));
    this.people = loginSetOf([...reviewers.requested, ...reviewersOn(pull), ...removed].filter(counts));
    // A learner comes on top of the count, so they fill no gap in it. They count once they have approved, or if a rule
    // or team of theirs has nobody else on the review.
    for (const { login, basis } of reviewers.earlierPicks ?? [])
      if (
        basis.kind === "learner" &&
        !this.approvers.has(nameKey(login)) &&
        !this.shortWithout(login).some((each) => each.isFilled)
      )
        this.people.delete(nameKey(login));
  }

  /**
   * How many more requests `maxReviewers` and the goal allow. Only reviewers who have not approved count towards
   * `maxReviewers`, so each approval makes room. A team that is requested as a team counts as one reviewer.
   */
  get room(): number {
    const { config, situation } = this.source;
    const { requested, requestedTeams } = situation.reviewers;
    const slugs = new Set([...requestedTeams, ...this.teamPicks].map(slugOf));
    const teams = this.wholeTeams.filter(({ slug }) => slugs.has(slugOf(slug))).length;
    const everyone = new Set([...this.people, ...loginSetOf(requested.filter((login) => this.isReviewer(login)))]);
    const pending = [...everyone].filter((key) => !this.approvers.has(key) && !this.takenOff.has(key)).length;
    // Where GitHub kept only one reviewer, the cap is 1 if the pull request has one already. If it has none, the bot
    // asks for several again, and so finds out whether the repository's GitHub plan has changed.
    const cap = situation.takesOneReviewer && pending === this.picks.length + 1 ? 1 : config.maxReviewers;
    return Math.min(cap - pending - teams, (this.wanted ?? Infinity) - this.picks.length);
  }

  get hasRoom(): boolean {
    return this.room > 0;
  }

  /** How many more people the goal wants, whatever their team, and whether or not `maxReviewers` leaves room. */
  get missing(): number {
    if (this.wanted !== undefined) return this.wanted - this.picks.length;
    return Math.max(0, this.count - this.headcount());
  }

  get isApproved(): boolean {
    return this.approvers.size >= this.approvalsNeeded;
  }

  /**
   * The teams that rules request as teams, except any that is excluded, was requested before, or has a member's review.
   */
  get teamsToRequest(): Team[] {
    const { config, situation } = this.source;
    const { requestedTeams, removedTeams } = situation.reviewers;
    const settled = new Set([...requestedTeams, ...removedTeams, ...config.exclude.filter(isTeamName)].map(slugOf));
    const reviewed = loginSetOf(reviewersOn(situation.pull));
    return this.wholeTeams.filter(
      ({ slug, members }) => !settled.has(slugOf(slug)) && !members.some((member) => reviewed.has(nameKey(member))),
    );
  }

  has(login: Login): boolean {
    return this.people.has(nameKey(login));
  }

  /** Whether this person's review matters. Someone whom a person invited counts even without write access. */
  isReviewer(login: Login): boolean {
    const exclusion = this.source.eligibility.standingExclusionOf(login);
    return !exclusion || (exclusion !== "bot" && exclusion !== "author" && this.wasInvited(login));
  }

  countIn(members: LoginSet): number {
    return [...this.people].filter((key) => members.has(key)).length;
  }

  /**
   * Whether it has too few reviewers. After the first decision, an approved pull request gets no more for one that is
   * met.
   */
  isShort(requirement: Requirement): boolean {
    if (this.source.situation.goal.kind === "refill" && this.isApproved && this.isMet(requirement)) return false;
    return this.countIn(requirement.members) < requirement.count;
  }

  /** Whether the requirement has its approvals. A rule with `count: all` asks everyone, but one approval meets it. */
  isMet({ members, count }: Requirement): boolean {
    return [...this.approvers].filter((key) => members.has(key)).length >= (count === Infinity ? 1 : count);
  }

  /** Returns the requirements that are short without this person. */
  shortWithout(login: Login): Requirement[] {
    const others = [...this.people].filter((other) => other !== nameKey(login));
    return this.requirementsOf(login).filter(
      ({ members, count }) => others.filter((other) => members.has(other)).length < count,
    );
  }

  /** Whether the pull request still lacks an approval that this person could give. */
  needsReviewFrom(login: Login): boolean {
    if ((this.basisOf(login)?.kind === "learner" && !this.has(login)) || !this.isReviewer(login)) return false;
    return !this.isApproved || this.requirementsOf(login).some((requirement) => !this.isMet(requirement));
  }

  /**
   * Whether this person can leave without a substitute. The bot's own pick always needs one, unless somebody else has
   * asked another reviewer since, someone has reviewed unasked, or the pick's rule or team no longer applies.
   */
  isCoveredWithout(login: Login): boolean {
    const { pull, reviewers } = this.source.situation;
    const requests = pull.requests ?? [];
    const theirs = requests.findLastIndex(({ reviewer }) => reviewer === login);
    const isReplacedByOthers = requests
      .slice(theirs + 1)
      .some(({ by, reviewer }) => !isBot(by) || (!this.basisOf(reviewer) && this.has(reviewer)));
    const asked = loginSetOf([...requests.map(({ reviewer }) => reviewer), ...reviewers.requested]);
    const hasVolunteer = [...reviewersOn(pull)].some((other) => this.has(other) && !asked.has(nameKey(other)));
    if (this.basisOf(login) && !isReplacedByOthers && !hasVolunteer && !this.isPickedInVain(login)) return false;
    const others = this.people.size - Number(this.has(login));
    return others >= this.count && this.shortWithout(login).length === 0;
  }

  /**
   * Whether the bot picked this person for a rule or team that no longer applies, and no other requirement needs them.
   */
  isPickedInVain(login: Login): boolean {
    const { config, situation, resolver } = this.source;
    const basis = this.basisOf(login);
    const key = nameKey(login);
    if (!basis || this.requirements.some(({ members, isFilled }) => isFilled && members.has(key))) return false;
    if (basis.kind === "team")
      return situation.reviewers.requestedTeams.some(
        (slug) => slugOf(slug) === basis.team && isFormerOwner(slug, this.source),
      );
    // A rule that was deleted from the config withdraws nothing, or one edit could move every open request.
    return basis.kind === "rule" && config.rules.some(({ reviewers }) => resolver.expand(reviewers).has(key));
  }

  add(login: Login, basis: PickBasis): void {
    this.people.add(nameKey(login));
    this.picks.push({ login, basis });
  }

  addTeam({ slug, members }: Team): void {
    this.countedTeams.push(loginSetOf(members));
    this.teamPicks.push(slug);
  }

  /**
   * Returns the requirements that this person counts for. They keep the one they were picked for, even after leaving
   * its team.
   */
  private requirementsOf(login: Login): Requirement[] {
    const { situation, resolver } = this.source;
    const basis = this.basisOf(login);
    const isTeam = (slug: string): boolean => basis?.kind === "team" && slugOf(slug) === basis.team;
    const theirs = this.requirements.filter(
      (requirement) =>
        requirement.members.has(nameKey(login)) ||
        requirement.teams.some(({ slug }) => isTeam(slug)) ||
        (basis?.kind === "rule" && isDeepStrictEqual(requirement.basis, basis)),
    );
    // A command can ask for a member of a team that is not itself requested.
    if (basis?.kind === "team" && !situation.reviewers.requestedTeams.some(isTeam)) {
      const members = resolver.expand([resolver.isConfigTeam(basis.team) ? basis.team : `/${slugOf(basis.team)}`]);
      const isNew = !theirs.some(({ teams }) => teams.some(({ slug }) => isTeam(slug)));
      if (members.size > 0 && isNew) theirs.push({ members, count: 1, basis, teams: [], isFilled: false });
    }
    return theirs;
  }

  private basisOf(login: Login): PickBasis | undefined {
    return this.source.situation.reviewers.earlierPicks?.findLast((pick) => pick.login === login)?.basis;
  }

  /** GitHub's rules count only people with write access. Without such rules, anyone who was invited counts. */
  private canApprove(login: Login): boolean {
    const { situation, eligibility } = this.source;
    if (situation.reviewers.mayRegainAccess?.includes(login)) return this.isReviewer(login);
    return situation.branchRules?.approvals ? !eligibility.standingExclusionOf(login) : this.isReviewer(login);
  }

  private wasInvited(login: Login): boolean {
    const { pull, reviewers } = this.source.situation;
    const invited = [...reviewers.requested, ...reviewers.removed, ...(reviewers.mayRegainAccess ?? [])];
    return invited.includes(login) || (pull.requests ?? []).some(({ reviewer }) => reviewer === login);
  }

  /**
   * Returns the number of reviewers. A requested team counts as one, and the first of its members to join adds nothing.
   */
  private headcount(): number {
    const outsideTeams = [...this.people].filter((key) => !this.countedTeams.some((members) => members.has(key)));
    const represented = this.countedTeams.filter((members) => this.countIn(members) > 0).length;
    const insideTeams = this.people.size - outsideTeams.length;
    return outsideTeams.length + this.countedTeams.length + Math.max(0, insideTeams - represented);
  }
}

/** Whether a goal goes through all the requirements. Other goals ask for a given number of people, or for none. */
export function coversEveryRequirement(goal: Goal): boolean {
  return (
    goal.kind === "fill" || goal.kind === "refill" || (goal.kind === "command" && peopleWanted(goal) === undefined)
  );
}

/**
 * Returns how many people a goal asks for, or undefined if it gives no number. A command with only a team asks for one.
 */
export function peopleWanted(goal: Goal): number | undefined {
  if (goal.kind === "command") return goal.count ?? (goal.team === undefined ? undefined : 1);
  return goal.kind === "replace" ? goal.people.length : undefined;
}

/**
 * Returns the members of each requirement whose teams count as one reviewer. `requirements` must have those with the
 * fewest teams first. If one CODEOWNERS line names team A and another names A or B, only the first counts.
 */
function countedTeams(requirements: readonly Requirement[]): LoginSet[] {
  const counted: Requirement[] = [];
  for (const requirement of requirements) {
    const isCovered = counted.some(({ teams }) => teams.every((team) => requirement.teams.includes(team)));
    if (requirement.teams.length > 0 && !isCovered) counted.push(requirement);
  }
  return counted.map(({ members }) => members);
}
