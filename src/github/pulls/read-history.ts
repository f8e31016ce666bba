/**
 * This folder reads pull requests from GitHub as snapshots: one at a time in read-pull.ts, and a repository's whole
 * history here, for the app and for a token alike.
 *
 * One reading of the history is a "pass". It goes a page at a time, most recently updated first, and can be resumed
 * from any page's cursor. A "point" is GitHub's unit of GraphQL quota.
 */
import type { PullSnapshot } from "../../history/snapshot.js";
import { MINUTE, type Time, YEAR } from "../../history/time.js";
import type { Client, RepositoryName } from "../client/client.js";
import { type GraphqlPage, inBatches, isTooHeavy, nodesOf, PAGE_INFO, query, shrinking } from "../client/graphql.js";
import { completePulls, type ReadOptions } from "./complete.js";
import { type Detail, type PullNode, pullFields } from "./fields.js";

/**
 * How far back history is read. A backtest scores one year and learns from the year before, and the app reads the same.
 */
export const HISTORY_SPAN: number = 2 * YEAR;

/** A pass reads back to five minutes before the last one started, since clocks differ and GitHub's ordering lags. */
export const PASS_OVERLAP: number = 5 * MINUTE;

/** The largest page that costs three points. Each pull request has seven lists, and 100 lists cost a point. */
export const FULL_PAGE: number = 49;

/** The largest page that costs one point. Passes after the first start with it, since they usually find little. */
export const SMALL_PAGE: number = 20;

export interface HistoryPageRequest {
  /** The pass reads back to pull requests last updated at this time. */
  since: Time;
  /** Whether the pass then also reads the pull requests that were last updated before `since`, but are still open. */
  idleOpen: boolean;
  cursor: string | null;
  size: number;
}

export interface PullPage {
  /** The page's pull requests, uncleaned. */
  snapshots: PullSnapshot[];
  /** The number of a pull request that GitHub could not give. It was skipped so that the pass can go on. */
  skipped?: number;
  /** Missing on the last page. */
  next?: { cursor: string; size: number };
}

/** If `id` is given and the name now belongs to another repository, the repository counts as not found. */
type NamedRepository = RepositoryName & { id?: number };

interface PageOptions extends ReadOptions {
  /** Wraps each read. A caller that would rather wait and try again than fail passes `patiently`. */
  attempt?<Result>(read: () => Promise<Result>): Promise<Result>;
}

/**
 * The prefix of a cursor in a pass's second part, which reads idle open pull requests from the oldest up to `since`.
 */
const IDLE_OPEN = "open:";
const REPOSITORIES_PER_QUERY = 50;

/**
 * Reads one page of a pass, halving it for as long as GitHub times out. Returns undefined if there is no such
 * repository.
 */
export async function readHistoryPage(
  client: Client,
  repository: NamedRepository,
  request: HistoryPageRequest,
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
  { id, owner, name }: NamedRepository,
  { since, idleOpen, cursor, size }: HistoryPageRequest,
  fields: string,
): Promise<{ pulls: Node[]; cursor: string | null } | undefined> {
  const prefix = cursor?.startsWith(IDLE_OPEN) ? IDLE_OPEN : "";
  const selection = prefix
    ? "states: OPEN, orderBy: { field: UPDATED_AT, direction: ASC }"
    : "orderBy: { field: UPDATED_AT, direction: DESC }";
  const { repository } = await query<{ repository: { databaseId: number; pullRequests: GraphqlPage<Node> } | null }>(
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
 * Returns, for each repository in order, when any of its pull requests was last updated. That is 0 if it has none, and
 * undefined if the name no longer leads to that repository. Fifty repositories cost one point.
 */
export function readLastUpdates(
  client: Client,
  repositories: readonly Required<NamedRepository>[],
): Promise<(Time | undefined)[]> {
  type Answer = Record<string, { databaseId: number; pullRequests: GraphqlPage<Listed> } | null>;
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
