import { setImmediate as yieldToEvents } from "node:timers/promises";
import { LINK_WINDOW, type Link, similarPulls } from "../../ranking/hypergraph/similar-pulls.js";
import { listUnlinked, saveLinks } from "../../store/history/links.js";
import { findRepository } from "../../store/repositories.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";

const LINKS_STORED = 10;
const BATCH = 1_000;
const BETWEEN_YIELDS = 10;

/** Stores each pull request's heaviest similarity edges, as of its opening, for the dashboard to draw. */
export async function linkPulls({ database, graphs, queue, clock }: Services, where: Payloads["link"]): Promise<void> {
  const repository = await findRepository(database.sql, where.repositoryId);
  // During a backfill, the older pull requests to link to are still missing.
  if (!repository || repository.syncedAt === null) return;
  const numbers = await listUnlinked(database.sql, repository.id, clock() - LINK_WINDOW, BATCH);
  // Every catch-up leads here, the one at the start too.
  if (numbers.length === 0) return graphs.loadAhead(repository.id);
  const { index } = await graphs.current(repository.id);
  const links = new Map<number, Link[]>();
  for (const number of numbers) {
    const pull = index.get(number);
    links.set(number, pull ? similarPulls(index, pull, pull.createdAt, LINKS_STORED) : []);
    if (links.size % BETWEEN_YIELDS === 0) await yieldToEvents();
  }
  await saveLinks(database, repository.id, links);
  if (numbers.length === BATCH) await queue.add(job("link", where));
}
