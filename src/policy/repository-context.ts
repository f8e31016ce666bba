// Turns the config, CODEOWNERS and the list of collaborators into what a ranker knows of a repository: its teams, its
// modules, and who owns each path.

import { LRUCache } from "lru-cache";
import { nameKey } from "../history/people.js";
import type { Login, PullRequest } from "../history/types.js";
import type { RepositoryContext } from "../ranking/ranker.js";
import { coAuthorsOf, requestedPrompter } from "./authors.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import { namedPeople } from "./config/team-names.js";
import type { PeopleFacts, Subject } from "./facts.js";
import { isTeamName, NameResolver } from "./name-resolver.js";
import { pathFilter } from "./patterns/path-filter.js";
import type { Directory, Involvement, Team } from "./types.js";

type ModuleOf = NonNullable<RepositoryContext["moduleOf"]>;

/** Returns the context for a ranker's query. A field is undefined if nothing is known about it. */
export function repositoryContextOf(config: Config, directory: Directory, codeowners?: Codeowners): RepositoryContext {
  const resolver = new NameResolver(config, directory);
  const teams = new Map<string, readonly Login[]>(directory.teams.map((team) => [team.slug, team.members]));
  for (const team of Object.keys(config.teams)) teams.set(team, resolver.peopleOf([team]));
  const locations = new Map(
    Object.entries(config.locations).map(([login, location]) => [resolver.spell(resolver.presentKey(login)), location]),
  );
  const maintainers = new Set<Login>();
  directory.access?.forEach((access, login) => {
    if (access === "maintain") maintainers.add(login);
  });
  return {
    teams: teams.size > 0 ? teams : undefined,
    locations: locations.size > 0 ? locations : undefined,
    moduleOf: moduleFinder(config.modules, codeowners),
    ownersOf: codeowners && ownerFinder(codeowners, resolver, directory),
    maintainers: directory.access && maintainers,
    namedPeople: namedPeople(config),
  };
}

/** Returns a change as it would stand on opening: not a draft, and with the code owners whom GitHub requests. */
export function subjectAtOpening(
  config: Config,
  { directory, codeowners }: Pick<PeopleFacts, "directory" | "codeowners">,
  pull: PullRequest,
): Subject {
  const owners = ownersRequested(config, directory, codeowners, pull);
  return {
    pull,
    draft: false,
    filesPartial: false,
    reviewers: {
      ...owners,
      removed: [],
      removedTeams: [],
      refused: [],
      prompter: requestedPrompter(config, pull),
      coAuthors: coAuthorsOf(config, pull),
    },
  };
}

/** Returns the code owners whom GitHub itself requests when a pull request opens. */
export function ownersRequested(
  config: Config,
  directory: Directory,
  codeowners: Codeowners | undefined,
  pull: Pick<PullRequest, "author" | "files">,
): Pick<Involvement, "requested" | "requestedTeams"> {
  const resolver = new NameResolver(config, directory);
  const names = new Set(pull.files.flatMap((file) => codeowners?.ownersOf(file) ?? []));
  const owners = [...new Set(Array.from(names, (name) => ownerNamed(name, resolver, directory)))];
  return {
    requested: owners.filter((owner) => typeof owner === "string").filter((login) => login !== pull.author),
    requestedTeams: owners.filter((owner) => typeof owner === "object").map(({ slug }) => slug),
  };
}

/**
 * Returns the person or team that a name in CODEOWNERS stands for, or undefined if GitHub would ignore it. An owner
 * needs write access, and a team must not be secret.
 */
export function ownerNamed(name: string, resolver: NameResolver, directory: Directory): Login | Team | undefined {
  if (name.startsWith("@") && isTeamName(name)) {
    const team = resolver.team(name);
    return team?.canWrite && !team.secret ? team : undefined;
  }
  const login = name.startsWith("@") ? resolver.spell(name.slice(1)) : directory.emails?.get(nameKey(name));
  return login !== undefined && (resolver.accessOf(login) ?? "read") !== "read" ? login : undefined;
}

function ownerFinder(codeowners: Codeowners, resolver: NameResolver, directory: Directory): (path: string) => Login[] {
  const peopleOf = (name: string): readonly Login[] => {
    const owner = ownerNamed(name, resolver, directory);
    return typeof owner === "string" ? [owner] : (owner?.members ?? []);
  };
  const byLine = new Map<string[], Login[]>();
  return (path: string): Login[] => {
    const owners = codeowners.ownersOf(path);
    if (!byLine.has(owners)) byLine.set(owners, [...new Set(owners.flatMap(peopleOf))]);
    return byLine.get(owners)!;
  };
}

// Rankers count a year of history again when they get a new function, so the same inputs must give the same one.
const findersByCodeowners = new WeakMap<Codeowners, { key: string; finder: ModuleOf }>();
const findersByModules = new LRUCache<string, ModuleOf>({ max: 1000 });

function moduleFinder(modules: Config["modules"], codeowners: Codeowners | undefined): ModuleOf | undefined {
  const key = JSON.stringify(modules);
  if (key !== "{}" && !findersByModules.has(key)) findersByModules.set(key, declaredModuleFinder(modules));
  const declared = findersByModules.get(key);
  if (!codeowners) return declared;
  if (findersByCodeowners.get(codeowners)?.key !== key) {
    const finder = (path: string): string | undefined => declared?.(path) ?? ownedModule(codeowners.patternOf(path));
    findersByCodeowners.set(codeowners, { key, finder });
  }
  return findersByCodeowners.get(codeowners)!.finder;
}

/**
 * Returns a function that finds a path's module in the config's `modules`. The longest matching pattern wins. The
 * written order cannot decide, since stored JSON need not keep the order of its keys.
 */
function declaredModuleFinder(modules: Config["modules"]): ModuleOf {
  const entries = Object.keys(modules)
    .sort()
    .flatMap((module) => modules[module]!.map((pattern) => ({ module, pattern })))
    .sort((first, second) => first.pattern.length - second.pattern.length);
  const filter = pathFilter(entries.map(({ pattern }) => pattern));
  return (path: string) => entries[filter(path)]?.module;
}

/**
 * A CODEOWNERS pattern serves as a module, unless it is a catch-all such as `*`. That would make the whole repository
 * one module, which says less than its directories do.
 */
function ownedModule(pattern: string | undefined): string | undefined {
  return pattern !== undefined && /[^*/]/.test(pattern) ? pattern : undefined;
}
