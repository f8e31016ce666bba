import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";

/** Wraps Hono's `bodyLimit`, which by itself fails on our server when a request has no `Content-Length`. */
export function limitBody(options: Parameters<typeof bodyLimit>[0]): MiddlewareHandler {
  const limit = bodyLimit(options);
  return (context, next) => {
    // `bodyLimit` copies such a request, which needs a real `Request`. The server passes a lighter imitation.
    const { url, method, headers, body } = context.req.raw;
    context.req.raw = new Request(url, { method, headers, body, duplex: "half" } as RequestInit);
    return limit(context, next);
  };
}
