import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { WorkLog } from "../../policy/picking/participants.js";
import { PullCatalogue } from "../../ranking/blend/pull-catalogue.js";
import { Changes } from "../../ranking/changes.js";
import type { HistoryIndex } from "../../ranking/history-index.js";

/**
 * This many pull requests take a millisecond or two. It is short because a delivery needs several turns of the event
 * loop.
 */
const BETWEEN_YIELDS = 50;

/**
 * Adds pull requests to an index, pausing often so that deliveries are answered. A view would be built in one long step
 * when first read, so the costly ones are created here and grow with the index. Queries read details only back to
 * `horizon`.
 */
export async function fillIndex(index: HistoryIndex, pulls: readonly PullRequest[], horizon: Time): Promise<void> {
  index.view(Changes);
  index.view(WorkLog);
  for (const [position, pull] of pulls.entries()) {
    index.upsert(pull);
    if ((position + 1) % BETWEEN_YIELDS > 0) continue;
    index.view(PullCatalogue).readSince(horizon);
    await yieldToEvents();
  }
}
