import { pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import { type Span, YEAR } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import type { Codeowners } from "../policy/codeowners.js";
import type { Config } from "../policy/config/schema.js";
import { decide } from "../policy/decide.js";
import { OfflineWorld } from "../policy/offline-world.js";
import { createRanker } from "../ranking/create-ranker.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Ranker } from "../ranking/ranker.js";
import { selfTuningBlend } from "../training/blend/self-tuning.js";
import { selfTrainingTeamFeatures } from "../training/team-features/self-training.js";
import { Timeline } from "../training/timeline.js";
import { measure } from "./metrics.js";
import { monthlyRanker, PAPER_RANKERS } from "./paper-protocol.js";
import type { BacktestResult, Contestant, Prediction, Protocol } from "./result.js";
import { actualReviewers, isScored } from "./truth.js";

const KEPT_PLACES = 10;

export interface BacktestPlan {
  /** Uncleaned, oldest first. */
  pulls: readonly PullRequest[];
  span: Span;
  protocol: Protocol;
  contestants: readonly Contestant[];
  config: Config;
  codeowners?: Codeowners;
  /** The blend's starting weights, in place of the shipped ones. */
  weights?: unknown;
  onProgress?: (done: number, total: number) => void;
}

/** A contestant during a replay. Each has its own world, since its picks load the people whom it picks. */
interface Player {
  ranker: Ranker;
  world: OfflineWorld;
  predictions: Prediction[];
}

/** The span must hold a pull request to score, which `chooseSpan` makes sure of. */
export function runBacktest(plan: BacktestPlan): BacktestResult {
  const rankers = replay(plan).map((predictions, position) => ({
    ...plan.contestants[position]!,
    ...measure(predictions),
    predictions,
  }));
  return { protocol: plan.protocol, span: plan.span, rankers };
}

/**
 * Each contestant's decisions, made at each opening by the live bot's own ranking and policy. Pull requests that nobody
 * went on to review are decided too: the bot could not have known, and their picks add to people's load.
 */
export function replay(plan: BacktestPlan): Prediction[][] {
  const { span, config, codeowners } = plan;
  const cleaned = plan.pulls.map(cleanPull);
  const timeline = new Timeline(cleaned);
  const { index } = timeline;
  const players = plan.contestants.map(
    (contestant): Player => ({
      ranker: rankerFor(contestant, index, cleaned, plan),
      world: new OfflineWorld(index),
      predictions: [],
    }),
  );
  const start = players.some(({ ranker }) => ranker.rehearse) ? span.from - YEAR : span.from;
  const visited = plan.pulls.filter(({ createdAt }) => start <= createdAt && createdAt < span.to);

  visited.forEach((pull, position) => {
    const at = pull.createdAt;
    timeline.advanceTo(at);
    const opened = pullAsOf(cleanPull(pull), at);
    const facts = { number: pull.number, author: pull.author, createdAt: at };
    const outcome = { reviewers: actualReviewers(pull), scored: isScored(pull) };
    for (const player of players) {
      if (at < span.from) player.ranker.rehearse?.(player.world.query(opened, at, config, codeowners));
      else player.predictions.push({ ...facts, ...predict(player, opened, index, plan), ...outcome });
    }
    plan.onProgress?.(position + 1, visited.length);
  });
  return players.map(({ predictions }) => predictions);
}

function rankerFor(contestant: Contestant, index: HistoryIndex, cleaned: PullRequest[], plan: BacktestPlan): Ranker {
  const { ranker, hypergraph } = contestant;
  if (plan.protocol === "paper" && PAPER_RANKERS.includes(ranker)) return monthlyRanker(contestant, cleaned, plan.span);
  if (ranker === "blend") return selfTuningBlend(index, plan.weights);
  if (ranker === "team-features") return selfTrainingTeamFeatures(index);
  return createRanker(ranker, index, { hypergraph });
}

function predict(
  { ranker, world }: Player,
  pull: PullRequest,
  index: HistoryIndex,
  { config, codeowners }: BacktestPlan,
): Pick<Prediction, "ranked" | "chances" | "picked"> {
  const situation = world.situation(pull, pull.createdAt);
  const input = { index, ranker, config, codeowners, situation, evidence: false };
  const decision = decide(input);
  world.record(decision, situation.at);
  // A skipped pull request gets no picks, but the ranker is still scored on what a command would have shown.
  const shown = decision.skip ? decide({ ...input, situation: { ...situation, goal: { kind: "command" } } }) : decision;
  const best = shown.candidates.filter(({ exclusion }) => !exclusion).slice(0, KEPT_PLACES);
  const chances = best.flatMap(({ chance }) => chance ?? []);
  return {
    ranked: best.map(({ login }) => login),
    ...(chances.length > 0 && { chances }),
    picked: decision.picks.map(({ login }) => login),
  };
}
