// Who can be asked to review one pull request, and the reason if someone cannot.

import { GHOST, isBot, nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import { Absences } from "./absences.js";
import { isUrgent } from "./conditions.js";
import type { Config } from "./config/schema.js";
import { namedPeople } from "./config/team-names.js";
import type { Workload } from "./load.js";
import { type LoginSet, loginSetOf, type NameResolver } from "./name-resolver.js";
import { reviewersOn } from "./turns.js";
import type { Exclusion, Situation } from "./types.js";

type EligibilityFacts = Pick<Situation, "at" | "goal" | "pull" | "reviewers" | "absences"> &
  Partial<Pick<Situation, "busy" | "workloads">>;

/** The most extra requests (see `Goal.isExtra`) that one person gets within 24 hours. */
export const EXTRA_REQUESTS_A_DAY: number = 5;

export function hasEnoughExtras({ extraRequests = 0 }: Partial<Workload> = {}): boolean {
  return extraRequests >= EXTRA_REQUESTS_A_DAY;
}

/** Whether the person has too much to do just now. A requirement then waits for them, and goes to no stranger. */
export function isOverload(exclusion: Exclusion | undefined): boolean {
  return exclusion === "at-limit" || exclusion === "enough-today";
}

/** Whether the exclusion ends by itself, as an absence does, so that a requirement can wait for this person. */
export function isTemporary(exclusion: Exclusion | undefined): boolean {
  return exclusion === "away" || exclusion === "busy" || isOverload(exclusion);
}

/** Who can be asked on one pull request, and if not, why. */
export class Eligibility {
  /** The people whom each reason excludes. If several reasons apply to someone, the first one here is given. */
  private readonly lists: [Exclusion, LoginSet][];
  readonly absences: Absences;
  private readonly isUrgent: boolean;
  private readonly bots: LoginSet;
  private readonly limits: ReadonlyMap<string, number>;

  constructor(
    private readonly config: Config,
    private readonly situation: EligibilityFacts,
    private readonly resolver: NameResolver,
  ) {
    const { pull, reviewers, goal, absences } = situation;
    this.absences = new Absences(config, resolver, absences);
    this.isUrgent = isUrgent(config, pull);
    this.bots = new Set(config.bots.map((key) => resolver.presentKey(key)));
    this.limits = new Map(
      Object.entries(config.limits.people).map(([key, limit]) => [resolver.presentKey(key), limit]),
    );
    this.lists = [
      ["already-reviewed", loginSetOf(reviewersOn(pull))],
      ["already-requested", loginSetOf(reviewers.requested)],
      ["removed", loginSetOf([...reviewers.removed, ...(goal.kind === "replace" ? goal.people : [])])],
      ["refused", loginSetOf(reviewers.refused)],
      ["excluded", resolver.expand(config.exclude)],
    ];
  }

  /**
   * Returns why someone cannot be asked, or undefined if they can. The config's `pool` is left to the caller, since
   * rules and `fallback` can name people outside it.
   */
  exclusionOf(login: Login): Exclusion | undefined {
    const key = nameKey(login);
    return (
      this.standingExclusionOf(login) ??
      this.lists.find(([, keys]) => keys.has(key))?.[0] ??
      this.temporaryExclusionOf(login)
    );
  }

  /**
   * Returns why someone is no reviewer here at all, so that not even their review counts, or undefined if they are one.
   */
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

  /** Returns why someone cannot be asked just now, if so. An urgent pull request ignores `limits`, but not absences. */
  temporaryExclusionOf(login: Login): Exclusion | undefined {
    const { at, goal, busy, workloads } = this.situation;
    if (this.absences.absenceAt(login, at)) return "away";
    if (busy?.has(login)) return "busy";
    // A limit of 0 is how a config says "never", which holds for an urgent change too.
    if ((this.isUrgent ? 0 : (workloads?.get(login)?.openReviews ?? 0)) >= this.limitOf(login)) return "at-limit";
    const isExtra = goal.isExtra === "unless-limited" ? this.limitOf(login) === Infinity : goal.isExtra;
    return isExtra && hasEnoughExtras(workloads?.get(login)) ? "enough-today" : undefined;
  }

  /** Returns the most open reviews that someone may have, which is Infinity if the config sets no limit. */
  limitOf(login: Login): number {
    return this.limits.get(nameKey(login)) ?? this.config.limits.default ?? Infinity;
  }

  isExcluded(login: Login): boolean {
    return this.lists.some(([exclusion, keys]) => exclusion === "excluded" && keys.has(nameKey(login)));
  }
}
