import { nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import { authorKey } from "./authors.js";
import type { Config, PersonSettings } from "./config/schema.js";
import type { Access, Directory, Team } from "./types.js";

/** Lower-case logins. */
export type LoginSet = ReadonlySet<string>;

export function loginSetOf(logins: Iterable<Login>): Set<string> {
  return new Set(Array.from(logins, nameKey));
}

export function isTeamName(name: string): boolean {
  return name.includes("/");
}

export function slugOf(teamName: string): string {
  return nameKey(teamName.slice(teamName.lastIndexOf("/") + 1));
}

/** Turns names as people type them into the people and teams around a repository. */
export class NameResolver {
  private spellings?: ReadonlyMap<string, Login>;
  private settings?: Map<string, PersonSettings>;
  private teamsBySlug?: ReadonlyMap<string, Team>;

  constructor(
    private readonly config: Config,
    private readonly directory: Directory,
  ) {}

  /** A GitHub team, by `org/slug`, `/slug` or `slug`. Another organisation's team is not this one's. */
  team(name: string): Team | undefined {
    const organisation = nameKey(name.slice(0, Math.max(0, name.indexOf("/"))));
    const { owner, teams } = this.directory;
    if (organisation && owner !== undefined && organisation !== nameKey(owner)) return undefined;
    this.teamsBySlug ??= new Map(teams.map((team) => [slugOf(team.slug), team]));
    return this.teamsBySlug.get(slugOf(name));
  }

  isConfigTeam(name: string): boolean {
    return Object.hasOwn(this.config.teams, name);
  }

  /** The lower-case logins that config's names stand for, with teams expanded. */
  expand(names: readonly string[]): Set<string> {
    const keys = new Set<string>();
    // A set visits what is added while it is read, and each name once, so teams may nest and even form a loop.
    const pending = new Set(names);
    for (const name of pending) {
      if (this.isConfigTeam(name)) for (const member of this.config.teams[name]!) pending.add(member);
      else if (isTeamName(name)) for (const member of this.team(name)?.members ?? []) keys.add(nameKey(member));
      else keys.add(this.presentKey(name));
    }
    return keys;
  }

  /** A login in config follows its owner through a rename, unless another collaborator has taken it. */
  presentKey(key: string): string {
    const present = this.directory.formerLogins?.get(key);
    return present === undefined || this.accessOf(key) ? key : nameKey(present);
  }

  /** Whether the names include this author, however either spells an app. */
  namesAuthor(names: readonly string[], author: Login): boolean {
    const key = authorKey(author);
    return [...this.expand(names)].some((named) => authorKey(named) === key);
  }

  /**
   * What `people` says about someone, which is empty if it says nothing. Key by key, their own entry wins over their
   * teams' entries, and a later team wins over an earlier one.
   */
  settingsOf(login: Login): PersonSettings {
    if (!this.settings) {
      const isTeam = (name: string): boolean => isTeamName(name) || this.isConfigTeam(name);
      const names = Object.keys(this.config.people);
      this.settings = new Map();
      for (const name of [...names.filter(isTeam), ...names.filter((name) => !isTeam(name))]) {
        for (const key of this.expand([name]))
          this.settings.set(key, { ...this.settings.get(key), ...this.config.people[name] });
      }
    }
    return this.settings.get(nameKey(login)) ?? {};
  }

  peopleOf(names: readonly string[]): Login[] {
    return Array.from(this.expand(names), (key) => this.spell(key));
  }

  /** A login as GitHub or the history spells it. */
  spell(typed: string): Login {
    const { access, spellings } = this.directory;
    if (access?.has(typed)) return typed;
    this.spellings ??= spellings ?? new Map(Array.from(access?.keys() ?? [], (login) => [login.toLowerCase(), login]));
    return this.spellings.get(nameKey(typed)) ?? typed.replace(/^@/, "");
  }

  accessOf(login: Login): Access | undefined {
    return this.directory.access ? this.directory.access.get(this.spell(login)) : "write";
  }
}
