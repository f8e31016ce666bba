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

/** Includes access through teams and through the organisation. */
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

/** Asks GitHub afresh: about a few people one by one, and about more through the whole list. */
export async function readPermissions(
  client: Client,
  repository: RepositoryName,
  accounts: readonly Account[],
): Promise<Permission[]> {
  if (accounts.length <= MAX_SINGLE_CHECKS)
    return Promise.all(accounts.map((account) => readPermission(client, repository, account)));
  const collaborators = await listCollaborators(client, repository);
  return accounts.map((account) => {
    const access = collaborators.find(({ id, login }) => id === account.id && login === account.login)?.access;
    return access === "maintain" ? "write" : (access ?? "none");
  });
}

/** Asks GitHub afresh. On a public repository everyone can read. */
export async function readPermission(
  client: Client,
  repository: RepositoryName,
  account: Account,
): Promise<Permission> {
  const parameters = { ...restName(repository), username: account.login };
  const answer = await unless([404], client.rest.repos.getCollaboratorPermissionLevel(parameters));
  // The login may have passed to someone else.
  if (!answer || answer.data.user?.id !== account.id || answer.data.permission === "none") return "none";
  return answer.data.permission === "read" ? "read" : "write";
}

type StatusNode = { status: { indicatesLimitedAvailability: boolean; expiresAt: string | null } | null } | null;

/** Runs one aliased copy of `field` for each value. */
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

/** GitHub finds only addresses that are public on a profile. */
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
