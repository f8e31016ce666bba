import { isDeepStrictEqual } from "node:util";
import { isBot, nameKey, peopleIn } from "../history/people.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Eligibility } from "./eligibility.js";
import { openReviewers } from "./load.js";
import { type Group, groupOf, isTeamName, slugOf } from "./name-resolver.js";
import { type GroupSource, ownerGroups, type ReviewerGroup, ruleGroups } from "./reviewer-groups.js";
import type { Goal, PickBasis, ReviewerPick, Situation, Team } from "./types.js";

type Source = GroupSource & { situation: Pick<Situation, "goal">; eligibility: Eligibility };

/** A pull request's places, and its reviewers: those who are there, and those whom the decision adds. */
export class ReviewerSet {
  readonly picks: ReviewerPick[] = [];
  readonly teamPicks: string[] = [];
  /** Lower-case logins of everyone who holds a place. */
  readonly people: Set<string>;
  /** Rules first. */
  readonly groups: readonly ReviewerGroup[];
  /** The teams that rules ask for as teams. */
  private readonly wholeTeams: readonly Team[];
  /** The members behind each place that requested teams fill. */
  private readonly teamPlaces: Group[];
  private readonly approvers: Group;
  /** The number of people that the goal asks for, where it names one. */
  private readonly wanted: number | undefined;

  constructor(private readonly source: Source) {
    const { situation, eligibility } = source;
    const rules = ruleGroups(source);
    const owners = ownerGroups(source, rules.teams);
    this.groups = [...rules.groups, ...owners];
    this.wholeTeams = rules.teams;
    this.teamPlaces = placesOfTeams(owners);
    this.people = placeHolders(source);
    const unfinished = openReviewers(situation.pull);
    const finished = [...peopleIn(situation.pull.reviews)].filter((login) => !unfinished.has(login));
    this.approvers = groupOf(finished.filter((login) => !eligibility.standingExclusionOf(login)));
    this.wanted = peopleWanted(situation.goal);
  }

  /** How many more requests the cap, and the goal, allow. A team that is requested whole counts as one reviewer. */
  get room(): number {
    const { config, situation } = this.source;
    const requested = new Set([...situation.reviewers.requestedTeams, ...this.teamPicks].map(slugOf));
    const teams = this.wholeTeams.filter(({ slug }) => requested.has(slugOf(slug))).length;
    return Math.min(config.maxReviewers - this.people.size - teams, (this.wanted ?? Infinity) - this.picks.length);
  }

  get hasRoom(): boolean {
    return this.room > 0;
  }

  /** The places that belong to no group and that the goal would fill, were there room. */
  get openPlaces(): number {
    const { config, situation } = this.source;
    if (this.wanted !== undefined) return this.wanted - this.picks.length;
    const open = Math.max(0, config.count - this.filledPlaces());
    if (situation.goal.kind !== "refill") return open;
    return this.isApproved ? 0 : Math.max(0, Math.min(open, situation.goal.places - this.picks.length));
  }

  get isApproved(): boolean {
    return this.approvers.size >= Math.max(1, this.source.config.count);
  }

  /** The teams that rules ask for whole, and that have never been asked here. */
  get teamsToRequest(): Team[] {
    const { config, situation } = this.source;
    const { requestedTeams, removedTeams } = situation.reviewers;
    const settled = new Set([...requestedTeams, ...removedTeams, ...config.exclude.filter(isTeamName)].map(slugOf));
    // GitHub drops a team's request once a member reviews, so asking again would ping the team twice.
    const reviewed = groupOf(situation.pull.reviews.map((review) => review.by));
    return this.wholeTeams.filter(
      ({ slug, members }) => !settled.has(slugOf(slug)) && !members.some((member) => reviewed.has(nameKey(member))),
    );
  }

  has(login: Login): boolean {
    return this.people.has(nameKey(login));
  }

  countIn(members: Group): number {
    return [...this.people].filter((key) => members.has(key)).length;
  }

  isShort(group: ReviewerGroup): boolean {
    if (this.source.situation.goal.kind === "refill" && this.hasApprovalsOf(group)) return false;
    return this.countIn(group.members) < group.count;
  }

  /** The groups that are short without this person. One who has left a team is still known by why they were picked. */
  groupsServedBy(login: Login): ReviewerGroup[] {
    const { situation, resolver } = this.source;
    const key = nameKey(login);
    const basis = this.basisOf(login);
    const isTheirs = (group: ReviewerGroup): boolean =>
      group.members.has(key) ||
      (basis?.kind === "team"
        ? group.teams.some(({ slug }) => slugOf(slug) === basis.team)
        : isDeepStrictEqual(group.basis, basis));
    const theirs = this.groups.filter(isTheirs);
    // A command can ask for a member of a team that is not itself requested.
    if (basis?.kind === "team" && !situation.reviewers.requestedTeams.some((slug) => slugOf(slug) === basis.team)) {
      const members = resolver.expand([resolver.isConfigTeam(basis.team) ? basis.team : `/${slugOf(basis.team)}`]);
      if (members.size > 0) theirs.push({ members, count: 1, basis, teams: [], required: false });
    }
    const passersBy = passersByOn(situation);
    const others = [...this.people].filter((other) => other !== key && !passersBy.has(other));
    return theirs.filter(({ members, count }) => others.filter((other) => members.has(other)).length < count);
  }

