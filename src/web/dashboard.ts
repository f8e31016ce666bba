// The dashboard's routes. Every page is drawn on the server for a signed-in viewer, and only from the repositories that
// GitHub says the viewer may see. To add a page, write it in pages/ and list it in `PAGES`.

import { type Context, type Handler, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { Services } from "../bot/services.js";
import { RateLimited } from "../github/client/rate-limits.js";
import { MEBIBYTE } from "../history/limits.js";
import { authRoutes } from "./auth/routes.js";
import { hasSessionCookie } from "./auth/sessions.js";
import { signInPage } from "./auth/sign-in-page.js";
import { refuseOtherSites, siteOf } from "./auth/site.js";
import { Viewers } from "./auth/viewers.js";
import { CONTENT_POLICY, type Markup } from "./components/document.js";
import { limitBody } from "./limit-body.js";
import { absencesForm, absencesPage } from "./pages/absences/own-absences.js";
import { homePage } from "./pages/home.js";
import { failurePage, missingPage, tooLargePage } from "./pages/notices.js";
import { organisationPage } from "./pages/organisation/organisation.js";
import { personPage } from "./pages/organisation/person.js";
import type { FormResult, Page, PageRequest } from "./pages/page.js";
import { decisionsPage } from "./pages/repository/decisions.js";
import { ownersPage } from "./pages/repository/owners.js";
import { reviewersPage } from "./pages/repository/reviewers.js";
import { teamPage, teamWaitingPage } from "./pages/teams/team.js";
import { waitingPage } from "./pages/waiting.js";

const PATHS_PAGE = "/repos/:owner/:name/reviewers";
const ABSENCES_PAGE = "/orgs/:owner/absences";
const MAX_PATHS_BYTES = 5 * MEBIBYTE;
const MAX_ABSENCE_BYTES = 1_024;

// The pages with charts are loaded on first use, since the plotting library would slow the app's start.
const PAGES: Record<string, Page> = {
  "/": homePage,
  "/orgs/:owner": organisationPage,
  "/orgs/:owner/waiting": waitingPage,
  "/orgs/:owner/people/:login": personPage,
  "/orgs/:owner/teams/:team": teamPage,
  "/orgs/:owner/teams/:team/waiting": teamWaitingPage,
  [ABSENCES_PAGE]: absencesPage,
  "/repos/:owner/:name": async (request) => (await import("./pages/repository/repository.js")).repositoryPage(request),
  "/repos/:owner/:name/waiting": waitingPage,
  "/repos/:owner/:name/decisions": decisionsPage,
  "/repos/:owner/:name/owners": ownersPage,
  [PATHS_PAGE]: reviewersPage,
  "/repos/:owner/:name/pull/:number": async (request) => (await import("./pages/pull/pull.js")).pullPage(request),
  "/decisions/:id": async (request) => (await import("./pages/pull/pull.js")).decisionPage(request),
};

/** Returns the dashboard's routes, or undefined if the app has no OAuth credentials to sign people in with. */
export function createDashboard(services: Services): Hono | undefined {
  const { settings, log } = services;
  if (!settings.oauth) return undefined;
  const viewers = new Viewers(services);
  const dashboard = new Hono();
  dashboard.use(
    secureHeaders({
      xFrameOptions: "DENY",
      // With no-referrer, browsers hide the origin of the sign-out form.
      referrerPolicy: "same-origin",
      // Hono's default adds includeSubDomains, which would force HTTPS on the operator's other subdomains.
      strictTransportSecurity: "max-age=15552000",
    }),
    (context, next) => {
      context.header("content-security-policy", `${CONTENT_POLICY}; frame-ancestors 'none'`);
      context.header("cache-control", "no-store");
      return next();
    },
  );
  const { apiUrl, webUrl } = settings;
  dashboard.route("/auth", authRoutes(services, { ...settings.oauth, apiUrl, webUrl }));
  for (const [path, page] of Object.entries(PAGES)) dashboard.get(path, handlerFor(services, viewers, page));
  dashboard.post(
    PATHS_PAGE,
    limitBody({
      maxSize: MAX_PATHS_BYTES,
      onError: (context) => context.html(tooLargePage(siteOf(settings, context)), 413),
    }),
    handlerFor(services, viewers, reviewersPage),
  );
  dashboard.post(
    ABSENCES_PAGE,
    refuseOtherSites(settings),
    limitBody({ maxSize: MAX_ABSENCE_BYTES }),
    handlerFor(services, viewers, absencesForm),
  );
  dashboard.get("*", (context) => {
    const site = siteOf(settings, context);
    const { pathname, search } = new URL(context.req.url);
    const tidy = `/${pathname.split("/").filter(Boolean).join("/")}`;
    if (tidy !== pathname) return context.redirect(site.root + tidy + search, 308);
    return context.html(missingPage(site, hasSessionCookie(services, context)), 404);
  });
  dashboard.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    const limitedUntil = error instanceof RateLimited ? error.until : undefined;
    // Only the stack is logged, because the error object holds the request that was sent to GitHub.
    if (!limitedUntil) log.error({ path: context.req.path, stack: error.stack }, "A dashboard page failed");
    const page = failurePage(siteOf(settings, context), hasSessionCookie(services, context), limitedUntil);
    return context.html(page, limitedUntil ? 503 : 500);
  });
  return dashboard;
}

/** Wraps a page in a route handler, which asks strangers to sign in and answers 404 if the page returns nothing. */
function handlerFor(
  services: Services,
  viewers: Viewers,
  page: (request: PageRequest) => Promise<Markup | FormResult | undefined>,
): Handler {
  return async (context: Context) => {
    const site = siteOf(services.settings, context);
    const viewer = await viewers.of(context);
    if (!viewer) {
      const { pathname, search } = new URL(context.req.url);
      return context.html(signInPage(site, pathname + search), pathname === "/" ? 200 : 401);
    }
    const posted = context.req.method === "POST" && Object.fromEntries(new URLSearchParams(await context.req.text()));
    const query = posted || context.req.query();
    const content = await page({ services, site, viewer, parameters: context.req.param(), query });
    if (!content) return context.html(missingPage(site, true), 404);
    if ("next" in content) return context.redirect(content.next, 303);
    return "refusal" in content ? context.html(content.refusal, 400) : context.html(content);
  };
}
