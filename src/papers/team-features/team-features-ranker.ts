import { sigmoid } from "../../ranking/blend/network.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import { bestFirst, type Candidate, type Query, type Ranker } from "../../ranking/ranker.js";
import { TEAM_FEATURE_NAMES, type TeamFeatures } from "../../ranking/team-features/features.js";
import { type CandidateRows, candidateRows } from "./candidates.js";
import { isTeamModel, type LinearModel, linearScore, type TeamModel } from "./model.js";

/** Ten times each feature's information gain in the paper's Table 7: an order to use until a model is trained. */
const PAPER_IMPORTANCE: TeamFeatures = {
  fileReviewer: 0.71,
  fileAuthor: 0.42,
  moduleReviewer: 0.75,
  moduleAuthor: 0.59,
  isMaintainer: 0.27,
  authorWorkload: 0.06,
  reviewerWorkload: 0.18,
  sameTeam: 0.53,
  sameLocation: 0.19,
  teamReviewer: 0.44,
  teamAuthor: 0.45,
  linesChanged: 0.01,
};

const UNTRAINED: LinearModel = {
  intercept: 0,
  weights: TEAM_FEATURE_NAMES.map((name) => PAPER_IMPORTANCE[name]),
  centres: TEAM_FEATURE_NAMES.map(() => 0),
};

/** `model` is JSON from tuning. Without one there is a ranking, but no chance or feedback. */
export function createTeamFeaturesRanker(index: HistoryIndex, model?: unknown): Ranker {
  const trained = isTeamModel(model) ? model : undefined;
  return { rank: (query: Query): Candidate[] => rankRows(candidateRows(index, query), trained) };
}

export function rankRows({ logins, rows }: CandidateRows, model: TeamModel | undefined): Candidate[] {
  const candidates = rows.map((row, position): Candidate => {
    const login = logins[position]!;
    if (!model) return { login, score: Math.exp(linearScore(UNTRAINED, row)) };
    const chance = sigmoid(linearScore(model.participation, row));
    return { login, score: chance, chance, feedback: Math.max(0, Math.expm1(linearScore(model.feedback, row))) };
  });
  return candidates.sort(bestFirst);
}
