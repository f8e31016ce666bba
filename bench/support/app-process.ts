import { startApp } from "#built/bot/server/start-app.js";
import { readSettings } from "#built/bot/settings.js";
import { limitHeapGrowth } from "#built/cli/heap-growth.js";
import { createWeb } from "#built/web/web.js";
import { announceServer } from "./processes.js";

// What `reviewgraph serve` runs, without its deliberate waits.
limitHeapGrowth();
const app = await startApp(readSettings(process.env), {
  pages: createWeb,
  pacing: { writesPerMinute: Infinity, openingWait: 0 },
});
announceServer(app.url, app.stop);
