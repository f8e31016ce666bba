import { nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import { Profiles } from "./profiles.js";

export interface AuthorTeam {
  members: ReadonlySet<Login>;
  /** Whether being outside `members` is known, and not just unstated. */
  knows(login: Login): boolean;
}

/** Returns the author's teammates according to GitHub or the config, or else the history. Undefined if none says. */
export function authorTeam(index: HistoryIndex, query: Query): AuthorTeam | undefined {
  const declared = [...(query.context.teams?.values() ?? [])];
  const own = declared.filter((members) => members.includes(query.pull.author));
  if (own.length > 0) return { members: closestMembers(own), knows: () => true };
  const outsider = declared.length > 0 ? { members: new Set<Login>(), knows: () => true } : undefined;
  return statedTeam(index.view(Profiles), query) ?? outsider;
}

function statedTeam(profiles: Profiles, query: Query): AuthorTeam | undefined {
  const names = profiles.stated("teams", query.pull.author, query);
  if (!names) return undefined;
  const teams = new Map(names.map((name): [string, Login[]] => [nameKey(name), []]));
  for (const login of profiles.withTeams(query)) {
    for (const name of profiles.stated("teams", login, query) ?? []) teams.get(nameKey(name))?.push(login);
  }
  return {
    members: closestMembers([...teams.values()]),
    knows: (login: Login) => profiles.stated("teams", login, query) !== undefined,
  };
}

/** A team that contains another of the author's teams is a parent, such as "engineering", and says less. */
function closestMembers(teams: readonly (readonly Login[])[]): Set<Login> {
  const sets = teams.map((members) => new Set(members));
  const isParent = (team: Set<Login>): boolean =>
    sets.some((inner) => inner.size > 1 && inner.size < team.size && [...inner].every((login) => team.has(login)));
  return new Set(sets.filter((team) => !isParent(team)).flatMap((team) => [...team]));
}
