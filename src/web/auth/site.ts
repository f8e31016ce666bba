import type { Context, MiddlewareHandler } from "hono";
import { csrf } from "hono/csrf";
import type { CookieOptions } from "hono/utils/cookie";
import type { AppSettings } from "../../bot/settings.js";

/** Where browsers reach the app. */
export interface Site {
  /** The app's public address, without a trailing slash. */
  url: string;
  /** The path that a proxy puts before all of ours, such as "/reviewgraph". It is usually empty. */
  root: string;
  cookie: CookieOptions;
}

export function siteOf(settings: AppSettings, context: Context): Site {
  const url = settings.publicUrl ?? new URL(context.req.url).origin;
  const { protocol, pathname } = new URL(url);
  // The cookie is Lax rather than Strict, because people arrive by links from GitHub. The __Host- prefix stops a
  // sibling subdomain from setting a cookie of the same name.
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