  /** Whether a review is still wanted in this person's place, should they give none. */
  needsReviewFrom(login: Login): boolean {
    if (this.basisOf(login)?.kind === "learner" || login === this.source.situation.reviewers.prompter) return false;
    return !this.isApproved || this.groupsServedBy(login).some((group) => !this.hasApprovalsOf(group));
  }

  /** Whether a person has already put someone in the place of one who stepped down, or the place was to spare. */
  isCoveredWithout(login: Login): boolean {
    const { config, situation } = this.source;
    const requests = situation.pull.requests ?? [];
    const theirs = requests.findLastIndex(({ reviewer }) => reviewer === login);
    const isReplacedByHand = requests.slice(theirs).some(({ by }) => !isBot(by));
    if (this.basisOf(login) && !isReplacedByHand) return false;
    const others = this.people.size - Number(this.has(login));
    return others >= Math.max(1, config.count) && this.groupsServedBy(login).length === 0;
  }

  add(login: Login, basis: PickBasis): void {
    this.people.add(nameKey(login));
    this.picks.push({ login, basis });
  }

  addTeam({ slug, members }: Team): void {
    this.teamPlaces.push(groupOf(members));
    this.teamPicks.push(slug);
  }

  private basisOf(login: Login): PickBasis | undefined {
    return this.source.situation.reviewers.earlierPicks?.findLast((pick) => pick.login === login)?.basis;
  }

  private hasApprovalsOf({ members, count }: ReviewerGroup): boolean {
    const approvals = [...this.approvers].filter((key) => members.has(key)).length;
    return this.isApproved && approvals >= (count === Infinity ? 1 : count);
  }

  /** A team fills one place, which its first reviewing member shares. */
  private filledPlaces(): number {
    const outsideTeams = [...this.people].filter((key) => !this.teamPlaces.some((members) => members.has(key)));
    const represented = this.teamPlaces.filter((members) => this.countIn(members) > 0).length;
    const insideTeams = this.people.size - outsideTeams.length;
    return outsideTeams.length + this.teamPlaces.length + Math.max(0, insideTeams - represented);
  }
}

/** Whether a goal goes through all the places, and is not for a given number of people. */
export function isWholeRound(goal: Goal): boolean {
  return (
    goal.kind === "fill" || goal.kind === "refill" || (goal.kind === "command" && peopleWanted(goal) === undefined)
  );
}

export function peopleWanted(goal: Goal): number | undefined {
  if (goal.kind === "command") return goal.count ?? (goal.team === undefined ? undefined : 1);
  return goal.kind === "replace" ? goal.people.length : undefined;
}

/** Takes the groups narrowest first. A line has no place of its own if it offers all the teams of a narrower one. */
function placesOfTeams(groups: readonly ReviewerGroup[]): Group[] {
  const places: ReviewerGroup[] = [];
  for (const group of groups) {
    const isServed = places.some(({ teams }) => teams.every((team) => group.teams.includes(team)));
    if (group.teams.length > 0 && !isServed) places.push(group);
  }
  return places.map(({ members }) => members);
}

function placeHolders({ situation: { goal, pull, reviewers }, eligibility }: Source): Set<string> {
  // Someone chose to ask these, so they count even without write access.
  const invited = groupOf([
    ...reviewers.requested,
    ...reviewers.removed,
    ...(pull.requests ?? []).map((request) => request.reviewer),
  ]);
  const holdsPlace = (login: Login): boolean => {
    const exclusion = eligibility.standingExclusionOf(login);
    return !exclusion || (exclusion !== "bot" && exclusion !== "author" && invited.has(nameKey(login)));
  };
  const present = [...reviewers.requested, ...pull.reviews.map((review) => review.by)];
  // Taking someone off a pull request is a choice to do with fewer, and only a command refills that place. Before the
  // first round, that goes for the bot's picks alone: people may still be making up their minds about their own.
  const keepsPlace = (login: Login): boolean =>
    !reviewers.replaced?.includes(login) &&
    ((goal.kind === "refill" && !reviewers.withdrawn?.includes(login)) ||
      (goal.kind === "fill" && !onlyPeopleAsked(pull, login)));
  return groupOf([...present, ...reviewers.removed.filter(keepsPlace)].filter(holdsPlace));
}

/** Those who were never asked, and have reviewed without a verdict. They may never come back to give one. */
function passersByOn({ pull, reviewers }: Source["situation"]): Group {
  const committed = groupOf([
    ...reviewers.requested,
    ...(pull.requests ?? []).map(({ reviewer }) => reviewer),
    ...pull.reviews.filter(({ state }) => state !== "commented").map(({ by }) => by),
  ]);
  return groupOf(pull.reviews.map(({ by }) => by).filter((login) => !committed.has(nameKey(login))));
}

function onlyPeopleAsked(pull: PullRequest, login: Login): boolean {
  const requests = pull.requests?.filter((request) => nameKey(request.reviewer) === nameKey(login)) ?? [];
  return requests.length > 0 && !requests.some((request) => isBot(request.by));
}
