/**
 * This folder registers the app on a first start. It serves GitHub's manifest flow, which creates the app from
 * `app.yml` and hands over its credentials.
 */
import { randomBytes } from "node:crypto";
import { Hono } from "hono";
import { statusOf } from "../../github/client/client.js";
import { convertManifest, type NewApp } from "../../github/registration.js";
import { listen } from "../server/listen.js";
import type { AppSettings } from "../settings.js";
import { readManifest } from "./manifest.js";
import { type Answers, confirmationPage, donePage, failedPage, questionsPage } from "./pages.js";

export interface SetupHooks {
  /** Tells the operator where to begin. */
  announce(url: string): void;
  /** Must store the variables durably, since GitHub shows the secrets only once. */
  save(variables: Record<string, string>): Promise<void>;
}

export interface FinishedSetup {
  /** The page that says setup is done. The app goes on serving it, so that a reload still works. */
  pages: Hono;
  /** Stops the setup server, which holds the port until the app is ready to listen. */
  close(): Promise<void>;
  port: number;
}

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/;
const LOGIN = /^[\w-]*$/;

/** Resolves once an app is registered and its credentials are saved. */
export async function registerApp(settings: AppSettings, hooks: SetupHooks): Promise<FinishedSetup> {
  // Whoever finishes setup decides which app this server runs. So the path is a secret, which only the console shows.
  const path = `/setup/${randomBytes(18).toString("base64url")}`;
  const pages = new Hono();
  const registered = new Promise<void>((resolve) => pages.route(path, setupRoutes(settings, path, hooks, resolve)));
  const routes = new Hono()
    .route("/", pages)
    // A proxy that routes only to healthy servers would otherwise hide the setup page.
    .get("/healthz", (context) => context.text("Waiting for setup.\n"))
    .all("*", (context) => context.text("Reviewgraph is not set up yet. Its output has the address to open.\n", 503));
  const { url, close } = await listen(routes, settings);
  hooks.announce((settings.publicUrl ?? url.replace("0.0.0.0", "localhost")) + path);
  await registered;
  return { pages, close, port: Number(url.split(":").at(-1)) };
}

function setupRoutes(settings: AppSettings, path: string, hooks: SetupHooks, finish: () => void): Hono {
  const relay = settings.webhookProxyUrl;
  let publicUrl = settings.publicUrl ?? "";
  // GitHub's code works only once, so we keep the result for a reload, even one that comes before the first answer.
  let conversion: Promise<NewApp> | undefined;
  let installUrl: string | undefined;
  return new Hono()
    .use(async (context, next) => (installUrl ? context.html(donePage(installUrl)) : next()))
    .get("/", (context) => context.html(questionsPage({ organisation: "", name: "", publicUrl }, { relay })))
    .post("/", async (context) => {
      const answers = readAnswers(await context.req.parseBody());
      const problem = problemWith(answers, settings);
      if (problem) return context.html(questionsPage(answers, { relay, problem }), 400);
      const { origin, pathname } = new URL(answers.publicUrl);
      publicUrl = origin + pathname.replace(/\/+$/, "");
      const webhookUrl = relay ?? publicUrl + settings.webhookPath;
      const base = readManifest();
      // The operator's browser may reach this server at a different address from GitHub's, and without its path prefix.
      const browsed = URL.parse(context.req.header("origin") ?? "") ?? new URL(context.req.url);
      const home = [settings.publicUrl, publicUrl].find((url) => url && new URL(url).host === browsed.host);
      const manifest = {
        ...base,
        name: answers.name || `${base.name} ${answers.organisation}`.trim().slice(0, 34),
        url: publicUrl,
        hook_attributes: { url: webhookUrl },
        redirect_url: `${home ?? browsed.origin}${path}/done`,
        callback_urls: [`${publicUrl}/auth/callback`],
      };
      const owner = answers.organisation ? `/organizations/${answers.organisation}` : "";
      return context.html(
        confirmationPage({ action: `${settings.webUrl}${owner}/settings/apps/new`, webhookUrl, manifest }),
      );
    })
    .get("/done", async (context) => {
      conversion ??= convertManifest(settings.apiUrl, context.req.query("code") ?? "").catch((error) => {
        conversion = undefined;
        throw error;
      });
      const app = await conversion;
      await hooks.save({ ...app.variables, PUBLIC_URL: publicUrl });
      installUrl = app.installUrl;
      finish();
      return context.html(donePage(installUrl));
    })
    .onError((error, context) => context.html(failedPage(error.message, `../..${path}`, statusOf(error) === 404), 502));
}

function readAnswers(form: Record<string, unknown>): Answers {
  const field = (name: keyof Answers): string => String(form[name] ?? "").trim();
  return { organisation: field("organisation").replace(/^@/, ""), name: field("name"), publicUrl: field("publicUrl") };
}

function problemWith({ organisation, publicUrl }: Answers, settings: AppSettings): string | undefined {
  if (!LOGIN.test(organisation)) return "Give the organisation's login, as it stands in its address on GitHub.";
  if (!URL.canParse(publicUrl) || !/^https?:\/\//i.test(publicUrl))
    return "The address must start with https:// or http://.";
  const { hostname } = new URL(publicUrl);
  const unreachable = LOOPBACK.test(hostname) && !LOOPBACK.test(new URL(settings.webUrl).hostname);
  return unreachable && !settings.webhookProxyUrl ? `GitHub cannot deliver webhooks to ${hostname}.` : undefined;
}
