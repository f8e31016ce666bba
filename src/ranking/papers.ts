// What the product may ask of src/papers/. That folder is loaded only on request, so it is passed in, never imported.
import type { Span } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { HistoryIndex } from "./history-index.js";
import type { HypergraphOptions } from "./hypergraph/options.js";
import type { Ranker, RankerName, Tuner } from "./ranker.js";

const PAPER_ONLY_RANKERS = ["team-features", "hgrec", "cn", "revfinder", "chrev"] as const;
const MIRREC_RANKERS = ["hypergraph", "hgrec", "cn", "revfinder", "chrev"] as const;

/** A ranker whose code is in src/papers/. */
export type PaperOnlyRankerName = (typeof PAPER_ONLY_RANKERS)[number];

/** A ranker that the MIRRec paper measures. Only these can be run by that paper's protocol. */
export type MirrecRankerName = (typeof MIRREC_RANKERS)[number];

export function isPaperOnly(name: RankerName): name is PaperOnlyRankerName {
  return PAPER_ONLY_RANKERS.some((other) => other === name);
}

export function isInMirrecPaper(name: RankerName): name is MirrecRankerName {
  return MIRREC_RANKERS.some((other) => other === name);
}

export interface Papers {
  /** `model` is a stored model of `team-features`. The other rankers learn nothing. */
  createRanker(name: PaperOnlyRankerName, index: HistoryIndex, model?: unknown): Ranker;
  createTeamFeaturesTuner(index: HistoryIndex): Tuner;
  /** Returns a ranker that is rebuilt from `pulls` for each month of `span`, as in the MIRRec paper. */
  monthlyRanker(
    name: MirrecRankerName,
    pulls: readonly PullRequest[],
    span: Span,
    hypergraph?: Partial<HypergraphOptions>,
  ): Ranker;
}

/** Throws if the caller forgot to load the papers. */
export function requirePapers(papers: Papers | undefined): Papers {
  if (!papers) throw new Error("This ranker is in src/papers/. Pass in the result of loadPapersFor().");
  return papers;
}
