/**
 * Reads who has access to a repository, in a few calls however large its organisation is.
 *
 * Listing the collaborators is slow in a large organisation, since GitHub repeats every member for every repository. So
 * we work access out from the owners, the teams and the direct collaborators, and ask GitHub only how many people have
 * each level. If its count differs from ours, we fall back to its list.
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

/**
 * Who has at least one level of access:
 * - "granted": the owners, and whoever has it through a team or directly;
 * - "members": those people, and every member of the organisation too;
 * - a list: exactly these people.
 */
type Holders = "granted" | "members" | Collaborator[];

export interface RepositoryAccess {
  direct: Collaborator[];
  holders: Record<Access, Holders>;
}

/** The levels of access, lowest first, with GitHub's name for each. */
const LEVELS = { read: "pull", write: "push", maintain: "maintain" } as const satisfies Record<Access, string>;
const ORDER = Object.keys(LEVELS) as Access[];

const atLeast = (people: readonly Collaborator[], level: Access): Collaborator[] =>
  people.filter(({ access }) => ORDER.indexOf(access) >= ORDER.indexOf(level));

/** Whether the organisation has at most 100 members, so that one call lists them all. */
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

/** Returns the access that people have as owners and through teams. Someone in two teams appears twice. */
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

/** Returns how many people have at least `level`, in one call: with one person a page, it is the last page's number. */
export async function countCollaborators(client: Client, repository: RepositoryName, level: Access): Promise<number> {
  const parameters = { ...restName(repository), permission: LEVELS[level], per_page: 1 };
  const { data, headers } = await client.rest.repos.listCollaborators(parameters);
  const last = /<([^>]+)>; rel="last"/.exec(headers.link ?? "")?.[1];
  return last ? Number(new URL(last).searchParams.get("page")) : data.length;
}
