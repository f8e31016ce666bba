import { SingleBar } from "cli-progress";
import { monthStart } from "../backtest/months.js";
import { PAPER_RANKERS } from "../backtest/paper-protocol.js";
import type { BacktestResult, Prediction } from "../backtest/result.js";
import { type BacktestPlan, runBacktest } from "../backtest/run-backtest.js";
import { chooseSpan } from "../backtest/span.js";
import { cleanPull } from "../history/clean.js";
import { replaceFile } from "../history/replace-file.js";
import { repositoryContextOf } from "../policy/repository-context.js";
import { TRAINED_ON } from "../ranking/blend/shipped.js";
import type { BacktestOptions } from "./backtest.js";
import { backtestJson, backtestTable } from "./backtest-output.js";
import { checkOutputs } from "./check-outputs.js";
import { contestantsFor } from "./experiments.js";
import { readOfflineSettings } from "./offline-settings.js";
import { loadSource } from "./source.js";
import { runTeamStudy } from "./team-study.js";

const REPORT_BASELINES = ["hypergraph", "chrev", "revfinder", "cn"] as const;

export async function backtestAction(source: string, options: BacktestOptions): Promise<void> {
  const read = await readOfflineSettings(options);
  // The question is how the bot would do if it were on.
  const settings = { ...read, config: { ...read.config, mode: "request" as const } };
  const contestants = contestantsFor(options.ranker, settings.config.ranker, options);
  if (options.report !== undefined && !options.ranker) {
    const missing = REPORT_BASELINES.filter((name) => !contestants.some(({ ranker }) => ranker === name));
    contestants.push(...missing.map((ranker) => ({ label: ranker, ranker })));
  }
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

  const plan = { ...settings, pulls, span, protocol: options.protocol, contestants };
  const result = runWithProgress(plan);
  if (options.predictions !== undefined) {
    await replaceFile(options.predictions, result.rankers[0]!.predictions.map(predictionLine).join(""));
  }
  const notes = notesOn(plan, options);
  if (options.report !== undefined) {
    const { renderReport } = await import("../web/report/report.js");
    await replaceFile(options.report, renderReport({ source, result, pulls, notes }));
  }
  console.log(options.json ? backtestJson(result, notes) : backtestTable(result, notes));
}

/** The bar shows only on a terminal. */
function runWithProgress(plan: BacktestPlan): BacktestResult {
  const bar = new SingleBar({
    format: "Replaying {bar} {value}/{total}, {eta_formatted} left",
    clearOnComplete: true,
    etaBuffer: 500,
    linewrap: true,
  });
  try {
    return runBacktest({
      ...plan,
      onProgress: (done, total) => (done === 1 ? bar.start(total, done) : bar.update(done)),
    });
  } finally {
    bar.stop();
  }
}

function predictionLine({ number, ranked, picked, chances }: Prediction): string {
  return `${JSON.stringify({ number, ranked, picked, chances })}\n`;
}

function notesOn({ contestants, protocol, weights }: BacktestPlan, options: BacktestOptions): string[] {
  const rankers = new Set(contestants.map(({ ranker }) => ranker));
  const notes: string[] = [];
  if (options.from === undefined) notes.push("The span was chosen from the history. Set it with --from and --to.");
  if (protocol === "paper") {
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
