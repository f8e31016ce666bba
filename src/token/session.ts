// The token's side of the engine, for the command line and the Action: no database, and no process that stays up.
// A `Session` is one token's access to one repository. facts.ts reads through it, and pull-context.ts acts through it.

import { type RepositoryName, statusOf } from "../github/client/client.js";
import { query } from "../github/client/graphql.js";
import type { RateLimited } from "../github/client/rate-limits.js";
import { patiently } from "../github/client/token-client.js";
import { InputError } from "../history/input-error.js";
import type { Account, RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Connection } from "./connect.js";

/** How a run talks to whoever started it. */
export interface Reporter {
  /** Something that the result should be read with, such as what the token could not see. */
  note(text: string): void;
  /** Called before a rate limit is waited out. It may throw instead. */
  onLimit(limit: RateLimited): void;
  /** How far a reading of history has come, from 0 to 1, which ends it. */
  progress(share: number, pulls: number): void;
}

export interface Session extends Connection {
  repository: RepositoryFacts & { isOrganisation: boolean; createdAt: Time; defaultBranch: string };
  /** Whose token it is. An app's login ends in `[bot]`. */
  viewer: Account;
  /** GraphQL points for this hour, as the run began. Both are infinite on a host without limits. */
  quota: { limit: number; remaining: number };
  /** For a fork that only serves to propose changes, the repository that they are proposed to. */
  upstream?: RepositoryName;
  reporter: Reporter;
}

interface Answer {
  viewer: Account;
  rateLimit: Session["quota"] | null;
  repository: {
    id: number;
    name: string;
    url: string;
    isPrivate: boolean;
    isArchived: boolean;
    createdAt: string;
    owner: { __typename: string; login: string };
    defaultBranchRef: { name: string } | null;
    parent: { name: string; owner: { login: string } } | null;
    pullRequests: { totalCount: number };
  } | null;
}

// REST's /user refuses a workflow's token, but `viewer` answers for every kind.
const QUERY = `query($owner: String!, $name: String!) {
  viewer { id: databaseId login } rateLimit { limit remaining }
  repository(owner: $owner, name: $name) {
    id: databaseId name url isPrivate isArchived createdAt owner { __typename login }
    defaultBranchRef { name } parent { name owner { login } } pullRequests { totalCount }
  }
}`;

export async function openSession(
  connection: Connection,
  { owner, name }: RepositoryName,
  reporter: Reporter,
): Promise<Session> {
  const { viewer, rateLimit, repository } = await ask<Answer>(connection, reporter, QUERY, { owner, name });
  if (!repository) {
    throw new InputError(
      `GitHub has no repository ${owner}/${name} that ${connection.tokenName} can read. ` +
        `Check the name and the token's access to ${new URL(connection.apiUrl).host}.`,
    );
  }
  const { parent, pullRequests } = repository;
  const onlyProposes = pullRequests.totalCount === 0 || repository.owner.login === viewer.login;
  return {
    ...connection,
    repository: {
      id: repository.id,
      owner: repository.owner.login,
      name: repository.name,
      url: repository.url,
      private: repository.isPrivate,
      archived: repository.isArchived,
      isOrganisation: repository.owner.__typename === "Organization",
      createdAt: Date.parse(repository.createdAt),
      defaultBranch: repository.defaultBranchRef?.name ?? "main",
    },
    viewer,
    quota: rateLimit ?? { limit: Infinity, remaining: Infinity },
    upstream: parent && onlyProposes ? { owner: parent.owner.login, name: parent.name } : undefined,
    reporter,
  };
}

/** A run's first question, at which a token or a host that does not work is found out. */
export async function ask<Data>(
  { client, apiUrl, tokenName }: Connection,
  reporter: Reporter,
  text: string,
  variables: Record<string, unknown>,
): Promise<Data> {
  try {
    return await patiently(() => query<Data>(client, text, variables), reporter.onLimit);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (statusOf(error) === 401)
      throw new InputError(`GitHub refused ${tokenName}. It may have expired: make a new one.`);
    const advice = isRefusal(error) ? "\nIt must be able to read the repository's pull requests and contents." : "";
    throw new InputError(`${apiUrl} could not be read with ${tokenName}: ${(error as Error).message}${advice}`);
  }
}

/** Whether GitHub said that the token lacks a permission or a scope. */
export function isRefusal(error: unknown): boolean {
  const { errors } = error as { errors?: { type?: string }[] };
  if (errors) return errors.some(({ type }) => type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES");
  return statusOf(error) === 403 || statusOf(error) === 404;
}

export function fullName({ owner, name }: RepositoryName): string {
  return `${owner}/${name}`;
}
