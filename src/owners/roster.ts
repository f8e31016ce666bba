import { isBot, nameKey } from "../history/people.js";
import { DAY, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { isTeamName, NameResolver } from "../policy/name-resolver.js";
import type { Directory, Team } from "../policy/types.js";
import type { PastChange } from "./changes.js";

/** Why GitHub will not ask an owner. `no-access` also covers an account that does not exist. */
export type Obstacle = "no-access" | "read-only" | "renamed" | "no-team" | "team-cannot-write" | "empty-team";

/** One name on a CODEOWNERS line. */
export interface ListedOwner {
  /** The name as it is on the line, without its `@`. */
  name: string;
  /**
   * The people behind the name who can review. Undefined if the source cannot tell, as for a team that the token cannot
   * see.
   */
  people?: readonly Login[];
  obstacle?: Obstacle;
  /** The login that a renamed account has now. */
  renamedTo?: Login;
}

export interface OwnersDirectory extends Directory {
  /** True if `teams` holds every visible team, so that one which it lacks does not exist. */
  hasAllTeams?: boolean;
}

/**
 * Someone who has not written or reviewed for this long is never suggested. Without an access list, they count as gone.
 */
const UNSEEN_FOR = 120 * DAY;

/** Who is around a repository, and who stands behind each name in its CODEOWNERS file. */
export class Roster {
  /** When the last pull request that each person wrote or reviewed was opened. */
  readonly lastSeen: Map<Login, Time> = new Map();
  private readonly resolver: NameResolver;
  private readonly excluded: ReadonlySet<string>;
  private readonly listed = new Map<string, ListedOwner>();
  private readonly teamsByMember = new Map<Login, Team[]>();

  constructor(
    changes: readonly PastChange[],
    config: Config,
    private readonly directory: OwnersDirectory,
    private readonly at: Time,
  ) {
    for (const { people, pull } of changes) for (const login of people) this.lastSeen.set(login, pull.createdAt);
    const everyone = [...this.lastSeen.keys(), ...(directory.access?.keys() ?? [])];
    const spellings = new Map(everyone.map((login) => [nameKey(login), login]));
    // GitHub treats a secret team in CODEOWNERS as unknown. We do too, so that no finding reveals that one exists.
    const teams = directory.teams.filter(({ secret }) => !secret);
    this.resolver = new NameResolver(config, { ...directory, teams, spellings });
    this.excluded = this.resolver.expand([...config.exclude, ...config.bots]);
    for (const team of directory.owner ? teams.filter(({ canWrite }) => canWrite) : []) {
      for (const login of team.members) this.teamsByMember.set(login, [...this.teamsOf(login), team]);
    }
  }

  /** Returns a login as GitHub or the history spells it. */
  spell(typed: string): Login {
    return this.resolver.spell(typed);
  }

  isHere(login: Login): boolean {
    return this.directory.access ? this.directory.access.has(login) : this.wasSeenLately(login);
  }

  maySuggest(login: Login): boolean {
    return this.wasSeenLately(login) && this.canWrite(login) && !this.excluded.has(nameKey(login));
  }

  /** Returns the person's teams that GitHub would accept as code owners. */
  teamsOf(login: Login): readonly Team[] {
    return this.teamsByMember.get(login) ?? [];
  }

  nameOf({ slug }: Team): string {
    return `${this.directory.owner}/${slug}`;
  }

  /** Returns the people behind some logins and teams. */
  peopleOf(names: readonly string[]): Set<Login> {
    return new Set(names.flatMap((name) => this.owner(`@${name}`).people ?? []));
  }

  /** Looks up an owner as CODEOWNERS has it: `@user`, `@org/team` or an e-mail address. */
  owner(written: string): ListedOwner {
    if (!this.listed.has(written)) {
      const name = written.replace(/^@/, "");
      const login = name === written ? this.directory.emails?.get(name.toLowerCase()) : name;
      const found = login === undefined ? {} : isTeamName(login) ? this.team(login) : this.person(login);
      this.listed.set(written, { name, ...found });
    }
    return this.listed.get(written)!;
  }

  private person(typed: string): Omit<ListedOwner, "name"> {
    const login = this.spell(typed);
    // The history holds no bot's reviews, so it cannot judge an owner that is a bot.
    if (this.canWrite(login)) return isBot(login) && !this.lastSeen.has(login) ? {} : { people: [login] };
    if (this.isHere(login)) return { people: [], obstacle: "read-only" };
    const renamedTo = this.directory.formerLogins?.get(nameKey(login));
    return renamedTo && this.canWrite(renamedTo)
      ? { people: [], obstacle: "renamed", renamedTo }
      : { people: [], obstacle: "no-access" };
  }

  private team(name: string): Omit<ListedOwner, "name"> {
    const team = this.resolver.team(name);
    if (!team) return this.directory.hasAllTeams ? { people: [], obstacle: "no-team" } : {};
    if (!team.canWrite) return { people: [], obstacle: "team-cannot-write" };
    const people = team.members.map((login) => this.spell(login));
    return people.length > 0 ? { people } : { people, obstacle: "empty-team" };
  }

  private canWrite(login: Login): boolean {
    return (this.resolver.accessOf(login) ?? "read") !== "read";
  }

  private wasSeenLately(login: Login): boolean {
    return (this.lastSeen.get(login) ?? -Infinity) >= this.at - UNSEEN_FOR;
  }
}
