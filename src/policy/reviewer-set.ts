import { isBot, nameKey } from "../history/people.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Config } from "./config/schema.js";
import type { Eligibility } from "./eligibility.js";
import { type Group, groupOf, type NameResolver, slugOf } from "./name-resolver.js";
import type { PickBasis, ReviewerPick, Situation } from "./types.js";

interface RequestedTeam {
  slug: string;
  secret: boolean;
  members: Group;
}

/** A pull request's reviewers: those who are there, and those whom the decision adds. */
export class ReviewerSet {
  readonly picks: ReviewerPick[] = [];
  readonly teamPicks: string[] = [];
  /** Lower-case logins of everyone who holds a place. */
  readonly people: Set<string>;
  private readonly teams: RequestedTeam[];
  /** The number of people that the goal asks for, where it names one. */
  private readonly wanted: number | undefined;
  private readonly cap: number;
  /** Slugs of the teams that rules ask for as teams. Each counts as one reviewer under the cap. */
  private readonly wholeTeams = new Set<string>();

  constructor(
    private readonly config: Config,
    situation: Situation,
    private readonly resolver: NameResolver,
    eligibility: Eligibility,
  ) {
    const { goal, reviewers } = situation;
    this.people = placeHolders(situation, eligibility);
    this.teams = reviewers.requestedTeams.map((slug) => this.teamOf(slug));
    // A swap adds nobody, so the cap does not stand in its way.
    this.cap = goal.kind === "replace" ? Infinity : config.maxReviewers;
    if (goal.kind === "command") this.wanted = goal.count ?? (goal.team === undefined ? undefined : 1);
    if (goal.kind === "replace") {
      this.wanted = goal.people.length;
      for (const login of goal.people) this.people.delete(nameKey(login));
    }
  }

  /** Whether the cap, and the goal, allow one more request. */
  get hasRoom(): boolean {
    return this.people.size + this.wholeTeams.size < this.cap && this.picks.length < (this.wanted ?? Infinity);
  }

  /** The teams that GitHub or a person requested. */
  get teamsToRepresent(): RequestedTeam[] {
    return this.teams.filter((team) => !this.wholeTeams.has(team.slug));
  }

  get hasOpenPlace(): boolean {
    return this.hasRoom && (this.wanted !== undefined || this.filledPlaces() < this.config.count);
  }

  /** Whether this is a whole round, and not a request for a given number of people. */
  get isWholeRound(): boolean {
    return this.wanted === undefined;
  }

  has(login: Login): boolean {
    return this.people.has(nameKey(login));
  }

  countIn(group: Group): number {
    return [...this.people].filter((key) => group.has(key)).length;
  }

  add(login: Login, basis: PickBasis): void {
    this.people.add(nameKey(login));
    this.picks.push({ login, basis });
  }

  addTeam(slug: string): void {
    if (!this.hasRoom) return;
    this.wholeTeams.add(slugOf(slug));
    if (this.teams.some((team) => team.slug === slugOf(slug))) return;
    this.teams.push(this.teamOf(slug));
    this.teamPicks.push(slug);
  }

  /** A team fills one place, which its first reviewing member shares. */
  private filledPlaces(): number {
    const outsideTeams = [...this.people].filter((key) => !this.teams.some((team) => team.members.has(key)));
    const represented = this.teams.filter((team) => this.countIn(team.members) > 0).length;
    const insideTeams = this.people.size - outsideTeams.length;
    return outsideTeams.length + this.teams.length + Math.max(0, insideTeams - represented);
  }

  private teamOf(slug: string): RequestedTeam {
    const team = this.resolver.team(slug);
    return { slug: slugOf(slug), secret: team?.secret ?? false, members: groupOf(team?.members ?? []) };
  }
}

function placeHolders({ goal, pull, reviewers }: Situation, eligibility: Eligibility): Set<string> {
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
  // Taking the bot's pick off a pull request is a choice to do with fewer: only a command refills that place.
  const isDropped = (login: Login): boolean => !onlyPeopleAsked(pull, login) && !reviewers.replaced?.includes(login);
  const dropped = goal.kind === "fill" ? reviewers.removed.filter(isDropped) : [];
  return groupOf([...present, ...dropped].filter(holdsPlace));
}

function onlyPeopleAsked(pull: PullRequest, login: Login): boolean {
  const requests = pull.requests?.filter((request) => nameKey(request.reviewer) === nameKey(login)) ?? [];
  return requests.length > 0 && !requests.some((request) => isBot(request.by));
}
