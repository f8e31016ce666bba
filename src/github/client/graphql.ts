import type { Client } from "./client.js";

export interface GraphqlPage<Node> {
  nodes: (Node | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export const PAGE_INFO: string = "pageInfo { hasNextPage endCursor }";
export const MAX_PAGE: number = 100;

const REFUSALS = ["FORBIDDEN", "INSUFFICIENT_SCOPES"];

interface GraphqlFailure<Data> {
  errors?: { type?: string; path?: (string | number)[]; extensions?: { code?: string } }[];
  data?: Data;
}

/**
 * Runs a GraphQL query. Things that do not exist, or are hidden from us, come back as null. Any other partial answer is
 * thrown as an error, since storing it would lose history.
 */
export async function query<Data>(client: Client, text: string, variables: Record<string, unknown>): Promise<Data> {
  try {
    return await client.graphql<Data>(text, variables);
  } catch (error) {
    const { errors, data } = error as GraphqlFailure<Data>;
    if (data && errors?.every(isAbsence)) return data;
    throw error;
  }
}

/**
 * Whether an error only means that something is absent. That includes the size or files of an enormous diff, which
 * GitHub never manages to work out, however often we ask.
 */
function isAbsence({ type, path = [] }: { type?: string; path?: (string | number)[] }): boolean {
  // Some teams and statuses are hidden from apps.
  if (type === "FORBIDDEN") return path.includes("requestedReviewer") || path.includes("status");
  if (type === "SERVICE_UNAVAILABLE") return path.includes("commit");
  return type === "NOT_FOUND" || (type === "UNPROCESSABLE" && path.includes("files"));
}

/** Whether the token lacks a permission or a scope for something in the query. */
export function isRefusal(error: unknown): boolean {
  return (error as GraphqlFailure<unknown>).errors?.some(({ type = "" }) => REFUSALS.includes(type)) ?? false;
}

/** Whether the query names a field that this GitHub does not have, as on an older Enterprise Server. */
export function isUnknownField(error: unknown): boolean {
  return (error as GraphqlFailure<unknown>).errors?.some((one) => one.extensions?.code === "undefinedField") ?? false;
}

/** Whether the query may have failed for its size, as with a time-out, so that asking for less might succeed. */
export function isTooHeavy(error: unknown): boolean {
  const { status, errors } = error as GraphqlFailure<unknown> & { status?: number };
  return errors ? !isRefusal(error) : (status ?? 0) >= 500;
}

export function nodesOf<Node>(page: { nodes?: (Node | null)[] } | null | undefined): Node[] {
  return page?.nodes?.filter((node) => node !== null) ?? [];
}

/** Runs `read` with `size`, and with half as much each time that GitHub gives up on it. */
export async function shrinking<Result>(size: number, read: (size: number) => Promise<Result>): Promise<Result> {
  try {
    return await read(size);
  } catch (error) {
    if (size <= 1 || !isTooHeavy(error)) throw error;
    return shrinking(Math.floor(size / 2), read);
  }
}

/**
 * Calls `read` on batches of `items`, and joins the results in order. If GitHub gives up on a batch, the size is halved
 * for that batch and all later ones.
 */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  size: number,
  read: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += size) {
    await shrinking(Math.min(size, items.length - start), async (smaller) => {
      size = smaller;
      results.push(...(await read(items.slice(start, start + size))));
    });
  }
  return results;
}

type FetchPage<Node> = (after: string | null, size: number) => Promise<GraphqlPage<Node> | null | undefined>;

/**
 * Appends a list's later pages to `page`, until it has `limit` nodes. If GitHub gives up on a page, the size is halved.
 */
export async function readRest<Node>(
  page: GraphqlPage<Node>,
  fetch: FetchPage<Node>,
  limit: number = Infinity,
): Promise<void> {
  let size = MAX_PAGE;
  while (page.pageInfo.hasNextPage && page.nodes.length < limit) {
    const next = await shrinking(size, (smaller) => {
      size = smaller;
      return fetch(page.pageInfo.endCursor, size);
    });
    if (!next) return;
    page.nodes.push(...next.nodes);
    page.pageInfo = next.pageInfo;
  }
}

export async function readAll<Node>(fetch: FetchPage<Node>): Promise<Node[]> {
  const page: GraphqlPage<Node> = { nodes: [], pageInfo: { hasNextPage: true, endCursor: null } };
  await readRest(page, fetch);
  return nodesOf(page);
}
