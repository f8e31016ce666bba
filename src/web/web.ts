// This folder has everything that the app shows to people and programs. dashboard.ts routes the dashboard, whose pages
// are in pages/ and whose sign-in is in auth/. api/ is the JSON API, and report/ draws the backtest's HTML reports.
// components/ has the pieces of HTML that the dashboard and the reports share.

import { Hono } from "hono";
import type { Services } from "../bot/services.js";
import { createApi } from "./api/api.js";
import { createDashboard } from "./dashboard.js";

/** Returns the routes of the API and the dashboard. Each is off unless its settings are given, and works alone. */
export function createWeb(services: Services): Hono {
  const web = new Hono();
  for (const part of [createApi(services), createDashboard(services)]) if (part) web.route("/", part);
  return web;
}
