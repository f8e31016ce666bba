// The default ranker. It finds the pull requests like this one (`neighbours.ts`), sums who did what on them
// (`tallies.ts`), and gives a small network those shares, people's recent activity and both papers' scores
// (`features.ts`). Where there is little history, the repository's other facts decide instead (`prior.ts`).
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import { heaviestLinks } from "../hypergraph/similar-pulls.js";
import { bestFirst, type Candidate, type Query, type Ranker } from "../ranker.js";
import { type FeatureMatrix, measureFeatures, responsivenessOf } from "./features.js";
import { networkOrShipped } from "./model.js";
import { calibrationTerms, chanceOf, forward, type Network, prepare } from "./network.js";
import { priorShares, priorWeight } from "./prior.js";
import { PullCatalogue } from "./pull-catalogue.js";

/** The comments to expect of someone who missed the shortlist. */
const USUAL_FEEDBACK = 1;

/** `model` is JSON from tuning or a weights file. Without one, or with one that does not fit, the shipped weights serve. */
export function createBlendRanker(index: HistoryIndex, model?: unknown): Ranker {
  const network = networkOrShipped(model);
  return {
    rank: (query) => rankFeatures(index, query, measureFeatures(index, query), network),
    similarPulls: (query) => heaviestLinks(index, query),
  };
}

/** Mixes the network's shares with the prior's. Scores add up to 1. */
export function rankFeatures(
  index: HistoryIndex,
  query: Query,
  features: FeatureMatrix,
  network: Network,
): Candidate[] {
  const { shortlist, inputs, responsiveness, others, reviewersPerPull } = features;
  const { shares, feedback } = forward(network, prepare(inputs, responsiveness, network.centre));
  const weight = priorWeight(features.recentlyReviewed);
  const candidates = new Map<Login, Required<Candidate>>();
  const add = (login: Login, score: number, comments: number = USUAL_FEEDBACK): void => {
    const known = candidates.get(login);
    if (known) known.score += score;
    else candidates.set(login, { login, score, chance: 0, feedback: features.hasComments ? comments : 0 });
  };
  shortlist.forEach((login, seat) => {
    add(login, (1 - weight) * shares[seat]!, Math.max(0, Math.expm1(feedback[seat]!)));
  });
  // The rest follow in the order of the screening, for a policy that must pick from a narrow pool.
  const least = (1 - weight) * Math.min(...shares);
  for (const { login, score } of others) add(login, (least * score) / others[0]!.score / 2);
  let catalogue: PullCatalogue | undefined;
  for (const [login, share] of priorShares(query)) {
    catalogue ??= index.view(PullCatalogue).moveTo(query);
    add(login, weight * share * responsivenessOf(catalogue, login, query.at));
  }

  const ranked = [...candidates.values()].sort(bestFirst);
  const total = ranked.reduce((sum, { score }) => sum + score, 0);
  let ceiling = 1;
  for (const candidate of ranked) {
    candidate.score /= total;
    ceiling = Math.min(ceiling, chanceOf(network.calibration, calibrationTerms(candidate.score, reviewersPerPull)));
    candidate.chance = ceiling;
  }
  return ranked;
}
