import { GHOST, isBot, nameKey } from "../history/people.js";
import { DAY, type Span } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { namedPeople } from "./config/team-names.js";
import { type Group, groupOf, type NameResolver } from "./name-resolver.js";
import type { Exclusion, Situation } from "./types.js";

type Standing = Pick<Situation, "at" | "goal" | "reviewers" | "away"> &
  Partial<Pick<Situation, "busy" | "workloads">> & { pull: Pick<Situation["pull"], "author" | "reviews"> };

/** Whether it ends by itself, so that a place can wait for this person. */
export function isTemporary(exclusion: Exclusion | undefined): boolean {
  return exclusion === "away" || exclusion === "busy" || exclusion === "at-limit";
}

/** Who can be asked on one pull request, and if not, why. */
export class Eligibility {
  /** In the order in which reasons are given: those about this pull request come before those about the person. */
  private readonly lists: [Exclusion, Group][];
  private readonly away: Group;
  private readonly bots: Group;
  private readonly limits: ReadonlyMap<string, number>;

  constructor(
    private readonly config: Config,
    private readonly situation: Standing,
    private readonly resolver: NameResolver,
  ) {
    const { pull, reviewers, goal, at } = situation;
    const absent = config.absences
      .filter((absence) => absenceSpan(absence).from <= at && at < absenceSpan(absence).to)
      .flatMap((absence) => absence.who);
    this.away = groupOf([...situation.away, ...resolver.expand(absent)]);
    this.bots = new Set(config.bots.map((key) => resolver.presentKey(key)));
    this.limits = new Map(
      Object.entries(config.limits.people).map(([key, limit]) => [resolver.presentKey(key), limit]),
    );
    this.lists = [
      ["already-reviewed", groupOf(pull.reviews.map((review) => review.by))],
      ["already-requested", groupOf(reviewers.requested)],
      ["removed", groupOf([...reviewers.removed, ...(goal.kind === "replace" ? goal.people : [])])],
      ["refused", groupOf(reviewers.refused)],
      ["excluded", resolver.expand(config.exclude)],
      ["away", this.away],
      ["busy", groupOf(situation.busy ?? [])],
    ];
  }

  /** Pools are left to the caller, since rules and the fallback reach beyond them. */
  exclusionOf(login: Login): Exclusion | undefined {
    const key = nameKey(login);
    return (
      this.standingExclusionOf(login) ??
      this.lists.find(([, keys]) => keys.has(key))?.[0] ??
      (this.isAtLimit(login, key) ? "at-limit" : undefined)
    );
  }

  /** Why someone is no reviewer at all here, so that not even a review of theirs counts. */
  standingExclusionOf(login: Login): Exclusion | undefined {
    const key = nameKey(login);
    if (key === GHOST) return "no-access";
    const { pull, reviewers } = this.situation;
    if (key === nameKey(pull.author) || login === reviewers.prompter) return "author";
    if (this.bots.has(key) || ((isBot(login) || isBot(key)) && !namedPeople(this.config).includes(key))) return "bot";
    const access = this.resolver.accessOf(login);
    if (!access) return "no-access";
    return access === "read" && !this.config.allowReadOnly ? "read-only" : undefined;
  }

  isAway(login: Login): boolean {
    return this.away.has(nameKey(login));
  }

  lacksAccess(login: Login): boolean {
    const exclusion = this.standingExclusionOf(login);
    return exclusion === "no-access" || exclusion === "read-only";
  }

  private isAtLimit(login: Login, key: string): boolean {
    const limit = this.limits.get(key) ?? this.config.limits.default;
    return limit !== undefined && (this.situation.workloads?.get(login)?.openReviews ?? 0) >= limit;
  }
}

/** From the start of its first day to the end of its last, in UTC. */
export function absenceSpan({ from, until }: Pick<Config["absences"][number], "from" | "until">): Span {
  return { from: from ? Date.parse(from) : -Infinity, to: until ? Date.parse(until) + DAY : Infinity };
}
