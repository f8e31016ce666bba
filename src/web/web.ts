// All that the app serves to people and programs: api/ has the JSON API, and dashboard.ts the pages.

import { Hono } from "hono";
import type { Services } from "../bot/services.js";
import { createApi } from "./api/api.js";
import { createDashboard } from "./dashboard.js";

/** Each of the two is off unless its settings are given, and works without the other. */
export function createWeb(services: Services): Hono {
  const web = new Hono();
  for (const part of [createApi(services), createDashboard(services)]) if (part) web.route("/", part);
  return web;
}
