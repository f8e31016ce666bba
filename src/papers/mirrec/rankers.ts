// This folder reproduces the MIRRec paper: its graph with the paper's own weights (`paper-graph.ts`), its monthly
// protocol (`protocol.ts`) and the rankers that it is compared with (`baselines/`). docs/methods/mirrec.md sets the
// results beside the published ones.
import type { Span } from "../../history/time.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import { liveHypergraphRanker } from "../../ranking/hypergraph/hypergraph-ranker.js";
import type { HypergraphOptions } from "../../ranking/hypergraph/options.js";
import type { MirrecRankerName } from "../../ranking/papers.js";
import type { Ranker } from "../../ranking/ranker.js";
import { baselineRanker } from "./baselines/baseline.js";
import { chrev } from "./baselines/chrev.js";
import { commentNetwork } from "./baselines/comment-network.js";
import { createRevFinder } from "./baselines/revfinder.js";
import { paperHypergraphRanker } from "./paper-ranker.js";

/** HGRec (Rong and others, 2022) is MIRRec with only author, reviewer and similarity edges. */
const HGREC: Partial<HypergraphOptions> = { relations: ["reviewer"] };

/**
 * Creates MIRRec or one of its four baselines. With a `paperWindow` it works as in the paper, on an index that holds
 * that window and never changes. Without one it follows the index as pull requests arrive.
 */
export function createMirrecRanker(
  name: MirrecRankerName,
  index: HistoryIndex,
  hypergraph?: Partial<HypergraphOptions>,
  paperWindow?: Span,
): Ranker {
  switch (name) {
    case "hypergraph":
    case "hgrec": {
      const changes = { ...hypergraph, ...(name === "hgrec" && HGREC) };
      return paperWindow
        ? paperHypergraphRanker(index.pulls, paperWindow, changes)
        : liveHypergraphRanker(index, changes);
    }
    case "cn":
      return baselineRanker(commentNetwork, index, paperWindow);
    case "revfinder":
      return baselineRanker(createRevFinder(), index, paperWindow);
    case "chrev":
      return baselineRanker(chrev, index, paperWindow);
  }
}
