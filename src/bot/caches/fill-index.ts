import { setImmediate as yieldToEvents } from "node:timers/promises";
import { byOpening } from "../../history/opening-order.js";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { createRanker } from "../../ranking/create-ranker.js";
import { gatherEvidence } from "../../ranking/evidence.js";
import type { HistoryIndex } from "../../ranking/history-index.js";

/** A millisecond or two of work: answering one delivery takes several turns of the event loop. */
const BETWEEN_YIELDS = 50;

/**
 * Puts pull requests into an index without keeping deliveries waiting. A view is built in one go when it is first read,
 * so a trial query reads them all while the index is still small. They then grow with it.
 */
export async function fillIndex(index: HistoryIndex, pulls: readonly PullRequest[], at: Time): Promise<void> {
  for (const [position, pull] of pulls.toSorted(byOpening).entries()) {
    if (index.pulls.length === BETWEEN_YIELDS) {
      const trial = { pull, at, context: {} };
      createRanker("blend", index).rank(trial);
      gatherEvidence(index, trial, []);
    }
    index.upsert(pull);
    if ((position + 1) % BETWEEN_YIELDS === 0) await yieldToEvents();
  }
}
