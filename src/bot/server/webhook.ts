/**
 * Replaces Probot's own server, which buffers a body without limit and answers 202 after nine seconds whatever has
 * happened. Here a delivery is verified, passed to the app, and answered only once its jobs are committed.
 */
import type { HttpBindings } from "@hono/node-server";
import type { Handler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Probot } from "probot";
import type { Intake } from "../app.js";
import type { Services } from "../services.js";
import { readBody } from "./read-body.js";

export type App = (app: Probot, intake: Intake) => void;

export function serveApp({ github: { probot }, queue, pacing, metrics, log }: Services, app: App): Handler {
  const outcomes = new WeakMap<object, "stored" | "unstored">();
  app(probot, {
    pacing,
    async store({ id, payload }, ...jobs) {
      if (jobs.length === 0) return;
      outcomes.set(payload, "unstored");
      await queue.add(...jobs.map((job) => ({ ...job, payload: { ...job.payload, delivery: id } })));
      outcomes.set(payload, "stored");
    },
  });

  return async (context) => {
    const id = context.req.header("x-github-delivery");
    const name = context.req.header("x-github-event");
    const signature = context.req.header("x-hub-signature-256");
    const refuse = (outcome: string, status: ContentfulStatusCode, message: string): Response => {
      metrics.deliveries.inc({ outcome });
      log.warn({ delivery: id }, message);
      return context.text(`${message}\n`, status);
    };

    if (!id || !name || !signature) {
      return refuse("malformed", 400, "A delivery needs X-GitHub-Delivery, X-GitHub-Event and X-Hub-Signature-256.");
    }
    const body = await readBody((context.env as HttpBindings).incoming);
    if (body === "oversized") return refuse(body, 413, "A delivery may be 25 MB at most.");
    if (body === "crowded") return refuse(body, 503, "Too many large deliveries are arriving at once.");
    if (!body.text || !(await probot.webhooks.verify(body.text, signature))) {
      return refuse("unsigned", 401, "The signature does not match. WEBHOOK_SECRET must be the app's webhook secret.");
    }
    let payload: { installation?: object } = {};
    try {
      payload = JSON.parse(body.text);
      if (payload.installation) await probot.receive({ id, name, payload } as Parameters<Probot["receive"]>[0]);
    } catch {
      // Probot has logged what a handler threw. The parser's message is left out, since it would quote the body.
      return outcomes.get(payload) === "unstored"
        ? refuse("unstored", 503, "The delivery could not be stored.")
        : refuse("malformed", 400, "The body is not the JSON that GitHub sends for this event.");
    }
    const outcome = outcomes.get(payload) ?? "ignored";
    metrics.deliveries.inc({ outcome });
    log.debug({ delivery: id, event: name, outcome }, "Delivery received");
    return context.text("ok\n");
  };
}
