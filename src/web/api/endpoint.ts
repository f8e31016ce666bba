// What the API's endpoints share: how one is declared, how lists are paged, and the common schemas.

import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { Services } from "../../bot/services.js";
import { nameKey } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import type { Owner } from "../auth/viewers.js";

export const API_ROOT: string = "/api/v1";

export interface ApiRequest<Query, Body = unknown> {
  services: Services;
  site: Site;
  /** The address that was called, as clients reach it. */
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
  /** Under `API_ROOT`. It has the parameter `:owner`. */
  path: string;
  summary: string;
  query: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Missing if it answers 204, with no body. */
  response?: z.ZodType<Result>;
  handle(request: ApiRequest<Query, Body>): Promise<NoInfer<Result>>;
}

/** Checks an endpoint's handler against its schemas. */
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
  limit: z.coerce.number().int().min(1).max(MOST_ITEMS).default(100).describe("The most items on a page."),
  cursor: z.coerce.number().int().min(0).optional().describe("Where the page starts. `next` has it filled in."),
};

export function listSchema<Item>(item: z.ZodType<Item>): z.ZodType<ListPage<Item>> {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe("The address of the next page, or null on the last page."),
  });
}

/** Returns the page that a request asks for, of a list that is all in memory. */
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

/** `name` may have its owner before it. */
export function repositoryOf(owner: Owner, name: string): Repository {
  const key = nameKey(name);
  const found = owner.repositories.find((each) => [each.name, fullName(each)].some((own) => nameKey(own) === key));
  if (!found) throw refusal(404, `The app is not installed on a repository of ${owner.login} called ${name}.`);
  return found;
}

export function fullName({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}
