/** Who has access to a repository, and the teams around it, as the policy wants them. No database is involved. */
import type { Login } from "../history/types.js";
import type { Access, Directory } from "../policy/types.js";
import type { Collaborator } from "./people.js";
import type { OrganisationTeam } from "./teams.js";

export interface LiveDirectory extends Directory {
  access: ReadonlyMap<Login, Access>;
  /** Of everyone in `access`. */
  ids: ReadonlyMap<Login, number>;
}

/** The app passes what it has cached, and a token whatever GitHub let it read. */
export function toDirectory(
  repository: { id: number; owner: string },
  collaborators: readonly Collaborator[],
  teams: readonly OrganisationTeam[],
): LiveDirectory {
  // The two were read at different moments, between which someone may have been renamed.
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
