import { LRUCache } from "lru-cache";
import { type Time, YEAR } from "../../history/time.js";
import { loadPapersFor } from "../../load-papers.js";
import { createRanker } from "../../ranking/create-ranker.js";
import { DETAILED_PULLS, HistoryIndex, MEMORY, type Reach, reachOf } from "../../ranking/history-index.js";
import type { Ranker, RankerName } from "../../ranking/ranker.js";
import type { Sql } from "../../store/database/database.js";
import {
  areCurrent,
  type HistoryVersion,
  type Logins,
  listChanged,
  listOpenings,
  readPulls,
} from "../../store/history/load-history.js";
import { countPulls } from "../../store/history/pull-basics.js";
import { findModel } from "../../store/models.js";
import type { Repository } from "../../store/repositories.js";
import { fillIndex } from "./fill-index.js";

export interface Graph extends HistoryVersion, Reach {
  index: HistoryIndex;
  /** Everyone whom the index names. */
  logins: Logins;
  /** The last ranker used, and the name and tuning time that it was made for. */
  ranking?: { key: string; ranker: Ranker };
}

// A pull request takes 5 to 10 kB, and the collector lets the heap grow to a multiple of what is in use.
const MAX_PULLS_HELD = 30_000;
// A repository counts as at most this many pull requests, or a huge one and the others would keep evicting each other.
const MAX_SIZE = 12_000;
// Loading this many pull requests takes a few tenths of a second.
const WORTH_LOADING_AHEAD = 5_000;
// An empty repository's structures weigh about as much as this many pull requests.
const BASE_SIZE = 100;
// A weekly reload frees the pull requests that have become too old to matter.
const RELOAD_AFTER = YEAR / 52;

/**
 * Holds repositories' histories in memory. Each use first applies whatever any replica has stored since the last use.
 */
export class Graphs {
  private readonly graphs = new LRUCache<number, Graph>({
    maxSize: MAX_PULLS_HELD,
    sizeCalculation: (graph) => sizeOf(graph.index.pulls.length),
    ttl: Math.round(RELOAD_AFTER),
  });
  private readonly updates = new Map<number, Promise<unknown>>();
  private loadingAhead: Promise<void> = Promise.resolve();

  constructor(
    private readonly sql: Sql,
    private readonly clock: () => Time,
  ) {}

  /**
   * Returns a repository's up-to-date history. Its updates run one at a time, so that an older one never overwrites a
   * newer.
   */
  current(repositoryId: number): Promise<Graph> {
    const update = Promise.resolve(this.updates.get(repositoryId)).then(() => this.update(repositoryId));
    const settled: Promise<unknown> = update
      .catch(() => {})
      .then(() => this.updates.get(repositoryId) === settled && this.updates.delete(repositoryId));
    this.updates.set(repositoryId, settled);
    return update;
  }

  /**
   * Loads a large repository now, so that its next pull request need not wait. It does nothing if that would evict
   * another.
   */
  async loadAhead(repositoryId: number): Promise<void> {
    const pulls = await countPulls(this.sql, repositoryId, this.clock() - MEMORY);
    if (pulls < WORTH_LOADING_AHEAD) return;
    // Repositories load one at a time, or several would each count on the same free room.
    const loading = this.loadingAhead.then(async () => {
      const fits = this.graphs.has(repositoryId) || this.graphs.calculatedSize + sizeOf(pulls) <= MAX_PULLS_HELD;
      if (fits) await this.current(repositoryId);
    });
    this.loadingAhead = loading.catch(() => {});
    await loading;
  }

  async ranking(repository: Repository, name: RankerName): Promise<{ index: HistoryIndex; ranker: Ranker }> {
    const graph = await this.current(repository.id);
    const key = `${name}@${repository.tunedAt}`;
    if (graph.ranking?.key === key) return { index: graph.index, ranker: graph.ranking.ranker };
    const model = await findModel(this.sql, repository.id, name);
    const ranker = createRanker(name, graph.index, { model, papers: await loadPapersFor(name) });
    graph.ranking = { key, ranker };
    return { index: graph.index, ranker };
  }

  private async update(repositoryId: number): Promise<Graph> {
    const { sql } = this;
    const held = this.graphs.get(repositoryId);
    const last = held ?? (await this.emptyGraph(repositoryId));
    const { numbers, version, identityVersion } = await listChanged(sql, repositoryId, last.since, last.version);
    const hasOldNames = held && held.identityVersion !== identityVersion && !(await areCurrent(sql, held.logins));
    // A lower version means that the database was restored, or the repository stored anew.
    if (hasOldNames || version < last.version) {
      this.graphs.delete(repositoryId);
      return this.update(repositoryId);
    }
    for await (const page of readPulls(sql, repositoryId, numbers, last.logins))
      await fillIndex(last.index, page, last.horizon);
    // We store a new object, since the cache measures a value's size only when it is replaced.
    const graph = { ...last, version, identityVersion };
    this.graphs.set(repositoryId, graph, { noUpdateTTL: true });
    return graph;
  }

  private async emptyGraph(repositoryId: number): Promise<Graph> {
    const at = this.clock();
    const reach = reachOf(await listOpenings(this.sql, repositoryId, at - MEMORY, 2 * DETAILED_PULLS), at);
    return { index: new HistoryIndex(), ...reach, logins: new Map(), version: 0, identityVersion: 0 };
  }
}

function sizeOf(pulls: number): number {
  return Math.min(MAX_SIZE, BASE_SIZE + pulls);
}
