import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import { bestFirst, type Candidate, type Query, type Ranker } from "../ranker.js";
import { sayOfSurroundings, sharesFromSurroundings } from "./cold-start.js";
import { RequestLog } from "./ignored-requests.js";
import { type Field, measureField, recordOf } from "./inputs.js";
import { toNetwork } from "./model.js";
import { levelNearEquals } from "./near-equals.js";
import { calibrationTerms, chances, FEEDBACK, judge, type Network, prepare } from "./network.js";
import shippedWeights from "./shipped-weights.json" with { type: "json" };

/** The comments to expect of someone whom the model has not judged. */
const USUAL_FEEDBACK = 1;

/** `model` is JSON from tuning. Without one, or with one made for other inputs, the shipped weights serve. */
export function createBlendRanker(index: HistoryIndex, model?: unknown): Ranker {
  const network = networkOrShipped(model);
  return { rank: (query) => rankField(index, query, measureField(index, query), network) };
}

export function networkOrShipped(model: unknown): Network {
  return toNetwork(model) ?? toNetwork(shippedWeights)!;
}

/** Mixes the model's verdict on a field with the repository context. Scores add up to 1. */
export function rankField(index: HistoryIndex, query: Query, field: Field, network: Network): Candidate[] {
  const { shares, feedback } = judgeField(field, network);
  const say = sayOfSurroundings(field.recentlyReviewed);
  const scores = new Map([...shares].map(([login, share]) => [login, share * (1 - say)]));
  const outside = sharesFromSurroundings(query);
  for (const [login, share] of outside) scores.set(login, (scores.get(login) ?? 0) + share * say);
  if (scores.size === 0) return [];

  const requests = index.view(RequestLog);
  const ranked = [...scores]
    .map(([login, score]) => ({ login, score: score * requests.responsiveness(login, query) }))
    .sort(bestFirst);
  const total = ranked.reduce((sum, { score }) => sum + score, 0);
  const finalShares = ranked.map(({ score }) => score / total);
  const calibrated = chances(network, calibrationTerms(finalShares, field.reviewersPerPull));
  const candidates = ranked.map(({ login }, place) => ({
    login,
    score: finalShares[place]!,
    chance: calibrated[place]!,
    feedback: feedback.get(login) ?? USUAL_FEEDBACK,
  }));
  return levelNearEquals(candidates, (login) =>
    recordOf(field, login).map(
      (share) => ((1 - say) * share + say * (outside.get(login) ?? 0)) * requests.responsiveness(login, query),
    ),
  );
}

function judgeField(field: Field, network: Network): { shares: Map<Login, number>; feedback: Map<Login, number> } {
  const shares = new Map<Login, number>();
  const feedback = new Map<Login, number>();
  const { shortlist, others } = field;
  if (shortlist.length === 0) return { shares, feedback };
  const verdict = judge(network, prepare(field.inputs, network.centre, shortlist.length));
  shortlist.forEach((login, seat) => {
    shares.set(login, verdict.shares[seat]!);
    feedback.set(login, Math.max(0, Math.expm1(verdict.outputs.get(seat, FEEDBACK))));
  });
  // The rest follow in the order of the screening, for a policy that must pick from a narrow pool.
  const least = Math.min(...verdict.shares);
  for (const { login, score } of others) shares.set(login, (least * score) / others[0]!.score);
  return { shares, feedback };
}
