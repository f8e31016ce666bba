import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import { bestFirst, type Candidate } from "../../ranking/ranker.js";
import type { Config } from "../config/schema.js";
import { Eligibility } from "../eligibility.js";
import { type LoginSet, loginSetOf, type NameResolver } from "../name-resolver.js";
import type { Exclusion, Situation } from "../types.js";

/** The people that one decision chooses among. */
export class CandidatePool {
  readonly eligibility: Eligibility;
  /**
   * The members of the team that a command names, or else the config's `pool`. It is undefined if anyone may be picked.
   */
  readonly pool: LoginSet | undefined;
  private readonly exclusions = new Map<Login, Exclusion | undefined>();
  private readonly coAuthors: LoginSet;
  private readonly ranked: ReadonlyMap<string, Candidate>;

  constructor(
    config: Config,
    situation: Situation,
    private readonly resolver: NameResolver,
    private readonly ranking: readonly Candidate[],
  ) {
    this.eligibility = new Eligibility(config, situation, resolver);
    const configured = config.pool.length > 0 ? resolver.expand(config.pool) : undefined;
    this.pool = commandTeam(situation, resolver)?.members ?? configured;
    this.coAuthors = loginSetOf(situation.reviewers.coAuthors ?? []);
    this.ranked = new Map(ranking.map((candidate) => [nameKey(candidate.login), candidate]));
  }

  exclusionOf(login: Login): Exclusion | undefined {
    return this.exclusionBeyondPool(login) ?? (this.inPool(login) ? undefined : "outside-pool");
  }

  isCoAuthor(login: Login): boolean {
    return this.coAuthors.has(nameKey(login));
  }

  inPool(login: Login): boolean {
    return this.pool?.has(nameKey(login)) ?? true;
  }

  /**
   * Returns those of `people` who can be asked, best ranked first, with the unranked last. Without `people`, it chooses
   * among everyone who is ranked. It does not apply the pool.
   */
  choices(people: LoginSet | undefined): Login[] {
    const candidates = people ? Array.from(people, (key) => this.candidate(key)) : this.ranking;
    const eligible = candidates.filter(({ login }) => !this.exclusionBeyondPool(login));
    return eligible.sort(bestFirst).map(({ login }) => login);
  }

  /** Returns the lower-case logins of the candidates for the `count`, whether or not they can be asked. */
  everyone(): Iterable<string> {
    return this.pool ?? this.ranked.keys();
  }

  /** Returns someone's entry in the ranking, or an entry with a score of 0 if they are not ranked. */
  candidate(typed: string): Candidate {
    return this.ranked.get(nameKey(typed)) ?? { login: this.resolver.spell(typed), score: 0 };
  }

  private exclusionBeyondPool(login: Login): Exclusion | undefined {
    if (!this.exclusions.has(login)) this.exclusions.set(login, this.eligibility.exclusionOf(login));
    return this.exclusions.get(login);
  }
}

interface CommandTeam {
  name: string;
  known: boolean;
  members: LoginSet;
}

/**
 * Returns the team that a command names, or undefined if it names none. A secret team is treated as unknown, or the
 * reply would list its members.
 */
export function commandTeam({ goal }: Pick<Situation, "goal">, resolver: NameResolver): CommandTeam | undefined {
  if (goal.kind !== "command" || goal.team === undefined) return undefined;
  const name = nameKey(goal.team);
  if (resolver.isConfigTeam(name)) return { name, known: true, members: resolver.expand([name]) };
  const team = resolver.team(name);
  const known = team !== undefined && !team.secret;
  return { name, known, members: loginSetOf(known ? team.members : []) };
}
