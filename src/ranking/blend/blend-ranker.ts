// This folder is the default ranker, `blend`. It ranks a pull request in four steps:
//
// 1. `neighbours.ts` finds the earlier pull requests that share a file, directory, author or title word with it.
// 2. `tallies.ts` sums what each person did on those. Similar and recent ones count for more (`weightings.ts`).
// 3. `features.ts` shortlists the 20 closest people and measures their inputs, and `network.ts` scores them.
// 4. `prior.ts` mixes in CODEOWNERS, commits and permissions, which decide most where there is little history.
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

/**
 * `model` is JSON from tuning or from a weights file. If it is missing or does not fit, the shipped weights are used.
 */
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
  shortlist.forEach((login, position) => {
    add(login, (1 - weight) * shares[position]!, Math.max(0, Math.expm1(feedback[position]!)));
  });
  // People who missed the shortlist follow with small scores, in case a rule or a pool allows nobody else.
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
