// This folder reproduces the two papers that the default ranker draws on, so that their results can be checked:
//
// - mirrec/ has MIRRec's graph as the paper weighs it, and the paper's monthly protocol.
// - mirrec/baselines/ has three of the rankers that MIRRec is compared with. The fourth, HGRec, is a setting of MIRRec.
// - team-features/ has the team-features ranker, its learners and its study.
//
// A default installation runs none of it. `load-papers.ts` loads this file when a flag or the config asks for it.
import type { Papers } from "../ranking/papers.js";
import { monthlyRanker } from "./mirrec/protocol.js";
import { createMirrecRanker } from "./mirrec/rankers.js";
import { createTeamFeaturesRanker } from "./team-features/team-features-ranker.js";
import { TeamFeaturesTuner } from "./team-features/tuner.js";

export const papers: Papers = {
  createRanker: (name, index, model) =>
    name === "team-features" ? createTeamFeaturesRanker(index, model) : createMirrecRanker(name, index),
  createTeamFeaturesTuner: (index) => new TeamFeaturesTuner(index),
  monthlyRanker,
};
