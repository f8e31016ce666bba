import { once } from "node:events";
import { resolve } from "node:path";
import { Command } from "commander";
import { createWeb } from "../src/web/web.js";
import { tourGeneratedOrganisation } from "./generated-tour.js";
import { readReplay, tourHistory } from "./history-tour.js";
import { heading } from "./print.js";
import { startRig } from "./rig.js";

const program = new Command("npm run demo --")
  .description("Runs the real app against a local stand-in for GitHub, with no account or network.")
  .option("--history <file>", "replay a history file instead of a generated organisation")
  .parse();
const { history } = program.opts<{ history?: string }>();

// npm runs scripts from the project's root, wherever the path was typed.
const replay = history
  ? await readReplay(resolve(process.env.INIT_CWD ?? "", history)).catch((error: Error) =>
      program.error(`error: ${error.message}`),
    )
  : undefined;

console.log("Starting the app on an embedded database, and a local stand-in for GitHub.");
const rig = await startRig({ startAt: replay?.installAt ?? Date.now(), app: { pages: createWeb } });
try {
  rig.app.services.settings.publicUrl = rig.app.url;
  await (replay ? tourHistory(rig, replay) : tourGeneratedOrganisation(rig));
  if (process.stdin.isTTY) {
    heading(`The dashboard is at ${rig.app.url}`);
    console.log("Sign in as any of the reviewers. Ctrl+C ends the demo.");
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  }
} finally {
  await rig.stop();
}
