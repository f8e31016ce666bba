/** An organisation's members and teams. GitHub gives up on large nested lists, so each is read apart, and can shrink. */
import type { Account } from "../history/snapshot.js";
import type { Access } from "../policy/types.js";
import { accountOf } from "./accounts.js";
import { type Client, unless } from "./client/client.js";
import { MAX_PAGE, nodesOf, PAGE_INFO, type Page, query, readAll, shrinking } from "./client/graphql.js";

export interface Member extends Account {
  isOwner: boolean;
}

export interface OrganisationTeam {
  slug: string;
  secret: boolean;
  parent?: string;
  /** Members of child teams included. */
  members: Account[];
  /** By repository id. What it inherits from its parent is included. */
  access: ReadonlyMap<number, Access>;
}

type TeamName = Pick<OrganisationTeam, "slug" | "secret" | "parent">;

const ACCESS: Record<string, Access> = { WRITE: "write", MAINTAIN: "maintain", ADMIN: "maintain" };
const USER = "id: databaseId login";
/** A query reads 100 items of 25 teams, or 50 of 13, and so on down. */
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

/** Undefined for someone who is not a member, or is only invited. */
export async function readMember(client: Client, organisation: string, id: number): Promise<Member | undefined> {
  const account = accountOf((await unless([404], client.rest.users.getById({ account_id: id })))?.data);
  if (!account) return undefined;
  const parameters = { org: organisation, username: account.login };
  const membership = (await unless([404], client.rest.orgs.getMembershipForUser(parameters)))?.data;
  return membership?.state === "active" ? { ...account, isOwner: membership.role === "admin" } : undefined;
}

/** With `repositoryName`, access is read only to repositories whose name contains it. */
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
  type Answer = { organization: { page: Page<Node> } | null };
  return readAll(
    async (after, size) => (await query<Answer>(client, text, { organisation, size, after })).organization?.page,
  );
}

/** One list of each team, whole. Each query takes the next page for several teams that have more. */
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
      const answer = await query<{ organization: Record<string, { page: Page<Node> } | null> | null }>(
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
