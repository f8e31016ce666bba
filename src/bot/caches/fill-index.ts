import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { WorkLog } from "../../policy/participants.js";
import { PullCatalogue } from "../../ranking/blend/pull-catalogue.js";
import { Changes } from "../../ranking/changes.js";
import { HistoryIndex } from "../../ranking/history-index.js";

/** A millisecond or two of work: answering one delivery takes several turns of the event loop. */
const BETWEEN_YIELDS = 50;

/**
 * A view is built in one go when it is first read, which would keep deliveries waiting. This index has the costly ones
 * from the start, so they grow with it. No query will read in detail further back than `horizon`.
 */
export function emptyIndex(horizon: Time): HistoryIndex {
  const index = new HistoryIndex();
  index.view(Changes);
  index.view(WorkLog);
  index.view(PullCatalogue, horizon);
  return index;
}

/** Puts pull requests into an index without keeping deliveries waiting. */
export async function fillIndex(index: HistoryIndex, pulls: readonly PullRequest[]): Promise<void> {
  for (const [position, pull] of pulls.entries()) {
    index.upsert(pull);
    if ((position + 1) % BETWEEN_YIELDS === 0) await yieldToEvents();
  }
}
