// The backtest folder measures how the bot would have done on a repository's history, in two ways:
// - A replay (run-backtest.ts) compares the bot's picks with who really reviewed.
// - A simulation (run-obeyed.ts) supposes that people obey the bot, so that its picks become the reviews.
//
// This file runs both, to answer "should we install it, and how?". `summary.ts` puts the answer into words.
import { DEFAULT_CONFIG } from "../policy/config/schema.js";
import { differenceIn, lossesOf } from "./comparison.js";
import type { BacktestResult, Contestant, ObeyedResult, ObeyedRun } from "./result.js";
import { type BacktestPlan, runBacktest } from "./run-backtest.js";
import { canObey, runObeyed } from "./run-obeyed.js";

const HIGHEST_SPREAD_LOAD = 10;

/** The results for the plan's first contestant, as plain JSON. */
export interface Assessment {
  replay: BacktestResult;
  /** Missing if too few pull requests were reviewed for there to be regular reviewers. */
  obeyed?: ObeyedResult;
  /** A simulation at another `spreadLoad`. It is present only if it avoids a loss that the config's value causes. */
  adjusted?: ObeyedRun & { spreadLoad: number };
}

/**
 * Replays every contestant, and then simulates each of `obeying`, which must start with the plan's first contestant.
 */
export function assess(plan: BacktestPlan, obeying: readonly Contestant[] = plan.contestants.slice(0, 1)): Assessment {
  if (!canObey(plan)) return { replay: runBacktest(plan) };
  const shared = { ...plan, warmUpFeatures: new Map() };
  const between = (from: number, to: number): BacktestPlan => ({
    ...shared,
    onProgress: (done, total) => plan.onProgress?.(from + ((to - from) * done) / total, 1),
  });
  const replay = runBacktest(between(0, 0.5));
  const obeyed = runObeyed({ ...between(0.5, 0.9), contestants: obeying });

  const spreadLoad = spreadLoadToTry(obeyed, plan.config.spreadLoad);
  if (spreadLoad === plan.config.spreadLoad) return { replay, obeyed };
  const other = runObeyed({ ...between(0.9, 1), contestants: [{ ...obeying[0]!, spreadLoad }] }).rankers[0]!;
  const [before, after] = [obeyed.rankers[0]!, other].map(({ figures }) => lossesOf(figures, obeyed).length);
  return { replay, obeyed, ...(after! < before! && { adjusted: { ...other, spreadLoad } }) };
}

/**
 * Returns a higher value if the bot overloads the busiest person, and a lower one if it costs knowledge. If neither
 * holds, or both do, no other value can help, and the configured one is returned.
 */
function spreadLoadToTry({ rankers, real, pulls }: ObeyedResult, configured: number): number {
  const [overloads, losesKnowledge] = (["busiest", "expertise"] as const).map(
    (figure) => differenceIn(figure, rankers[0]!.figures, real.figures, pulls) === "worse",
  );
  if (overloads === losesKnowledge) return configured;
  const usual = DEFAULT_CONFIG.spreadLoad;
  if (overloads) return configured < usual ? usual : Math.min(2 * configured, HIGHEST_SPREAD_LOAD);
  return configured > usual ? usual : configured / 2;
}
