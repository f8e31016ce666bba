import { type Assessment, assess, USUAL_SPREAD_LOADS } from "../backtest/assessment.js";
import { monthStart } from "../backtest/months.js";
import { notesOnUnpicked } from "../backtest/notes.js";
import { PAPER_RANKERS } from "../backtest/paper-protocol.js";
import type { BacktestResult, Contestant, ObeyedResult } from "../backtest/result.js";
import { runBacktest } from "../backtest/run-backtest.js";
import { runObeyed } from "../backtest/run-obeyed.js";
import { chooseSpan } from "../backtest/span.js";
import type { Trial } from "../backtest/trial.js";
import { cleanPull } from "../history/clean.js";
import { replaceFile } from "../history/replace-file.js";
import { repositoryContextOf } from "../policy/repository-context.js";
import { TRAINED_ON } from "../ranking/blend/shipped.js";
import type { RankerName } from "../ranking/ranker.js";
import type { BacktestOptions } from "./backtest.js";
import { backtestJson, backtestTable } from "./backtest-output.js";
import { checkOutputs } from "./check-outputs.js";
import { contestantsFor } from "./experiments.js";
import { readOfflineSettings } from "./offline-settings.js";
import { progressBar } from "./progress.js";
import { loadSource } from "./source.js";
import { runTeamStudy } from "./team-study.js";

const REPORT_BASELINES = ["hypergraph", "chrev", "revfinder", "cn"] as const;

export async function backtestAction(source: string, options: BacktestOptions): Promise<void> {
  const read = await readOfflineSettings(options);
  // The question is how the bot would do if it were on.
  const settings = { ...read, config: { ...read.config, mode: "request" as const } };
  const named = contestantsFor(options.ranker, settings.config.ranker, options);
  await checkOutputs(
    { "the --predictions file too": options.predictions, "the --report file too": options.report },
    {
      "the history file itself": source,
      "the --config file": options.config,
      "the --codeowners file": options.codeowners,
      "the --weights file": options.weights,
    },
  );
  // Rankers learn from the year before the span.
  const start = options.from ?? (options.to && monthStart(options.to, -12));
  const pulls = await loadSource(source, { from: start && monthStart(start, -12) });
  const span = chooseSpan(pulls, options);
  if (options.study) {
    const context = repositoryContextOf(settings.config, { teams: [] }, settings.codeowners);
    return runTeamStudy(pulls.map(cleanPull), span, { ...options, context });
  }

  const trial = { ...settings, pulls, span, contestants: named };
  const { result, assessment } = withProgress((onProgress) => runTrial({ ...trial, onProgress }, options));
  if (options.predictions !== undefined) await replaceFile(options.predictions, predictionLines(result));
  const notes = notesOn(trial, result, options);
  if (options.report !== undefined && assessment) {
    const { renderReport } = await import("../web/report/report.js");
    await replaceFile(options.report, renderReport({ source, result: assessment.replay, pulls, notes }));
  }
  console.log(options.json ? backtestJson(result, notes) : backtestTable(result, notes));
}

/** The protocol that the options name and, for a report, all else that goes into one. */
export function runTrial(
  trial: Trial,
  options: Pick<BacktestOptions, "protocol" | "report" | "ranker">,
): { result: BacktestResult | ObeyedResult; assessment?: Assessment } {
  const isObeyed = options.protocol === "obeyed";
  const baselines = options.report !== undefined && !options.ranker ? REPORT_BASELINES : [];
  const plan = {
    ...trial,
    protocol: options.protocol === "obeyed" ? "replay" : options.protocol,
    contestants: withBaselines(trial.contestants, ["most-active", ...baselines]),
  };
  if (options.report === undefined) return { result: isObeyed ? runObeyed(trial) : runBacktest(plan) };
  const assessment = assess({ ...plan, spreadLoads: USUAL_SPREAD_LOADS }, isObeyed ? trial.contestants : undefined);
  // Without a team, `runObeyed` refuses with the reason.
  return { result: isObeyed ? (assessment.obeyed ?? runObeyed(trial)) : assessment.replay, assessment };
}

function withBaselines(contestants: readonly Contestant[], baselines: readonly RankerName[]): Contestant[] {
  const missing = baselines.filter((name) => !contestants.some(({ ranker }) => ranker === name));
  return [...contestants, ...missing.map((ranker) => ({ label: ranker, ranker }))];
}

/** The bar shows only on a terminal. */
function withProgress<Result>(run: (onProgress: Trial["onProgress"]) => Result): Result {
  const bar = progressBar("Replaying {bar} {percentage}%{left}", { clearOnComplete: true });
  bar.start(1, 0);
  try {
    return run((done, total) => bar.update(done / total));
  } finally {
    bar.stop();
  }
}

function predictionLines(result: BacktestResult | ObeyedResult): string {
  const lines =
    result.protocol === "obeyed"
      ? result.rankers[0]!.picks
      : result.rankers[0]!.predictions.map(({ number, ranked, picked, chances }) => ({
          number,
          ranked,
          picked,
          chances,
        }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

function notesOn({ weights }: Trial, result: BacktestResult | ObeyedResult, options: BacktestOptions): string[] {
  const rankers = new Set(result.rankers.map(({ ranker }) => ranker));
  const notes = notesOnUnpicked(result);
  if (options.from === undefined) notes.push("The span was chosen from the history. Set it with --from and --to.");
  if (result.protocol === "paper") {
    const replayed = [...rankers].filter((ranker) => !PAPER_RANKERS.includes(ranker));
    notes.push(
      "The paper's protocol lets its rankers see later events of earlier pull requests. " +
        `Replayed instead, since the paper does not have them: ${replayed.join(", ")}.`,
    );
  }
  if (rankers.has("blend") && weights === undefined) {
    notes.push(
      `The blend's shipped weights were trained on ${TRAINED_ON.join(", ")}. ` +
        "For one of those, pass --weights that never saw it.",
    );
  }
  return notes;
}
