/** Who has access to a repository, and its organisation's teams, in the form that `policy` takes. */
import type { Login } from "../history/types.js";
import type { Access, Directory } from "../policy/types.js";
import type { Collaborator } from "./people.js";
import type { OrganisationTeam } from "./teams.js";

export interface LiveDirectory extends Directory {
  access: ReadonlyMap<Login, Access>;
  /** The GitHub id of everyone in `access`. */
  ids: ReadonlyMap<Login, number>;
}

/** Builds a repository's directory. The app passes what it has cached, and a token passes whatever it could read. */
export function toDirectory(
  repository: { id: number; owner: string },
  collaborators: readonly Collaborator[],
  teams: readonly OrganisationTeam[],
): LiveDirectory {
  // Collaborators and teams were read at different moments. If someone was renamed between, the first login wins.
  const logins = new Map(collaborators.map(({ id, login }) => [id, login]));
  return {
    owner: repository.owner,
    access: new Map(collaborators.map(({ login, access }) => [login, access])),
    ids: new Map(collaborators.map(({ login, id }) => [login, id])),
    teams: teams.map(({ slug, secret, members, access }) => ({
      slug,
      secret,
      members: members.map(({ id, login }) => logins.get(id) ?? login),
      canWrite: (access.get(repository.id) ?? "read") !== "read",
    })),
  };
}
