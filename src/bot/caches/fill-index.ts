import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { WorkLog } from "../../policy/picking/participants.js";
import { PullCatalogue } from "../../ranking/blend/pull-catalogue.js";
import { Changes } from "../../ranking/changes.js";
import type { HistoryIndex } from "../../ranking/history-index.js";

/** A millisecond or two of work: answering one delivery takes several turns of the event loop. */
const BETWEEN_YIELDS = 50;

/**
 * Puts pull requests into an index without keeping deliveries waiting. A view is built in one go when it is first read,
 * so the costly ones are read here, and grow with the index. No query reads in detail further back than `horizon`.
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
