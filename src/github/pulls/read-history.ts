/**
 * The one reader of a repository's history, for the app's backfill and catch-ups and for a token alike. A pass reads
 * pull requests a page at a time, most recently updated first, and can be resumed from any page's cursor.
 */
import type { PullSnapshot } from "../../history/snapshot.js";
import { MINUTE, type Time, YEAR } from "../../history/time.js";
import type { Client, RepositoryName } from "../client/client.js";
import { inBatches, isTooHeavy, nodesOf, PAGE_INFO, type Page, query, shrinking } from "../client/graphql.js";
import { completePulls, type ReadOptions } from "./complete.js";
import { type Detail, type PullNode, pullFields } from "./fields.js";

/** For a backtest, a year to score and a year before it to learn from. The app then knows what was backtested. */
export const HISTORY_SPAN: number = 2 * YEAR;

/** A later pass reads back this far past the start of the last: clocks differ, and GitHub's ordering lags. */
export const PASS_OVERLAP: number = 5 * MINUTE;

/** Each pull request takes seven connection fetches, and a hundred fetches cost a point: 49 is the most for three. */
export const FULL_PAGE: number = 49;

/** The most that costs a single point, for a catch-up, which usually finds little. */
export const SMALL_PAGE: number = 20;

export interface PageRequest {
  /** The pass reads back to pull requests last updated at this time. */
  since: Time;
  /** Whether it then reads those that have been idle for longer but are open, and so still await someone. */
  idleOpen: boolean;
  cursor: string | null;
  size: number;
}

export interface PullPage {
  /** Uncleaned. */
  snapshots: PullSnapshot[];
  /** One that GitHub could not give, and which was passed so that it does not put the rest out of reach. */
  skipped?: number;
  /** Missing on the last page. */
  next?: { cursor: string; size: number };
}

/** With an `id`, a name that has passed to another repository counts as leading nowhere. */
type Source = RepositoryName & { id?: number };

interface PageOptions extends ReadOptions {
  /** Runs each read, for a caller that would rather wait and try again than fail. */
  attempt?<Result>(read: () => Promise<Result>): Promise<Result>;
}

/** Marks a cursor into the idle open pull requests, which are read from the oldest up to `since`. */
const IDLE_OPEN = "open:";
const REPOSITORIES_PER_QUERY = 50;

/** One page of a pass, made smaller for as long as GitHub times out on it. Undefined if there is no such repository. */
export async function readHistoryPage(
  client: Client,
  repository: Source,
  request: PageRequest,
  { attempt = (read) => read(), ...options }: PageOptions = {},
): Promise<PullPage | undefined> {
  const read = async (size: number, light: boolean): Promise<PullPage | undefined> => {
    const detail: Detail = { nested: false, teams: options.teams ?? true, light };
    const fetchedAt = Date.now();
    const page = await listPulls<PullNode>(client, repository, { ...request, size }, pullFields(detail));
    if (!page) return undefined;
    const snapshots = await completePulls(client, repository, page.pulls, { ...options, detail, fetchedAt });
    // Growing slowly avoids paying for a time-out on every page.
    const nextSize = Math.min(FULL_PAGE, Math.ceil(size * 1.2));
    return { snapshots, next: page.cursor ? { cursor: page.cursor, size: nextSize } : undefined };
  };
  const skip = async (): Promise<PullPage | undefined> => {
    const page = await listPulls<Listed>(client, repository, { ...request, size: 1 }, "number updatedAt");
    if (!page) return undefined;
    const next = page.cursor ? { cursor: page.cursor, size: request.size } : undefined;
    return { snapshots: [], skipped: page.pulls[0]?.number, next };
  };
  return attempt(() => shrinking(request.size, (size) => read(size, false)))
    .catch((error) => (isTooHeavy(error) ? read(1, true) : Promise.reject(error)))
    .catch((error) => (isTooHeavy(error) ? attempt(skip) : Promise.reject(error)));
}

type Listed = Pick<PullNode, "number" | "updatedAt">;

async function listPulls<Node extends Listed>(
  client: Client,
  { id, owner, name }: Source,
  { since, idleOpen, cursor, size }: PageRequest,
  fields: string,
): Promise<{ pulls: Node[]; cursor: string | null } | undefined> {
  const prefix = cursor?.startsWith(IDLE_OPEN) ? IDLE_OPEN : "";
  const selection = prefix
    ? "states: OPEN, orderBy: { field: UPDATED_AT, direction: ASC }"
    : "orderBy: { field: UPDATED_AT, direction: DESC }";
  const { repository } = await query<{ repository: { databaseId: number; pullRequests: Page<Node> } | null }>(
    client,
    `query($owner: String!, $name: String!, $size: Int!, $cursor: String) {
      repository(owner: $owner, name: $name) {
        databaseId pullRequests(first: $size, after: $cursor, ${selection}) { ${PAGE_INFO} nodes { ${fields} } }
      }
    }`,
    { owner, name, size, cursor: cursor?.slice(prefix.length) || null },
  );
  if (!repository || (id !== undefined && repository.databaseId !== id)) return undefined;
  const { hasNextPage, endCursor } = repository.pullRequests.pageInfo;
  const listed = nodesOf(repository.pullRequests);
  const isIdle = (pull: Node): boolean => Date.parse(pull.updatedAt) < since;
  const pulls = listed.filter((pull) => (prefix ? isIdle(pull) : !isIdle(pull)));
  if (pulls.length === listed.length) return { pulls, cursor: hasNextPage ? prefix + endCursor : null };
  return { pulls, cursor: idleOpen && !prefix ? IDLE_OPEN : null };
}

/**
 * When any pull request of each repository was last updated, or 0 if it has none, for a fiftieth of a point each.
 * Undefined where the name no longer leads to the repository.
 */
export function readLastUpdates(
  client: Client,
  repositories: readonly Required<Source>[],
): Promise<(Time | undefined)[]> {
  type Answer = Record<string, { databaseId: number; pullRequests: Page<Listed> } | null>;
  return inBatches(repositories, REPOSITORIES_PER_QUERY, async (batch) => {
    const fields = batch.map(
      ({ owner, name }, position) =>
        `repository${position}: repository(owner: ${JSON.stringify(owner)}, name: ${JSON.stringify(name)}) {
          databaseId pullRequests(first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { updatedAt } }
        }`,
    );
    const answer = await query<Answer>(client, `query { ${fields.join(" ")} }`, {});
    return batch.map(({ id }, position) => {
      const repository = answer[`repository${position}`];
      if (repository?.databaseId !== id) return undefined;
      const [latest] = nodesOf(repository.pullRequests);
      return latest ? Date.parse(latest.updatedAt) : 0;
    });
  });
}
