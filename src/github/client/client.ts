// The github folder holds every call to GitHub and the reading of its webhooks, and turns the answers into the plain
// data of `history`. It decides nothing and stores nothing. This subfolder has the clients that make the calls, with
// their rate limits and paging.

import type { Octokit } from "@octokit/rest";
import type { RepositoryFacts } from "../../history/snapshot.js";

/** What Probot's clients and plain @octokit/rest ones have in common. */
export type Client = Pick<Octokit, "rest" | "graphql" | "paginate" | "request" | "hook">;

export type RepositoryName = Pick<RepositoryFacts, "owner" | "name">;

/** Returns a name such as "acme/api". */
export function fullName({ owner, name }: RepositoryName): string {
  return `${owner}/${name}`;
}

export function restName(repository: RepositoryName): { owner: string; repo: string } {
  return { owner: repository.owner, repo: repository.name };
}

export function statusOf(error: unknown): number | undefined {
  return (error as { status?: number } | undefined)?.status;
}

/** Resolves to undefined where GitHub answers with one of `statuses`. */
export async function unless<Result>(statuses: number[], call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0)) return undefined;
    throw error;
  }
}
