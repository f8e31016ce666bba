/** Who has access to a repository, and the teams around it, as the policy wants them. No database is involved. */
import type { Login } from "../history/types.js";
import type { Access, Directory } from "../policy/types.js";
import type { Client, RepositoryName } from "./client/client.js";
import { type Collaborator, listCollaborators } from "./people.js";
import { listTeams, type OrganisationTeam } from "./teams.js";

export interface LiveDirectory extends Directory {
  access: ReadonlyMap<Login, Access>;
  /** Of everyone in `access`. */
  ids: ReadonlyMap<Login, number>;
}

type Source = RepositoryName & { id: number; isOrganisation: boolean };

/** Reads it afresh. A token that may be refused either half calls the two itself, and then `toDirectory`. */
export async function readDirectory(client: Client, repository: Source): Promise<LiveDirectory> {
  const { owner, name, isOrganisation } = repository;
  const [collaborators, teams] = await Promise.all([
    listCollaborators(client, repository),
    isOrganisation ? listTeams(client, owner, name) : [],
  ]);
  return toDirectory(repository, collaborators, teams);
}

export function toDirectory(
  repository: Pick<Source, "id" | "owner">,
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
