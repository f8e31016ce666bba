import { GHOST, isBot, nameKey } from "../history/people.js";
import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { type Group, groupOf, type NameResolver } from "./name-resolver.js";
import type { Exclusion, Situation } from "./types.js";

/** Who can be asked on one pull request, and if not, why. */
export class Eligibility {
  /** In the order in which reasons are given: those about this pull request come before those about the person. */
  private readonly lists: [Exclusion, Group][];
  private readonly bots: Group;
  private readonly limits: ReadonlyMap<string, number>;

  constructor(
    private readonly config: Config,
    private readonly situation: Situation,
    private readonly resolver: NameResolver,
  ) {
    const { pull, reviewers, goal, at } = situation;
    const absent = config.absences.filter((absence) => covers(absence, at)).map((absence) => absence.who);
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
      ["away", groupOf([...situation.away, ...resolver.expand(absent)])],
      ["busy", groupOf(situation.busy)],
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
    if (key === nameKey(this.situation.pull.author)) return "author";
    if (isBot(login) || isBot(key) || this.bots.has(key)) return "bot";
    const access = this.resolver.accessOf(login);
    if (!access) return "no-access";
    return access === "read" && !this.config.allowReadOnly ? "read-only" : undefined;
  }

  private isAtLimit(login: Login, key: string): boolean {
    const limit = this.limits.get(key) ?? this.config.limits.default;
    return limit !== undefined && (this.situation.workloads.get(login)?.openReviews ?? 0) >= limit;
  }
}

function covers({ from, until }: Config["absences"][number], at: Time): boolean {
  return (!from || at >= Date.parse(from)) && (!until || at < Date.parse(until) + DAY);
}
