import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";

/** Hono's `bodyLimit`, which by itself fails on this server for a request without a `Content-Length`. */
export function limitBody(options: Parameters<typeof bodyLimit>[0]): MiddlewareHandler {
  const limit = bodyLimit(options);
  return (context, next) => {
    // It copies such a request, and only a real `Request` can be copied. The server passes a lighter imitation.
    const { url, method, headers, body } = context.req.raw;
    context.req.raw = new Request(url, { method, headers, body, duplex: "half" } as RequestInit);
    return limit(context, next);
  };
}
