import { randomBytes } from "node:crypto";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import type { Services } from "../http/gateway.js";
import type { Account } from "../state/model.js";

type Fields = Record<string, string | undefined>;

const CODE_LIFETIME_MS = 600_000;

export function newCode(): string {
  return randomBytes(10).toString("hex");
}

export function redirectWithCode(context: Context, target: string, code: string, state: string | undefined): Response {
  const url = new URL(target);
  url.searchParams.set("code", code);
  if (state !== undefined) url.searchParams.set("state", state);
  return context.redirect(url.href);
}

function chooser(users: Account[]): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width" />
      <title>Sign in to the GitHub stand-in</title>
      <h1>Sign in to the GitHub stand-in as</h1>
      <form method="post">
        ${users.map(({ login }) => html`<button name="login" value="${login}">${login}</button> `)}
      </form>
    </html>`;
}

/** The OAuth web flow. There are no passwords: the page offers a button for each user. */
export function oauthRouter({ world, tokens }: Services): Hono {
  const { app } = world;
  const grants = new Map<string, { user: Account; redirectUri: string; expiresAt: number }>();

  const mayAuthorize = (user: Account): boolean =>
    !app.privateTo || user.login === app.privateTo || Boolean(world.findOrganization(app.privateTo)?.members.has(user));

  const exchange = (given: Fields): Record<string, string | number> => {
    if (given.client_id !== app.clientId || given.client_secret !== app.clientSecret) {
      return { error: "incorrect_client_credentials" };
    }
    const grant = grants.get(given.code ?? "");
    grants.delete(given.code ?? "");
    if (!grant || grant.expiresAt < Date.now()) return { error: "bad_verification_code" };
    if (given.redirect_uri && given.redirect_uri !== grant.redirectUri) return { error: "redirect_uri_mismatch" };
    const { token, expiresAt } = tokens.issue({ kind: "user", user: grant.user, viaApp: true });
    return {
      access_token: token,
      token_type: "bearer",
      scope: "",
      expires_in: Math.round((expiresAt - Date.now()) / 1000),
    };
  };

  return new Hono()
    .on(["GET", "POST"], "/authorize", async (context) => {
      const { client_id, state, redirect_uri } = context.req.query();
      const redirectUri = redirect_uri ?? (app.manifest?.callback_urls as string[] | undefined)?.[0] ?? "";
      if (client_id !== app.clientId) return context.text("No app has this client_id.", 404);
      if (!URL.canParse(redirectUri)) return context.text("The redirect_uri is missing or is not a URL.", 400);
      const users = [...world.accounts.values()].filter((account) => account.type === "User");
      if (context.req.method === "GET") return context.html(chooser(users));
      const user = world.findAccount(String((await context.req.parseBody()).login));
      if (user?.type !== "User") return context.text("No user has this login.", 404);
      if (!mayAuthorize(user)) return context.text("This is not the web page you are looking for.", 404);
      const code = newCode();
      grants.set(code, { user, redirectUri, expiresAt: Date.now() + CODE_LIFETIME_MS });
      return redirectWithCode(context, redirectUri, code, state);
    })
    .post("/access_token", async (context) => {
      const { req } = context;
      const body = req.header("content-type")?.includes("json") ? await req.json() : await req.parseBody();
      // Errors too are answered with 200, and as a form unless JSON is asked for.
      const answer = exchange({ ...req.query(), ...body });
      if (req.header("accept")?.includes("json")) return context.json(answer);
      const form = new URLSearchParams(answer as Record<string, string>);
      return context.body(form.toString(), 200, { "content-type": "application/x-www-form-urlencoded" });
    });
}
