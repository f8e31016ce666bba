// This folder is the JSON API, for Slack bots, HR systems and charts. Each endpoint is declared once, with schemas that
// both validate its calls and describe it in openapi.json. The endpoints use the same queries as the pages.

import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { timingSafeEqual } from "hono/utils/buffer";
import type { z } from "zod";
import type { Services } from "../../bot/services.js";
import { RateLimited } from "../../github/client/rate-limits.js";
import { listRepositoriesOwnedBy } from "../../store/repositories.js";
import { siteOf } from "../auth/site.js";
import { limitBody } from "../limit-body.js";
import { absencesEndpoint, bookEndpoint, cancelEndpoint } from "./absences.js";
import { API_ROOT, type Endpoint, nameSchema, refusal } from "./endpoint.js";
import { describeApi } from "./openapi.js";
import { decisionsEndpoint, findingsEndpoint } from "./repositories.js";
import { loadEndpoint, waitingEndpoint } from "./reviews.js";

const ENDPOINTS: readonly Endpoint[] = [
  waitingEndpoint,
  loadEndpoint,
  absencesEndpoint,
  bookEndpoint,
  cancelEndpoint,
  decisionsEndpoint,
  findingsEndpoint,
];

const MAX_BODY_KILOBYTES = 16;

/** Returns the API's routes, or undefined if `API_TOKEN` is not set. */
export function createApi(services: Services): Hono | undefined {
  const { settings, log } = services;
  const { apiToken } = settings;
  if (!apiToken) return undefined;
  const api = new Hono().basePath(API_ROOT);
  api.use(
    async (context, next) => {
      context.header("cache-control", "no-store");
      context.header("x-content-type-options", "nosniff");
      const given = /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
      if (await timingSafeEqual(given, apiToken)) return next();
      context.header("www-authenticate", "Bearer");
      throw refusal(401, "Send the app's API_TOKEN in the header `Authorization: Bearer TOKEN`.");
    },
    limitBody({
      maxSize: MAX_BODY_KILOBYTES * 1024,
      onError: (context) => context.json({ error: `A body may be ${MAX_BODY_KILOBYTES} KB at most.` }, 413),
    }),
  );
  api.get("/openapi.json", (context) => context.json(describeApi(ENDPOINTS, siteOf(settings, context).url + API_ROOT)));
  for (const endpoint of ENDPOINTS)
    api.on(endpoint.method, endpoint.path, (context) => callEndpoint(services, endpoint, context));
  api.all("*", () => {
    throw refusal(404, `There is no such endpoint. ${API_ROOT}/openapi.json lists them.`);
  });
  api.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof RateLimited) {
      context.header("retry-after", new Date(error.until).toUTCString());
      return context.json({ error: "GitHub's quota is low, and is kept for real pull requests." }, 503);
    }
    // Only the stack is logged, because the error object holds the request that was sent to GitHub.
    log.error({ path: context.req.path, stack: error.stack }, "An API call failed");
    return context.json({ error: "Something went wrong. The app's log has the cause." }, 500);
  });
  return api;
}

async function callEndpoint(services: Services, endpoint: Endpoint, context: Context): Promise<Response> {
  const site = siteOf(services.settings, context);
  const { pathname, search } = new URL(context.req.url);
  const parameters: Record<string, string> = context.req.param();
  validate(nameSchema, parameters.owner);
  const query = validate(endpoint.query, context.req.query());
  const body = endpoint.body && validate(endpoint.body, await context.req.json().catch(refuseBody));
  const repositories = await listRepositoriesOwnedBy(services.database.sql, parameters.owner!);
  if (!repositories[0]) throw refusal(404, `The app is not installed on any repository of ${parameters.owner}.`);
  // The token sees what a member who can read every repository sees, so a secret team stays secret here too.
  const owner = {
    login: repositories[0].owner,
    installationId: repositories[0].installationId,
    isMember: true,
    repositories,
  };
  const url = site.url + pathname + search;
  const result = await endpoint.handle({ services, site, url, owner, parameters, query, body });
  // Parsing drops any field that the schema does not name, so nothing undocumented is sent.
  return endpoint.response
    ? context.json(endpoint.response.parse(result) as object, endpoint.method === "post" ? 201 : 200)
    : context.body(null, 204);
}

function validate(schema: z.ZodType, given: unknown): unknown {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw refusal(400, problems.join("; "));
}

function refuseBody(error: unknown): never {
  throw error instanceof SyntaxError ? refusal(400, "The body is not JSON.") : error;
}
