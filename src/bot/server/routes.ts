import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { HTTPException } from "hono/http-exception";
import { timeout } from "hono/timeout";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Services } from "../services.js";
import { type App, serveApp } from "./webhook.js";

// GitHub waits 10 s, and a database that hangs must look like one that is down.
const ANSWER_WITHIN = 8_000;

export function createRoutes(services: Services, app: App, pages: Hono | undefined): Hono {
  const { settings, queue, metrics, log } = services;
  const routes = new Hono();
  routes.post(settings.webhookPath, timeout(ANSWER_WITHIN), serveApp(services, app));
  routes.get("/healthz", timeout(ANSWER_WITHIN), async (context) =>
    (await queue.canStore()) ? context.text("ok\n") : context.text("Deliveries cannot be stored.\n", 503),
  );
  const { metricsToken } = settings;
  if (metricsToken) {
    routes.get(
      "/metrics",
      bearerAuth({ verifyToken: (token) => timingSafeEqual(token, metricsToken) }),
      async (context) =>
        context.text(await metrics.registry.metrics(), 200, { "content-type": metrics.registry.contentType }),
    );
  }
  if (pages) routes.route("/", pages);
  routes.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    log.error({ err: error, path: context.req.path }, "Request failed");
    return context.text("Something went wrong. The app's log has the cause.\n", 500);
  });
  return routes;
}
