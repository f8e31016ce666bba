import { createBlendRanker } from "./blend/blend-ranker.js";
import type { HistoryIndex } from "./history-index.js";
import { liveHypergraphRanker } from "./hypergraph/hypergraph-ranker.js";
import type { HypergraphOptions } from "./hypergraph/options.js";
import { mostActiveRanker } from "./most-active.js";
import { type Papers, requirePapers } from "./papers.js";
import type { Ranker, RankerName } from "./ranker.js";

export interface RankerOptions {
  /** A learned ranker's stored model, in place of the one that it ships with. */
  model?: unknown;
  /** Changes to the settings of `hypergraph`. */
  hypergraph?: Partial<HypergraphOptions>;
  /** The result of `loadPapersFor(name)`. */
  papers?: Papers;
}

export function createRanker(name: RankerName, index: HistoryIndex, options: RankerOptions = {}): Ranker {
  switch (name) {
    case "blend":
      return createBlendRanker(index, options.model);
    case "hypergraph":
      return liveHypergraphRanker(index, options.hypergraph ?? {});
    case "most-active":
      return mostActiveRanker(index);
    default:
      return requirePapers(options.papers).createRanker(name, index, options.model);
  }
}
