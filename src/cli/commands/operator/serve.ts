import { access, constants } from "node:fs/promises";
import { Hono } from "hono";
import type { RequestInit } from "undici";
import { type RunningApp, startApp } from "../../../bot/server/start-app.js";
import { type Environment, readSettings } from "../../../bot/settings.js";
import type { FinishedSetup } from "../../../bot/setup/register.js";
import { InputError } from "../../../history/input-error.js";
import { createWeb } from "../../../web/web.js";
import { loadEnvironment, saveToEnvironmentFile } from "../../environment.js";

/** These are saved with the credentials, which do not work without them. The next start may be from another shell. */
const REGISTERED_WITH = ["GHE_HOST", "GHE_PROTOCOL", "WEBHOOK_PATH", "WEBHOOK_PROXY_URL"];

export async function serveCommand(): Promise<void> {
  const environment = await loadEnvironment();
  const setup = readSettings(environment).credentials ? undefined : await runSetup(environment);
  const settings = setup ? { ...readSettings(await loadEnvironment()), port: setup.port } : readSettings(environment);
  // We listen before the app starts, so that a signal cannot cut off a migration. The listeners are never removed:
  // without one, the embedded database's lock library would end the process at once.
  const signalled = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  const app = await startApp(settings, {
    pages: (services) =>
      setup ? new Hono().route("/", setup.pages).route("/", createWeb(services)) : createWeb(services),
    beforeListening: setup?.close,
  });
  const { log } = app.services;
  log.info({ url: app.url, database: settings.databaseUrl ? "server" : "embedded" }, "Reviewgraph is listening");
  const stopRelay = await startRelay(app);
  await signalled;
  log.info("Finishing the jobs under way");
  await stopRelay?.();
  await app.stop();
  log.info("Stopped");
}

async function runSetup(environment: Environment): Promise<FinishedSetup> {
  await access(".", constants.W_OK).catch(() => {
    throw new InputError(
      "APP_ID is not set, and setup could not save credentials in this folder. Run it in a writable one.",
    );
  });
  const registeredWith = REGISTERED_WITH.flatMap((name) => (environment[name] ? [[name, environment[name]]] : []));
  const { registerApp } = await import("../../../bot/setup/register.js");
  return registerApp(readSettings(environment), {
    announce: (url) => console.error(`No GitHub App is set up yet. To register one, open\n\n  ${url}\n`),
    save: (variables) => saveToEnvironmentFile({ ...Object.fromEntries(registeredWith), ...variables }),
  });
}

/**
 * Starts the webhook relay, and returns a function that stops it. It starts only if the operator has set
 * WEBHOOK_PROXY_URL, since the relay sees everything that GitHub sends.
 */
async function startRelay({ url, services }: RunningApp): Promise<(() => Promise<void>) | undefined> {
  const { settings, log } = services;
  if (!settings.webhookProxyUrl) return undefined;
  const { default: RelayClient } = await import("smee-client");
  const { Agent, fetch } = await import("undici");
  const direct = new Agent();
  const relay = new RelayClient({
    source: settings.webhookProxyUrl,
    target: url + settings.webhookPath,
    // Requests to the relay go through the proxy, if there is one. The POSTs to this app go direct.
    fetch: (to: string, init: RequestInit) =>
      fetch(to, { ...init, dispatcher: init.method === "POST" ? direct : undefined }),
    // Its messages name the channel, which lets anyone who knows it read the deliveries.
    logger: { info: () => {}, error: () => log.warn("The webhook relay reported an error") },
  });
  relay.start().catch(() => log.error("WEBHOOK_PROXY_URL cannot be reached, so no deliveries arrive through it"));
  return () => relay.stop();
}
