// This folder signs people in with GitHub, and finds out what each of them may see. This file has the OAuth routes,
// sessions.ts stores the sessions, and viewers.ts reads a viewer's repositories.
import { randomBytes } from "node:crypto";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Services } from "../../bot/services.js";
import { authorizeUrl, type OAuthApp, redeemCode } from "../../github/sign-in.js";
import { beginSession, endSession } from "./sessions.js";
import { signInPage } from "./sign-in-page.js";
import { refuseOtherSites, siteOf } from "./site.js";

/** Each sign-in attempt has its own cookie, named after its nonce, so that two tabs can sign in at once. */
const ATTEMPT_COOKIE = "reviewgraph_sign_in_";
const ATTEMPT_SECONDS = 600;
/** OAuth's `state` parameter holds the nonce, followed by the path of the page to return to. */
const STATE = /^([0-9a-f]{32})(.*)$/;
const OWN_PATH = /^\/(?![/\\])[\x21-\x7e]*$/;
// The path to return to is escaped several times inside GitHub's addresses, so it must be short.
const LONGEST_PATH = 1_000;

export function authRoutes(services: Services, app: OAuthApp): Hono {
  const { settings, log } = services;
  const callbackUrl = (context: Context): string => `${siteOf(settings, context).url}/auth/callback`;

  return new Hono()
    .get("/sign-in", (context) => {
      const nonce = randomBytes(16).toString("hex");
      const { cookie } = siteOf(settings, context);
      setCookie(context, ATTEMPT_COOKIE + nonce, "1", { ...cookie, maxAge: ATTEMPT_SECONDS });
      return context.redirect(authorizeUrl(app, callbackUrl(context), nonce + ownPath(context.req.query("next"))));
    })
    .get("/callback", async (context) => {
      const site = siteOf(settings, context);
      const { code, state = "" } = context.req.query();
      const [, nonce, path] = STATE.exec(state) ?? [];
      const next = ownPath(path);
      const refuse = (problem: string): Response | Promise<Response> =>
        context.html(signInPage(site, next, problem), 400);

      if (!nonce || !getCookie(context, ATTEMPT_COOKIE + nonce, site.cookie.prefix)) {
        return refuse("That sign-in took too long, or was not started in this browser.");
      }
      deleteCookie(context, ATTEMPT_COOKIE + nonce, site.cookie);
      if (!code) return refuse("GitHub did not authorise the sign-in.");
      const answer = await redeemCode(app, callbackUrl(context), code);
      if ("error" in answer) {
        log.warn({ reason: answer.error }, "GitHub refused a sign-in");
        return refuse(`GitHub refused the sign-in: ${answer.error}.`);
      }
      await beginSession(services, context, answer);
      return context.redirect(site.url + next);
    })
    .post("/sign-out", refuseOtherSites(settings), async (context) => {
      await endSession(services, context);
      return context.redirect(`${siteOf(settings, context).root}/`, 303);
    });
}

/** Returns `path` if it is a path on this site, and otherwise "/". A path that is too long loses its query. */
function ownPath(path = ""): string {
  const short = path.length > LONGEST_PATH ? path.split("?")[0]! : path;
  return short.length <= LONGEST_PATH && OWN_PATH.test(short) ? short : "/";
}
