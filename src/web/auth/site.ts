import type { Context, MiddlewareHandler } from "hono";
import { csrf } from "hono/csrf";
import type { CookieOptions } from "hono/utils/cookie";
import type { AppSettings } from "../../bot/settings.js";

/** Where browsers reach the app. */
export interface Site {
  /** Without a trailing slash. */
  url: string;
  /** What a proxy puts before every path; usually empty. */
  root: string;
  cookie: CookieOptions;
}

export function siteOf(settings: AppSettings, context: Context): Site {
  const url = settings.publicUrl ?? new URL(context.req.url).origin;
  const { protocol, pathname } = new URL(url);
  // Lax, not Strict: people arrive by links from GitHub. The __Host- prefix keeps sibling subdomains from planting one.
  const cookie: CookieOptions = {
    path: "/",
    httpOnly: true,
    sameSite: "Lax",
    ...(protocol === "https:" && { secure: true, prefix: "host" }),
  };
  return { url, root: pathname.replace(/\/$/, ""), cookie };
}

/** Refuses a form that another site posts. The cookie's `SameSite` alone would let a sibling subdomain through. */
export function refuseOtherSites(settings: AppSettings): MiddlewareHandler {
  return csrf({ origin: (origin, context) => origin === new URL(siteOf(settings, context).url).origin });
}
