/**
 * Who has access to a repository, in a few calls however large its organisation. GitHub's list of collaborators repeats
 * every member for every repository. So access is worked out from owners, teams and direct collaborators, and is
 * believed only where GitHub counts just as many people; otherwise it is listed.
 */
import type { Access } from "../policy/types.js";
import { type Client, type RepositoryName, restName } from "./client/client.js";
import { MAX_PAGE } from "./client/graphql.js";
import { type Collaborator, listCollaborators } from "./people.js";
import type { Member, OrganisationTeam } from "./teams.js";

export interface Organisation {
  members: readonly Member[];
  teams: readonly OrganisationTeam[];
}

/** Who has a level of access or more: those to whom it was `granted`, all `members` as well, or just these people. */
type Holders = "granted" | "members" | Collaborator[];

export interface RepositoryAccess {
  direct: Collaborator[];
  holders: Record<Access, Holders>;
}

/** From the least, with GitHub's name for each. */
const LEVELS = { read: "pull", write: "push", maintain: "maintain" } as const satisfies Record<Access, string>;
const ORDER = Object.keys(LEVELS) as Access[];

const atLeast = (people: readonly Collaborator[], level: Access): Collaborator[] =>
  people.filter(({ access }) => ORDER.indexOf(access) >= ORDER.indexOf(level));

/** Whether one call lists its members. */
export function isSmall({ members }: Pick<Organisation, "members">): boolean {
  return members.length <= MAX_PAGE;
}

export async function readAccess(
  client: Client,
  repository: RepositoryName & { id: number },
  organisation: Organisation,
): Promise<RepositoryAccess> {
  if (isSmall(organisation)) {
    const all = await listCollaborators(client, repository);
    return { direct: [], holders: { read: all, write: atLeast(all, "write"), maintain: atLeast(all, "maintain") } };
  }
  const [direct, ...counts] = await Promise.all([
    listCollaborators(client, repository, { affiliation: "direct" }),
    ...ORDER.map((level) => countCollaborators(client, repository, level)),
  ]);
  const granted = [...grantsOf(organisation, repository.id), ...direct];
  const holdersOf = async (level: Access, count: number): Promise<Holders> =>
    (["granted", "members"] as const).find((rule) => expand(rule, level, granted, organisation).size === count) ??
    listCollaborators(client, repository, { permission: LEVELS[level] });
  const [read, write, maintain] = await Promise.all(
    ORDER.map((level, position) => holdersOf(level, counts[position]!)),
  );
  return { direct, holders: { read: read!, write: write!, maintain: maintain! } };
}

export function collaboratorsIn(
  access: RepositoryAccess,
  organisation: Organisation,
  repositoryId: number,
): Collaborator[] {
  const granted = [...grantsOf(organisation, repositoryId), ...access.direct];
  return [
    ...new Map(ORDER.flatMap((level) => [...expand(access.holders[level], level, granted, organisation)])).values(),
  ];
}

/** What owners and teams have. Someone appears once for each grant. */
export function grantsOf({ members, teams }: Organisation, repositoryId: number): Collaborator[] {
  const owners = members
    .filter(({ isOwner }) => isOwner)
    .map((owner): Collaborator => ({ ...owner, access: "maintain" }));
  const throughTeams = teams.flatMap((team) => {
    const access = team.access.get(repositoryId);
    return access ? team.members.map((member) => ({ ...member, access })) : [];
  });
  return [...owners, ...throughTeams];
}

function expand(
  holders: Holders,
  level: Access,
  granted: readonly Collaborator[],
  { members }: Organisation,
): Map<number, Collaborator> {
  const people = Array.isArray(holders)
    ? holders
    : [...atLeast(granted, level), ...(holders === "members" ? members : [])];
  return new Map(people.map(({ id, login }) => [id, { id, login, access: level }]));
}

/** With one person on each page, the last page's number is the count. */
export async function countCollaborators(client: Client, repository: RepositoryName, level: Access): Promise<number> {
  const parameters = { ...restName(repository), permission: LEVELS[level], per_page: 1 };
  const { data, headers } = await client.rest.repos.listCollaborators(parameters);
  const last = /<([^>]+)>; rel="last"/.exec(headers.link ?? "")?.[1];
  return last ? Number(new URL(last).searchParams.get("page")) : data.length;
}
