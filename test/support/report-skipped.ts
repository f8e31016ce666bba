import { existsSync } from "node:fs";
import { RELEASES } from "../operations/support/releases.js";

/** Says after each run which guards this machine cannot run, so that a green run hides nothing. */
export function reportSkipped() {
  if (!existsSync("../shared/history")) {
    console.warn(
      "SKIPPED: the guards on real history (accuracy, load and API cost), since ../shared/history is missing.",
    );
  }
  for (const { commit, isInstalled } of RELEASES) {
    if (!isInstalled) console.warn(`SKIPPED: the upgrade from ${commit}. Build it with .ci/install-releases.`);
  }
}
