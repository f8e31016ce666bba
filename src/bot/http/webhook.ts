import type { HttpBindings } from "@hono/node-server";
import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { eventsOf } from "../../github/webhook-events.js";
import type { JobSpec } from "../../store/queue/jobs.js";
import { jobsFor } from "../jobs/from-events.js";
import type { Services } from "../services.js";
import { readBody } from "./read-body.js";

/** Verifies a delivery, stores what it means as jobs, and only then answers. */
export async function receiveDelivery(
  { github, queue, pacing, metrics, log }: Services,
  context: Context,
): Promise<Response> {
  const id = context.req.header("x-github-delivery");
  const name = context.req.header("x-github-event");
  const signature = context.req.header("x-hub-signature-256");
  const refuse = (outcome: string, status: ContentfulStatusCode, message: string, err?: unknown): Response => {
    metrics.deliveries.inc({ outcome });
    log.warn({ delivery: id, err }, message);
    return context.text(`${message}\n`, status);
  };

  if (!id || !name || !signature) {
    return refuse("malformed", 400, "A delivery needs X-GitHub-Delivery, X-GitHub-Event and X-Hub-Signature-256.");
  }
  const body = await readBody((context.env as HttpBindings).incoming);
  if (body === "oversized") return refuse(body, 413, "A delivery may be 25 MB at most.");
  if (body === "crowded") return refuse(body, 503, "Too many large deliveries are arriving at once.");
  if (!body.text || !(await github.verify(body.text, signature))) {
    return refuse("unsigned", 401, "The signature does not match. WEBHOOK_SECRET must be the app's webhook secret.");
  }
  let jobs: JobSpec[];
  try {
    jobs = eventsOf({ id, name, payload: JSON.parse(body.text) } as EmitterWebhookEvent).flatMap((notice) =>
      jobsFor(notice, id, pacing),
    );
  } catch {
    // The parser's message would quote the body.
    return refuse("malformed", 400, "The body is not the JSON that GitHub sends for this event.");
  }
  try {
    await queue.add(...jobs);
  } catch (error) {
    return refuse("unstored", 503, "The delivery could not be stored.", error);
  }
  metrics.deliveries.inc({ outcome: jobs.length > 0 ? "stored" : "ignored" });
  log.debug({ delivery: id, event: name, jobs: jobs.length }, "Delivery received");
  return context.text("ok\n");
}
