import { nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import { authorKey } from "./authors.js";
import type { Config, PersonSettings } from "./config/schema.js";
import type { Access, Directory, Team } from "./types.js";

/** A set of logins in lower case. Look people up in it with `nameKey(login)`. */
export type LoginSet = ReadonlySet<string>;

export function loginSetOf(logins: Iterable<Login>): Set<string> {
  return new Set(Array.from(logins, nameKey));
}

export function isTeamName(name: string): boolean {
  return name.includes("/");
}

/** Returns a team's slug in lower case: "Acme/Backend" gives "backend". */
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

  /**
   * Returns the GitHub team named `org/slug`, `/slug` or `slug`. It is undefined if unknown, or in another
   * organisation.
   */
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

  /** Returns the lower-case logins that names from the config stand for. A team stands for its members. */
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

  /**
   * Returns the present lower-case login of someone whom the config names by an old one. If another collaborator has
   * taken the old login since, the config means that collaborator.
   */
  presentKey(key: string): string {
    const present = this.directory.formerLogins?.get(key);
    return present === undefined || this.accessOf(key) ? key : nameKey(present);
  }

  /**
   * Whether the names include this author. An app matches in any spelling, such as `renovate[bot]` or `app/renovate`.
   */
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

  /** Returns a login as GitHub or the history spells it: "@bob" may give "Bob". An unknown login only loses its "@". */
  spell(typed: string): Login {
    const { access, spellings } = this.directory;
    if (access?.has(typed)) return typed;
    this.spellings ??= spellings ?? new Map(Array.from(access?.keys() ?? [], (login) => [login.toLowerCase(), login]));
    return this.spellings.get(nameKey(typed)) ?? typed.replace(/^@/, "");
  }

  /** Returns undefined for someone who is no collaborator. For a history file, everyone has write access. */
  accessOf(login: Login): Access | undefined {
    return this.directory.access ? this.directory.access.get(this.spell(login)) : "write";
  }
}
