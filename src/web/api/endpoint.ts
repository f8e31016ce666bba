// What the API's endpoints share: how one is declared, how lists are paged, and the common schemas.

import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { Services } from "../../bot/services.js";
import { fullName } from "../../github/client/client.js";
import { nameKey } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import type { Owner } from "../auth/viewers.js";

export const API_ROOT: string = "/api/v1";

export interface ApiRequest<Query, Body = unknown> {
  services: Services;
  site: Site;
  /** The full address that was called, under `PUBLIC_URL` if that is set. */
  url: string;
  /** The organisation or personal account in the path, with all its repositories. */
  owner: Owner;
  parameters: Record<string, string>;
  query: Query;
  body: Body;
}

export interface Endpoint<Query = unknown, Body = unknown, Result = unknown> {
  /** OpenAPI's `operationId`. */
  name: string;
  method: "get" | "post" | "delete";
  /** The path under `API_ROOT`, such as "/orgs/:owner/load". It must have the parameter `:owner`. */
  path: string;
  summary: string;
  query: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The schema of the answer. It is missing if the endpoint answers 204, with no body. */
  response?: z.ZodType<Result>;
  handle(request: ApiRequest<Query, Body>): Promise<NoInfer<Result>>;
}

/** Returns the endpoint unchanged. Calling it makes the compiler check the handler against the schemas. */
export function defineEndpoint<Query, Body, Result>(endpoint: Endpoint<Query, Body, Result>): Endpoint {
  return endpoint;
}

export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}

export const nameSchema: z.ZodString = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[ -~]*$/, "A name on GitHub has only printable ASCII characters");

export const timeSchema: z.ZodType<string> = z.iso.datetime();

export function isoTime(time: Time): string {
  return new Date(time).toISOString();
}

export interface PageQuery {
  limit: number;
  cursor?: number;
}

export interface ListPage<Item> {
  items: Item[];
  next: string | null;
}

const MOST_ITEMS = 500;

/** The query parameters of every list. */
export const PAGING: { limit: z.ZodType<number>; cursor: z.ZodOptional<z.ZodType<number>> } = {
  limit: z.coerce.number().int().min(1).max(MOST_ITEMS).default(100).describe("The largest number of items on a page."),
  cursor: z.coerce.number().int().min(0).optional().describe("Where the page starts. `next` has it filled in."),
};

export function listSchema<Item>(item: z.ZodType<Item>): z.ZodType<ListPage<Item>> {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe("The address of the next page, or null on the last page."),
  });
}

/** Returns the page of `all` that the request's `cursor` and `limit` ask for. */
export function pageOf<Item>({ url, query }: ApiRequest<PageQuery>, all: readonly Item[]): ListPage<Item> {
  const { limit, cursor = 0 } = query;
  const end = cursor + limit;
  return { items: all.slice(cursor, end), next: end < all.length ? withCursor(url, end) : null };
}

export function withCursor(url: string, cursor: number): string {
  const next = new URL(url);
  next.searchParams.set("cursor", `${cursor}`);
  return next.href;
}

/** Returns the owner's repository called `name` ("api" or "acme/api"), or refuses the call with 404. */
export function repositoryOf(owner: Owner, name: string): Repository {
  const key = nameKey(name);
  const found = owner.repositories.find((each) => [each.name, fullName(each)].some((own) => nameKey(own) === key));
  if (!found) throw refusal(404, `The app is not installed on a repository of ${owner.login} called ${name}.`);
  return found;
}
