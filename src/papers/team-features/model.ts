import { TEAM_FEATURE_NAMES } from "../../ranking/team-features/features.js";

export interface LinearModel {
  intercept: number;
  weights: number[];
  /** Each input's mean in training. Inputs count by their distance from it, so an unknown one counts for nothing. */
  centres: number[];
}

export interface TeamModel {
  /** The inputs that it was trained on, so that a stored model is never applied to others. */
  features: string;
  /** The log-odds that a person reviews. */
  participation: LinearModel;
  /** log(1 + the comments that they write, if they do). */
  feedback: LinearModel;
}

export const MODEL_FEATURES: string = TEAM_FEATURE_NAMES.join();

export function isTeamModel(model: unknown): model is TeamModel {
  return (model as Partial<TeamModel> | null | undefined)?.features === MODEL_FEATURES;
}

export function linearScore({ intercept, weights, centres }: LinearModel, row: readonly number[]): number {
  let score = intercept;
  for (let column = 0; column < row.length; column++) {
    score += weights[column]! * (row[column]! - centres[column]! || 0);
  }
  return score;
}
