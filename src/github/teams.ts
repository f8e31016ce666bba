/**
 * Reads an organisation's members and teams. GitHub times out on large nested lists, so each list has its own queries,
 * whose pages shrink if it still times out.
 */
import type { Account } from "../history/snapshot.js";
import type { Access } from "../policy/types.js";
import { accountOf } from "./accounts.js";
import { type Client, unless } from "./client/client.js";
import { type GraphqlPage, MAX_PAGE, nodesOf, PAGE_INFO, query, readAll, shrinking } from "./client/graphql.js";

export interface Member extends Account {
  isOwner: boolean;
}

export interface OrganisationTeam {
  slug: string;
  secret: boolean;
  parent?: string;
  /** The team's members, including those of its child teams. */
  members: Account[];
  /** The team's access, by repository id, including what it inherits from its parent. */
  access: ReadonlyMap<number, Access>;
}

type TeamName = Pick<OrganisationTeam, "slug" | "secret" | "parent">;

const ACCESS: Record<string, Access> = { WRITE: "write", MAINTAIN: "maintain", ADMIN: "maintain" };
const USER = "id: databaseId login";
/**
 * Sets how many teams share a query: 25 teams with pages of 100, then 13 with pages of 50 after a time-out, and so on.
 */
const ITEMS_PER_TEAM_IN_QUERY = 4;

export async function listMembers(client: Client, organisation: string): Promise<Member[]> {
  const edges = await readOrganisationList<{ role: string; node: Account | null }>(
    client,
    organisation,
    "membersWithRole",
    `edges { role node { ${USER} } }`,
  );
  return edges.flatMap(({ role, node }) => {
    const account = accountOf(node);
    return account ? [{ ...account, isOwner: role === "ADMIN" }] : [];
  });
}

/** Returns a member of the organisation, or undefined for someone who is not one, or is only invited. */
export async function readMember(client: Client, organisation: string, id: number): Promise<Member | undefined> {
  const account = accountOf((await unless([404], client.rest.users.getById({ account_id: id })))?.data);
  if (!account) return undefined;
  const parameters = { org: organisation, username: account.login };
  const membership = (await unless([404], client.rest.orgs.getMembershipForUser(parameters)))?.data;
  return membership?.state === "active" ? { ...account, isOwner: membership.role === "admin" } : undefined;
}

/** Returns all the teams. With `repositoryName`, their access is read only for repositories whose name contains it. */
export async function listTeams(
  client: Client,
  organisation: string,
  repositoryName?: string,
): Promise<OrganisationTeam[]> {
  type TeamNode = { slug: string; privacy: string; parentTeam: { slug: string } | null };
  const fields = "nodes { slug privacy parentTeam { slug } }";
  const nodes = await readOrganisationList<TeamNode>(client, organisation, "teams", fields);
  const names = nodes.map(({ slug, privacy, parentTeam }) => ({
    slug,
    secret: privacy === "SECRET",
    parent: parentTeam?.slug,
  }));
  return readTeams(client, organisation, names, repositoryName);
}

/** Reads the members and access of teams whose names are known. */
export async function readTeams(
  client: Client,
  organisation: string,
  teams: readonly TeamName[],
  repositoryName?: string,
): Promise<OrganisationTeam[]> {
  const filter = repositoryName === undefined ? "" : `query: ${JSON.stringify(repositoryName)}`;
  const [members, repositories] = await Promise.all([
    readListOfEach<Account>(
      client,
      organisation,
      teams,
      (paging) => `members(${paging}) { ${PAGE_INFO} nodes { ${USER} } }`,
    ),
    readListOfEach<{ permission: string; node: { databaseId: number } }>(
      client,
      organisation,
      teams,
      (paging) => `repositories(${paging} ${filter}) { ${PAGE_INFO} nodes: edges { permission node { databaseId } } }`,
    ),
  ]);
  return teams.map((team, position) => ({
    ...team,
    members: members[position]!.flatMap((member) => accountOf(member) ?? []),
    access: new Map(
      repositories[position]!.map(({ node, permission }) => [node.databaseId, ACCESS[permission] ?? "read"]),
    ),
  }));
}

function readOrganisationList<Node>(
  client: Client,
  organisation: string,
  list: string,
  items: string,
): Promise<Node[]> {
  const text = `query($organisation: String!, $size: Int!, $after: String) {
    organization(login: $organisation) { page: ${list}(first: $size, after: $after) { ${PAGE_INFO} nodes: ${items} } }
  }`;
  type Answer = { organization: { page: GraphqlPage<Node> } | null };
  return readAll(
    async (after, size) => (await query<Answer>(client, text, { organisation, size, after })).organization?.page,
  );
}

/**
 * Reads one whole list, such as the members, for each team in order. Each query takes the next page for several teams.
 */
async function readListOfEach<Node>(
  client: Client,
  organisation: string,
  teams: readonly TeamName[],
  field: (paging: string) => string,
): Promise<Node[][]> {
  const lists = teams.map(({ slug }) => ({ slug, nodes: [] as Node[], cursor: null as string | null, done: false }));
  let size = MAX_PAGE;
  for (let pending = lists; pending.length > 0; pending = pending.filter(({ done }) => !done)) {
    await shrinking(size, async (smaller) => {
      size = smaller;
      const batch = pending.slice(0, Math.ceil(size / ITEMS_PER_TEAM_IN_QUERY));
      const fields = batch.map(({ slug, cursor }, position) => {
        const page = field(`first: ${size} after: ${JSON.stringify(cursor)}`);
        return `team${position}: team(slug: ${JSON.stringify(slug)}) { page: ${page} }`;
      });
      const answer = await query<{ organization: Record<string, { page: GraphqlPage<Node> } | null> | null }>(
        client,
        `query($organisation: String!) { organization(login: $organisation) { ${fields.join(" ")} } }`,
        { organisation },
      );
      for (const [position, list] of batch.entries()) {
        const page = answer.organization?.[`team${position}`]?.page;
        list.nodes.push(...nodesOf(page));
        Object.assign(list, { cursor: page?.pageInfo.endCursor, done: !page?.pageInfo.hasNextPage });
      }
    });
  }
  return lists.map(({ nodes }) => nodes);
}
