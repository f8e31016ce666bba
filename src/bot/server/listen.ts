import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";

export interface Listening {
  url: string;
  /** Resolves once the requests under way are answered. */
  close(): Promise<void>;
}

// GitHub gives up on a delivery after 10 s, so a request that takes much longer is not from GitHub.
const REQUEST_TIMEOUT = 30_000;
// Longer than a load balancer's usual minute, or it would send deliveries down connections that we are closing.
const KEEP_ALIVE = 75_000;
const IDLE_SWEEP = 50;

export async function listen(routes: Hono, address: { host: string; port: number }): Promise<Listening> {
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT, keepAliveTimeout: KEEP_ALIVE },
    getRequestListener(routes.fetch, { overrideGlobalObjects: false }),
  );
  await once(server.listen(address.port, address.host), "listening");
  const host = address.host.includes(":") ? `[${address.host}]` : address.host;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // A kept-alive connection that is busy now would otherwise stay open for as long as its client likes.
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP);
      const deadline = setTimeout(() => server.closeAllConnections(), REQUEST_TIMEOUT / 3);
      await once(server.close(), "close");
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
