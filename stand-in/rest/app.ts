import { hasPermission, isGranted } from "../http/authorization.js";
import { found, Refusal } from "../http/reply.js";
import { refuseIfSuspended } from "../http/tokens.js";
import { appJson, installationJson } from "../payloads/accounts.js";
import { repositoryJson } from "../payloads/repositories.js";
import { timestamp } from "../payloads/time.js";
import { covers, repositoriesOf } from "../state/access.js";
import type { Installation, Json } from "../state/model.js";
import { type Delivery, wasAccepted } from "../webhooks/deliveries.js";
import { created, ok, type RestRequest, type Routes } from "./request.js";

const REDELIVERABLE_MS = 3 * 86_400_000;

function installationIn(request: RestRequest): Installation {
  request.as("app");
  return found(request.world.installations.get(Number(request.parameter("installation_id"))));
}

function recentDeliveries(request: RestRequest): Delivery[] {
  request.as("app");
  const oldest = request.world.clock() - REDELIVERABLE_MS;
  return request.world.deliveries.log.filter((delivery) => delivery.at >= oldest).reverse();
}

function deliveryJson(delivery: Delivery): Json {
  const { id, guid, event, redelivery, statusCode } = delivery;
  const failure = statusCode === 0 ? "failed to connect to host" : `Invalid HTTP Response: ${statusCode}`;
  return {
    id,
    guid,
    event,
    redelivery,
    action: delivery.action,
    delivered_at: timestamp(delivery.at),
    status: wasAccepted(delivery) ? "OK" : failure,
    status_code: statusCode,
    installation_id: delivery.installationId,
    repository_id: delivery.repositoryId,
  };
}

function narrowedRepositoryIds(request: RestRequest, installation: Installation): number[] | undefined {
  const { repositories = [], repository_ids = [] } = request.body as Record<string, (string | number)[]>;
  const available = repositoriesOf(request.world, installation);
  const ids = [...repositories, ...repository_ids].map((wanted) => {
    const repository = available.find(({ id, name }) => id === wanted || name === wanted);
    if (repository) return repository.id;
    throw new Refusal(
      422,
      "There is at least one repository that does not exist or is not accessible to the parent installation.",
    );
  });
  return ids.length > 0 ? ids : undefined;
}

export const appRoutes: Routes = {
  "GET /app": (request) => {
    request.as("app");
    return ok(appJson(request.world));
  },

  "GET /app/installations": (request) => {
    request.as("app");
    const { world } = request;
    return request.page([...world.installations.values()], (installation) => installationJson(world, installation));
  },

  "GET /app/installations/{installation_id}": (request) => ok(installationJson(request.world, installationIn(request))),

  "GET /repos/{owner}/{repo}/installation": (request) => {
    const { world } = request;
    request.as("app");
    const repository = found(world.findRepository(`${request.parameter("owner")}/${request.parameter("repo")}`));
    const installation = world.installationOn(repository.owner);
    return ok(installationJson(world, found(installation && covers(installation, repository) && installation)));
  },

  "POST /app/installations/{installation_id}/access_tokens": (request) => {
    const { world, caller, services } = request;
    const installation = installationIn(request);
    refuseIfSuspended(installation);
    const permissions = request.body.permissions as Record<string, string> | undefined;
    if (Object.entries(permissions ?? {}).some((entry) => !hasPermission(world, caller, entry.join(":")))) {
      throw new Refusal(422, "The permissions requested are not granted to this installation.");
    }
    const repositoryIds = narrowedRepositoryIds(request, installation);
    const { token, expiresAt } = services.tokens.issue({
      kind: "installation",
      installation,
      repositoryIds,
      permissions,
    });
    return created({
      token,
      expires_at: timestamp(expiresAt),
      permissions: permissions ?? world.app.permissions,
      repository_selection: installation.selection === "all" && !repositoryIds ? "all" : "selected",
    });
  },

  "GET /app/hook/config": (request) => {
    request.as("app");
    const { deliveries, app } = request.world;
    const url = deliveries.targets[0] ?? app.manifest?.hook_attributes?.url;
    return ok({ url, content_type: "json", secret: "********", insecure_ssl: "0" });
  },

  "GET /app/hook/deliveries": (request) => {
    const cursor = request.query("cursor");
    if (cursor && !/^v1_\d+$/.test(cursor)) throw new Refusal(400, "Invalid cursor");
    const status = request.query("status");
    const deliveries = recentDeliveries(request)
      .filter((delivery) => !cursor || delivery.id <= BigInt(cursor.slice(3)))
      .filter((delivery) => !status || wasAccepted(delivery) === (status === "success"));
    const next = deliveries[request.pageSize()];
    return {
      ...ok(deliveries.slice(0, request.pageSize()).map(deliveryJson)),
      headers: next && { link: request.link("next", "cursor", `v1_${next.id}`) },
    };
  },

  "POST /app/hook/deliveries/{delivery_id}/attempts": (request) => {
    const delivery = recentDeliveries(request).find(({ id }) => String(id) === request.parameter("delivery_id"));
    request.world.deliveries.redeliver(found(delivery));
    return { status: 202, json: {} };
  },

  "GET /installation/repositories": (request) => {
    const { world } = request;
    const caller = request.as("installation");
    const repositories = [...world.repositories].filter((repository) => isGranted(world, caller, repository));
    const reply = request.page(repositories, (repository) => repositoryJson(world, repository), "repositories");
    const repository_selection = caller.installation.selection === "all" ? "all" : "selected";
    return { ...reply, json: { ...(reply.json as Json), repository_selection } };
  },

  "GET /rate_limit": ({ services: { quotas }, caller }) => {
    const core = quotas.of(caller, "core");
    return ok({ resources: { core, graphql: quotas.of(caller, "graphql") }, rate: core });
  },

  "POST /app-manifests/{code}/conversions": (request) => {
    const { world, services } = request;
    const { app } = world;
    const manifest = found(services.manifests.get(request.parameter("code")));
    services.manifests.delete(request.parameter("code"));
    Object.assign(app, {
      manifest,
      permissions: { metadata: "read", ...(manifest.default_permissions as Json) },
      events: manifest.default_events ?? [],
    });
    const secrets = { client_secret: app.clientSecret, webhook_secret: app.webhookSecret, pem: app.privateKey };
    return created({ ...appJson(world), ...secrets });
  },
};
