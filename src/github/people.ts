import type { Account } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Access } from "../policy/types.js";
import { accountOf } from "./accounts.js";
import { type Client, type RepositoryName, restName, unless } from "./client/client.js";
import { inBatches, MAX_PAGE, nodesOf, query } from "./client/graphql.js";

export interface Collaborator extends Account {
  access: Access;
}

/** Returns everyone who has access, including through a team or through the organisation. */
export function listCollaborators(
  client: Client,
  repository: RepositoryName,
  filter: { affiliation?: "direct"; permission?: "pull" | "push" | "maintain" } = {},
): Promise<Collaborator[]> {
  const parameters = { ...restName(repository), ...filter, per_page: MAX_PAGE };
  return client.paginate(client.rest.repos.listCollaborators, parameters, ({ data }) =>
    data.flatMap((user) => {
      const account = accountOf(user);
      const { admin, maintain, push } = user.permissions ?? {};
      const access: Access = admin || maintain ? "maintain" : push ? "write" : "read";
      return account ? [{ ...account, access }] : [];
    }),
  );
}

type Permission = "write" | "read" | "none";

const MAX_SINGLE_CHECKS = 5;

/** A person to ask about. With an id, a login that has passed to someone else counts as having no access. */
type Person = { login: Login; id?: number };

/**
 * Returns these people's present permissions, in order. Up to five are checked one by one, and more by listing
 * everyone.
 */
export async function readPermissions(
  client: Client,
  repository: RepositoryName,
  people: readonly Person[],
): Promise<Permission[]> {
  const listed = people.length > MAX_SINGLE_CHECKS ? await listCollaborators(client, repository) : [];
  return Promise.all(
    people.map((person) => {
      const collaborator = listed.find(({ login }) => login === person.login);
      // The list that a workflow's token gets is partial, so being left out of it proves nothing.
      return collaborator ? permissionOf(person, collaborator) : readPermission(client, repository, person);
    }),
  );
}

/** Returns one person's present permission, from GitHub. On a public repository everyone can read. */
export async function readPermission(client: Client, repository: RepositoryName, person: Person): Promise<Permission> {
  return permissionOf(person, await findCollaborator(client, repository, person.login));
}

function permissionOf({ id }: Person, collaborator: Collaborator | undefined): Permission {
  if (!collaborator || (id !== undefined && id !== collaborator.id)) return "none";
  return collaborator.access === "read" ? "read" : "write";
}

/** Returns one person's access, however they got it, or undefined if they have none or do not exist. */
export async function findCollaborator(
  client: Client,
  repository: RepositoryName,
  login: Login,
): Promise<Collaborator | undefined> {
  const parameters = { ...restName(repository), username: login };
  const { data } = (await unless([404], client.rest.repos.getCollaboratorPermissionLevel(parameters))) ?? {};
  const account = data?.user && accountOf(data.user);
  if (!account || data.permission === "none") return undefined;
  if (data.permission === "admin" || data.role_name === "maintain") return { ...account, access: "maintain" };
  return { ...account, access: data.permission === "read" ? "read" : "write" };
}

type StatusNode = { status: { indicatesLimitedAvailability: boolean; expiresAt: string | null } | null } | null;

/** Queries `field` once for each value, 100 to a call, and returns the answers in the same order. */
function queryEach<Node>(
  client: Client,
  values: readonly string[],
  field: (variable: string) => string,
): Promise<Node[]> {
  return inBatches(values, MAX_PAGE, async (batch) => {
    const names = batch.map((_, position) => `value${position}`);
    const text = `query(${names.map((name) => `$${name}: String!`).join(" ")}) {
      ${names.map((name) => `${name}: ${field(`$${name}`)}`).join(" ")}
    }`;
    const variables = Object.fromEntries(names.map((name, position) => [name, batch[position]]));
    const answer = await query<Record<string, Node>>(client, text, variables);
    return names.map((name) => answer[name]!);
  });
}

/** Returns those of `logins` whose GitHub status says "Busy" at the time `at`. */
export async function listBusy(client: Client, logins: readonly Login[], at: Time): Promise<Login[]> {
  const users = await queryEach<StatusNode>(
    client,
    logins,
    (login) => `user(login: ${login}) { status { indicatesLimitedAvailability expiresAt } }`,
  );
  return logins.filter((_, position) => {
    const status = users[position]?.status;
    return status?.indicatesLimitedAvailability && (!status.expiresAt || Date.parse(status.expiresAt) > at);
  });
}

/** Returns the login for each address that is public on exactly one profile. Other addresses are left out. */
export async function findLoginsByEmail(client: Client, emails: readonly string[]): Promise<Map<string, Login>> {
  const results = await queryEach<{ nodes: { login?: Login }[] } | null>(
    client,
    emails.map((email) => `${email} in:email`),
    (search) => `search(query: ${search}, type: USER, first: 2) { nodes { ... on User { login } } }`,
  );
  const logins = new Map<string, Login>();
  for (const [position, email] of emails.entries()) {
    const [only, another] = nodesOf(results[position]);
    if (only?.login && !another) logins.set(email, only.login);
  }
  return logins;
}
