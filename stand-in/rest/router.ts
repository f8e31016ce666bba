import { type Context, Hono } from "hono";
import { type Services, serveCall } from "../http/gateway.js";
import { errorReply, Refusal, type Reply, toJsonText } from "../http/reply.js";
import { conform } from "../schemas/conform.js";
import { jsonSchemaOf, operationOf, restDocument } from "../schemas/documents.js";
import { bodyProblems, parameterProblems, responseProblems, unknownFieldProblems } from "../schemas/validate.js";
import { accountRoutes } from "./accounts.js";
import { appRoutes } from "./app.js";
import { authoringRoutes } from "./authoring.js";
import { commentRoutes } from "./comments.js";
import { pullRoutes } from "./pulls.js";
import { repositoryRoutes } from "./repositories.js";
import { RestRequest, type Routes } from "./request.js";
import { treeRoutes } from "./trees.js";

const ROUTES: Routes = {
  ...appRoutes,
  ...accountRoutes,
  ...repositoryRoutes,
  ...pullRoutes,
  ...commentRoutes,
  ...authoringRoutes,
  ...treeRoutes,
};

/** A body that breaks the schema is refused, as on GitHub, whether or not violations are being collected. */
function checkRequest(route: string, { world, http, body }: RestRequest): void {
  const fatal = bodyProblems(route, body);
  if (world.validate) {
    const { repository_id: _redirectedId, ...inPath } = http.parameters;
    const parameters = { ...inPath, ...Object.fromEntries(http.url.searchParams) };
    world.violations.push(...parameterProblems(route, parameters), ...unknownFieldProblems(route, body), ...fatal);
  }
  if (fatal.length > 0) throw new Refusal(422, `Invalid request.\n\n${fatal.join("\n")}`);
}

function answer(route: string, request: RestRequest): Reply {
  try {
    if (route !== "GET /rate_limit" && !request.services.quotas.spend(request.caller, "core", 1)) {
      throw new Refusal(403, `API rate limit exceeded for this ${request.caller.kind}.`);
    }
    checkRequest(route, request);
    const reply = ROUTES[route]!(request);
    const schema = jsonSchemaOf(restDocument(), operationOf(route).responses[reply.status]);
    return schema ? { ...reply, json: conform(restDocument(), schema, reply.json) } : reply;
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}

function serveRoute(services: Services, route: string, context: Context): Promise<Response> {
  const { world } = services;
  const { req } = context;
  return serveCall(services, context, route, (caller, call) => {
    const http = { method: req.method, url: new URL(req.url), accept: req.header("accept") ?? "" };
    const reply = answer(route, new RestRequest(services, caller, { ...http, parameters: req.param() }, call.body));
    if (world.validate) {
      const sent = reply.json === undefined ? undefined : JSON.parse(toJsonText(reply.json));
      world.violations.push(...responseProblems(route, reply.status, sent));
    }
    return reply;
  });
}

export function restRouter(services: Services): Hono {
  const router = new Hono();
  for (const route of Object.keys(ROUTES)) {
    const [method = "", template = ""] = route.split(" ");
    const path = template.replace(/\{(\w+)\}/g, (_match, name) => (name === "path" ? ":path{.+}" : `:${name}`));
    // A renamed repository redirects to its id.
    const paths = new Set([path, path.replace(/^\/repos\/:owner\/:repo/, "/repositories/:repository_id")]);
    router.on(method, [...paths], (context) => serveRoute(services, route, context));
  }
  router.all("*", (context) => {
    const route = `${context.req.method} ${context.req.path}`;
    services.world.violations.push(`${route}: the stand-in does not model this route`);
    return serveCall(services, context, route, () => errorReply(400, `The stand-in does not model ${route}.`));
  });
  return router;
}
