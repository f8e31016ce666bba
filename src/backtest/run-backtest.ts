// Replays a history: each pull request is decided at its opening, and compared with who really reviewed it.
// `run-obeyed.ts` is the other kind of backtest, in which the picks become the reviews.
import { pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import { countBefore } from "../history/count-before.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { decide } from "../policy/decide.js";
import { OfflineWorld } from "../policy/offline-world.js";
import type { Decision, Situation } from "../policy/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import { isInMirrecPaper, requirePapers } from "../ranking/papers.js";
import type { Candidate, Ranker } from "../ranking/ranker.js";
import { warmUpStart } from "../training/schedule.js";
import { Timeline } from "../training/timeline.js";
import { measure } from "./metrics.js";
import type { BacktestResult, Prediction, ReplayProtocol } from "./result.js";
import { liveRanker, pastSettings, type Trial } from "./trial.js";
import { actualReviewers, isScored } from "./truth.js";

const KEPT_RANKS = 10;

export interface BacktestPlan extends Trial {
  protocol: ReplayProtocol;
}

/** A contestant during a replay. */
interface Player {
  ranker: Ranker;
  /** Each contestant has a world of its own, since its picks add to people's load. */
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
 * Returns each contestant's predictions, made at each opening by the live bot's own ranking and policy. Pull requests
 * that nobody went on to review are decided too: the bot could not have known that, and their picks add to people's
 * load.
 */
export function replay(plan: BacktestPlan): Prediction[][] {
  const { span } = plan;
  const cleaned = plan.pulls.map(cleanPull);
  const timeline = new Timeline(cleaned);
  const { index } = timeline;
  const players = plan.contestants.map(
    (contestant): Player => ({
      ranker:
        plan.protocol === "paper" && isInMirrecPaper(contestant.ranker)
          ? requirePapers(plan.papers).monthlyRanker(contestant.ranker, cleaned, span, contestant.hypergraph)
          : liveRanker(contestant, index, plan),
      world: new OfflineWorld(index, pastSettings(plan)),
      predictions: [],
    }),
  );
  const from = players.some(({ ranker }) => ranker.warmUp) ? warmUpStart(plan.pulls, span.from) : span.from;
  const positionAt = (time: Time): number => countBefore(plan.pulls, ({ createdAt }) => createdAt < time);
  const [start, end] = [positionAt(from), positionAt(span.to)];

  for (let position = start; position < end; position++) {
    const pull = plan.pulls[position]!;
    const at = pull.createdAt;
    timeline.advanceTo(at);
    const opened = pullAsOf(cleaned[position]!, at);
    const facts = { number: pull.number, author: pull.author, createdAt: at };
    const outcome = { reviewers: actualReviewers(pull), scored: isScored(pull) };
    for (const player of players) {
      if (at < span.from) player.ranker.warmUp?.(player.world.query(opened, at));
      else player.predictions.push({ ...facts, ...predict(player, opened, index, plan), ...outcome });
    }
    plan.onProgress?.(position + 1 - start, end - start);
  }
  return players.map(({ predictions }) => predictions);
}

function predict(
  player: Player,
  pull: PullRequest,
  index: HistoryIndex,
  { config, codeowners }: BacktestPlan,
): Pick<Prediction, "ranked" | "chances" | "picked" | "unpicked"> {
  let ranking: Candidate[] | undefined;
  const ranker: Ranker = { rank: (query) => (ranking ??= player.ranker.rank(query)) };
  const input = { index, ranker, config, codeowners, evidence: false };
  const situation = player.world.situation(pull, pull.createdAt);
  const decision = decide({ ...input, situation });
  const picked = decision.picks.map(({ login }): Login => login);
  player.world.record(pull, [...situation.reviewers.requested, ...picked]);
  // A skipped pull request gets no picks, but the ranker is still scored on what a command would have shown.
  const shown = decision.skip ? decide({ ...input, situation: { ...situation, goal: { kind: "command" } } }) : decision;
  const best = shown.candidates
    .filter(({ exclusion }) => !exclusion || exclusion === "already-requested")
    .slice(0, KEPT_RANKS);
  const chances = best.flatMap(({ chance }) => chance ?? []);
  return {
    ranked: best.map(({ login }) => login),
    ...(chances.length > 0 && { chances }),
    picked,
    ...(picked.length === 0 && { unpicked: whyUnpicked(decision, situation) }),
  };
}

function whyUnpicked({ skip }: Decision, { reviewers }: Situation): Prediction["unpicked"] {
  if (skip) return "skipped";
  return reviewers.requested.length + reviewers.requestedTeams.length > 0 ? "code-owners" : "nobody";
}
