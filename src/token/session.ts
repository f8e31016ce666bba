// This folder runs the engine with only a token, for the command line and the Action. There is no database, and no
// process that stays up. Start at run-on-pull.ts, which does all that is due on one pull request. facts.ts reads from
// GitHub, and the bot's decisions are kept in its comments (comment-header.ts) and in a cache (notes.ts). This file
// opens a `Session`, which is one token's access to one repository.

import { type RepositoryName, statusOf } from "../github/client/client.js";
import { isRefusal, query } from "../github/client/graphql.js";
import type { RateLimited } from "../github/client/rate-limits.js";
import { patiently } from "../github/client/token-client.js";
import { InputError } from "../history/input-error.js";
import type { Account, RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Connection } from "./connect.js";

/** How a run talks to whoever started it. */
export interface Reporter {
  /** Reports a caveat about the result, such as a team that the token could not see. */
  note(text: string): void;
  /** This is called before the run waits for a rate limit to end. It can throw to stop the run instead. */
  onLimit(limit: RateLimited): void;
  /** Reports how much of the history has been read, from 0 to 1. A `share` of 1 means that the reading is over. */
  progress(share: number, pulls: number): void;
}

export interface Session extends Connection {
  repository: RepositoryFacts & { isOrganisation: boolean; createdAt: Time; defaultBranch: string };
  /** The account that owns the token. An app's login ends in `[bot]`. */
  viewer: Account;
  /** The hour's GraphQL points when the run began. Both numbers are Infinity on a host without rate limits. */
  quota: { limit: number; remaining: number };
  /** The parent repository, if this one is a fork that is only used to send pull requests there. */
  upstream?: RepositoryName;
  reporter: Reporter;
}

interface SessionData {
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
  const { viewer, rateLimit, repository } = await ask<SessionData>(connection, reporter, QUERY, { owner, name });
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

/**
 * Sends a run's first query. If the token or the host does not work, it throws an `InputError` that says what to do.
 */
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
    const advice = lacksPermission(error)
      ? "\nIt must be able to read the repository's pull requests and contents."
      : "";
    throw new InputError(`${apiUrl} could not be read with ${tokenName}: ${(error as Error).message}${advice}`);
  }
}

/** Tells whether GitHub said, through GraphQL or REST, that the token lacks a permission or a scope. */
export function lacksPermission(error: unknown): boolean {
  if ((error as { errors?: unknown }).errors) return isRefusal(error);
  return statusOf(error) === 403 || statusOf(error) === 404;
}
