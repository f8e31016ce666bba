// This folder reproduces the team-features paper. Its two models predict participation (will this person review?) and
// feedback (how many comments will they write?). `team-features-ranker.ts` ranks with them, `tuner.ts` trains them for
// one repository, and this file is the paper's evaluation, which `backtest --study` prints.
import { formatDay } from "../../history/parse-time.js";
import { type Span, YEAR } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import type { RepositoryContext } from "../../ranking/ranker.js";
import { TEAM_FEATURE_NAMES, type TeamFeatureName } from "../../ranking/team-features/features.js";
import { type EliminationStep, eliminateFeatures, selectedColumns } from "./elimination.js";
import type { Dataset, Target } from "./examples.js";
import { bestTuned, evaluate, gridSearch, type Recipe, type Split, type Tuned } from "./grid-search.js";
import { association, reliefWeights } from "./importance.js";
import { FOREST_CLASSIFIER, FOREST_REGRESSOR } from "./learners/forest.js";
import type { LearningMethod } from "./learners/learner.js";
import { LINEAR_REGRESSION, LINEAR_SVC, LOGISTIC_REGRESSION } from "./learners/linear.js";
import { NEAREST_NEIGHBOURS } from "./learners/neighbours.js";
import { Splits } from "./splits.js";

export type StudyPart = "learners" | "feature-sets" | "importance" | "elimination" | "months";

/** NaN marks a figure that is undefined. */
export type StudyRow = Record<string, string | number | boolean>;

export type StudyTables = Partial<Record<StudyPart, StudyRow[]>>;

export interface StudyResult {
  /** What `feature-sets` is tested on; `importance` describes the year before it. */
  tested: { from: string; to: string; candidates: number; reviewers: number; reviewersNotCandidates: number };
  participation: StudyTables;
  feedback: StudyTables;
}

export interface StudySettings {
  parts: readonly StudyPart[];
  context: RepositoryContext;
  onProgress(step: string): void;
}

const MODELS: Record<Target, { learners: LearningMethod[]; rates: number[] }> = {
  participation: {
    learners: [LOGISTIC_REGRESSION, LINEAR_SVC, FOREST_CLASSIFIER],
    rates: [0.05, 0.1, 0.15, 0.2, 0.25, 0.5],
  },
  feedback: { learners: [LINEAR_REGRESSION, NEAREST_NEIGHBOURS, FOREST_REGRESSOR], rates: [1] },
};

const OWNERSHIP = ["fileReviewer", "fileAuthor", "moduleReviewer", "moduleAuthor", "isMaintainer"] as const;
const WORKLOAD = ["authorWorkload", "reviewerWorkload"] as const;
const RELATIONSHIP = ["sameTeam", "sameLocation", "teamReviewer", "teamAuthor"] as const;
const FEATURE_SETS: Record<string, readonly TeamFeatureName[]> = {
  "lines changed": ["linesChanged"],
  "file reviewer": ["fileReviewer"],
  "code ownership": OWNERSHIP,
  workload: WORKLOAD,
  "team relationship": RELATIONSHIP,
  proposed: [...OWNERSHIP, ...WORKLOAD, ...RELATIONSHIP],
  all: TEAM_FEATURE_NAMES,
};
const MONTHS_OF_HISTORY = [3, 6, 9, 12];

/** The team paper's evaluation, on cleaned pull requests. */
export function studyTeamFeatures(pulls: readonly PullRequest[], span: Span, settings: StudySettings): StudyResult {
  settings.onProgress("replaying history");
  const splits = new Splits(pulls, span, settings.context);
  const main = splits.mainSplit();
  const { participation, feedback } = main.test;
  return {
    tested: {
      from: formatDay(main.period.from),
      to: formatDay(main.period.to),
      candidates: participation.rows.length,
      reviewers: feedback.rows.length + participation.missed,
      reviewersNotCandidates: participation.missed,
    },
    participation: studyModel("participation", splits, main, settings),
    feedback: studyModel("feedback", splits, main, settings),
  };
}

function studyModel(target: Target, splits: Splits, main: Split, { parts, onProgress }: StudySettings): StudyTables {
  const { learners, rates } = MODELS[target];
  // Later parts build on earlier ones, which are worked out once, and only if needed.
  let tunedLearners: Tuned[] | undefined;
  let eliminationSteps: EliminationStep[] | undefined;
  const tuned = (): Tuned[] =>
    (tunedLearners ??= learners.map((learner) => gridSearch(target, learner, rates, splits.folds.at(-1)!)));
  const steps = (): EliminationStep[] => (eliminationSteps ??= eliminateFeatures(bestTuned(tuned()), splits.folds));
  const tables: Record<StudyPart, () => StudyRow[]> = {
    learners: () => learnerRows(tuned(), main),
    "feature-sets": () => tuned().flatMap((recipe) => featureSetRows(recipe, main)),
    importance: () => importanceRows(target, main.training),
    elimination: () => eliminationRows(steps()),
    months: () => monthRows({ ...bestTuned(tuned()), columns: selectedColumns(steps()) }, splits),
  };
  return Object.fromEntries(
    parts.map((part) => {
      onProgress(`${target}: ${part}`);
      return [part, tables[part]()];
    }),
  );
}

function learnerRows(tuned: Tuned[], split: Split): StudyRow[] {
  return tuned.map((recipe) => ({
    learner: recipe.learner.name,
    setting: recipe.learner.parameter ? `${recipe.learner.parameter} ${recipe.setting}` : "",
    ...rateCell(recipe),
    chosen: recipe === bestTuned(tuned),
    ...evaluate(recipe, split),
  }));
}

function featureSetRows(tuned: Recipe, split: Split): StudyRow[] {
  return Object.entries(FEATURE_SETS).flatMap(([features, names]) =>
    MODELS[tuned.target].rates.map((rate) => {
      const recipe = { ...tuned, rate, columns: names.map((name) => TEAM_FEATURE_NAMES.indexOf(name)) };
      return { learner: recipe.learner.name, features, ...rateCell(recipe), ...evaluate(recipe, split) };
    }),
  );
}

function importanceRows(target: Target, { participation, feedback }: Dataset): StudyRow[] {
  if (target === "feedback") {
    return reliefWeights(feedback).map((rReliefF, column) => ({ feature: TEAM_FEATURE_NAMES[column]!, rReliefF }));
  }
  return TEAM_FEATURE_NAMES.map((feature, column) => {
    const values = participation.rows.map((row) => row[column]!);
    return { feature, ...association(values, participation.targets) };
  });
}

function eliminationRows(steps: EliminationStep[]): StudyRow[] {
  return steps.map(({ columns, scores, weakest }) => ({
    features: columns.length,
    weakest: TEAM_FEATURE_NAMES[weakest]!,
    chosen: columns === selectedColumns(steps),
    ...scores,
  }));
}

function monthRows(recipe: Recipe, splits: Splits): StudyRow[] {
  return MONTHS_OF_HISTORY.flatMap((months) =>
    splits.periods.flatMap((period) => {
      const split = splits.split((months * YEAR) / 12, period);
      return split
        ? [{ months, from: formatDay(period.from), to: formatDay(period.to), ...evaluate(recipe, split) }]
        : [];
    }),
  );
}

function rateCell({ target, rate }: Recipe): StudyRow {
  return target === "participation" ? { rate } : {};
}
