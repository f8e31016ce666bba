import { startApp } from "#built/bot/server/start-app.js";
import { readSettings } from "#built/bot/settings.js";

// `reviewgraph serve` with shorter waits.
const pacing = { openingWait: 0, codeownersWait: 0, writesPerMinute: Infinity, workerTimeout: 9_000 };
const app = await startApp(readSettings(process.env), { pacing });
app.services.log.info({ url: app.url }, "Listening");
