import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { answerGraphql } from "./graphql/endpoint.js";
import { Faults } from "./http/faults.js";
import { GRAPHQL_ROUTE, type Services, serveCall } from "./http/gateway.js";
import { Quotas } from "./http/quotas.js";
import { Tokens } from "./http/tokens.js";
import { restRouter } from "./rest/router.js";
import { StandIn } from "./script/stand-in.js";
import { World } from "./state/world.js";
import { manifestRouter } from "./web/manifest.js";
import { oauthRouter } from "./web/oauth.js";
import { remoteScriptRouter } from "./web/remote-script.js";

export type { OpenPullOptions } from "./actions/open-pull.js";
export type { CommentHandle, ReviewHandle } from "./script/discussion.js";
export type { InstallationHandle } from "./script/installation.js";
export type { OrganizationHandle, TeamHandle } from "./script/organization.js";
export type { PullHandle } from "./script/pull.js";
export type { RepositoryHandle, RepositoryOptions } from "./script/repository.js";
export type { StandIn };

export interface StandInOptions {
  /** Dates content. Tokens and rate limits follow the real clock. */
  clock?: () => number;
  /** Checks all traffic against GitHub's published schemas, and collects what is wrong in `violations`. */
  validate?: boolean;
  port?: number;
  /** Fixes the outcome of every `rate` and shuffle. */
  seed?: number;
  /** REST calls, and GraphQL points, for each installation or user. */
  hourlyLimit?: number;
  /** As on an Enterprise Server, repositories have an address here instead of on github.com, and the ghost another id. */
  enterprise?: boolean;
}

export async function startStandIn(options: StandInOptions = {}): Promise<StandIn> {
  const { clock = Date.now, validate = false, port = 0, seed = 1, hourlyLimit = 5000 } = options;
  const world = new World(clock, validate, seed);
  if (options.enterprise) world.ghostId = 1;
  else world.repositoryHost = "https://github.com";
  const services: Services = {
    world,
    tokens: new Tokens(world),
    faults: new Faults(seed),
    quotas: new Quotas(hourlyLimit),
    calls: [],
    manifests: new Map(),
  };
  const standIn = new StandIn(services, async () => {
    world.deliveries.stop();
    services.faults.clear();
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    await closed;
  });
  const app = new Hono()
    .post("/api/graphql", (context) =>
      serveCall(services, context, GRAPHQL_ROUTE, (caller, call) => answerGraphql(services, caller, call)),
    )
    .route("/api/v3", restRouter(services))
    .route("/login/oauth", oauthRouter(services))
    .route("/_stand-in", remoteScriptRouter(standIn))
    .route("/", manifestRouter(services));
  // The app under test may share this process, so the global Request and Response stay Node's own.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Closing idle connections would race with a busy client's next call.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return standIn;
}
