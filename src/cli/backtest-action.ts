import { basename } from "node:path";
import { type Assessment, assess, USUAL_SPREAD_LOADS } from "../backtest/assessment.js";
import { notesOnUnpicked } from "../backtest/notes.js";
import type { BacktestResult, Contestant, ObeyedResult } from "../backtest/result.js";
import { runBacktest } from "../backtest/run-backtest.js";
import { runObeyed } from "../backtest/run-obeyed.js";
import { chooseSpan } from "../backtest/span.js";
import type { Trial } from "../backtest/trial.js";
import { verdictOf } from "../backtest/verdict.js";
import { cleanPull } from "../history/clean.js";
import { monthStart } from "../history/months.js";
import { nameKey, peopleIn } from "../history/people.js";
import { replaceFile } from "../history/replace-file.js";
import type { Time } from "../history/time.js";
import { loadPapers, loadPapersFor } from "../load-papers.js";
import { namesIn } from "../policy/config/team-names.js";
import { OPERATOR } from "../policy/output/audience.js";
import { redactWarnings } from "../policy/output/redact.js";
import { describeWarning } from "../policy/output/wording.js";
import { repositoryContextOf } from "../policy/repository-context.js";
import { warningsAboutNames } from "../policy/warnings.js";
import { isInMirrecPaper } from "../ranking/papers.js";
import type { RankerName } from "../ranking/ranker.js";
import { foldWeightsPath, type TrainingHistory, trainingHistoryOf } from "../training/blend/training-histories.js";
import type { BacktestOptions } from "./backtest.js";
import { backtestObject, backtestTable } from "./backtest-output.js";
import { checkOutputs } from "./check-outputs.js";
import { contestantsFor } from "./experiments.js";
import { printable } from "./printable.js";
import { progressBar } from "./progress.js";
import { readGivenSettings, readSource } from "./read-source.js";
import type { GivenSettings, Source } from "./source.js";
import { runTeamStudy } from "./team-study.js";

const REPORT_BASELINES = ["hypergraph", "chrev", "revfinder", "cn"] as const;

export interface Backtest {
  result: BacktestResult | ObeyedResult;
  /** For a report. */
  assessment?: Assessment;
  /** For a report. */
  verdict: string[];
  notes: string[];
}

export async function backtestAction(typed: string | undefined, options: BacktestOptions): Promise<void> {
  const source = await readSource(typed, await prepareBacktest(typed, options), historyStart(options));
  const { name, pulls, settings } = source;
  if (options.study) {
    const context = repositoryContextOf(settings.config, { teams: [], ...settings.directory }, settings.codeowners);
    return runTeamStudy(pulls.map(cleanPull), chooseSpan(pulls, options), { ...options, context });
  }

  const { result, assessment, verdict, notes } = await backtestOf(source, options);
  if (options.predictions !== undefined) {
    await replaceFile(
      options.predictions,
      predictionsOf(result)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(""),
    );
  }
  if (options.report !== undefined && assessment) {
    const { renderReport } = await import("../web/report/report.js");
    await replaceFile(options.report, renderReport({ name: shortName(name), assessment, verdict, pulls, notes }));
  }
  console.log(
    options.json
      ? JSON.stringify(backtestObject(result, notes), undefined, 2)
      : backtestTable(result, notes.map(printable)),
  );
}

/** Reads and checks the files that the options name, before a history that can take minutes. */
export async function prepareBacktest(source: string | undefined, options: BacktestOptions): Promise<GivenSettings> {
  const given = await readGivenSettings(options);
  await checkOutputs(
    { "the --predictions file too": options.predictions, "the --report file too": options.report },
    {
      "the history file itself": source,
      "the --config file": options.config,
      "the --codeowners file": options.codeowners,
      "the --weights file": options.weights,
    },
  );
  return given;
}

/** Rankers learn from the year before the span. */
export function historyStart({ from, to }: BacktestOptions): Time | undefined {
  const start = from ?? (to && monthStart(to, -12));
  return start && monthStart(start, -12);
}

/** With `verdictOnly`, a report's further baselines and values of `spreadLoad` are not run. */
export async function backtestOf(
  { name, pulls, settings, notes }: Source,
  options: BacktestOptions & { verdictOnly?: boolean },
): Promise<Backtest> {
  // The question is how the bot would do if it were on.
  const config = { ...settings.config, mode: "request" as const };
  const contestants = contestantsFor(options.ranker, config.ranker, options);
  const rankers = [...contestants.map(({ ranker }) => ranker), ...baselinesFor(options)];
  const papers = await (options.protocol === "paper" ? loadPapers() : loadPapersFor(...rankers));
  const trial = { ...settings, config, pulls, span: chooseSpan(pulls, options), contestants, papers };
  const { result, assessment } = withProgress((onProgress) => runTrial({ ...trial, onProgress }, options));
  const trainedOn = trainingHistoryOf(pulls, name);
  const usesShippedWeights = contestants[0]!.ranker === "blend" && settings.weights === undefined;
  const verdict = assessment ? verdictOf(assessment, usesShippedWeights && trainedOn !== undefined) : [];
  return {
    result,
    assessment,
    verdict,
    notes: [...notes, ...notesOnLogins(trial), ...notesOn(trial, result, options, trainedOn)],
  };
}

/** A report is sent to other people, who have no use for the folders on this machine. */
function shortName(source: string): string {
  return basename(source).replace(/(\.jsonl|\.ndjson)?(\.gz)?$/i, "");
}

/** The protocol that the options name and, for a report, all else that goes into one. */
function runTrial(
  trial: Trial,
  options: Pick<BacktestOptions, "protocol" | "report" | "ranker"> & { verdictOnly?: boolean },
): { result: BacktestResult | ObeyedResult; assessment?: Assessment } {
  const isObeyed = options.protocol === "obeyed";
  const plan = {
    ...trial,
    protocol: options.protocol === "obeyed" ? "replay" : options.protocol,
    contestants: withBaselines(trial.contestants, baselinesFor(options)),
  };
  if (options.report === undefined) return { result: isObeyed ? runObeyed(trial) : runBacktest(plan) };
  const assessment = assess(
    { ...plan, spreadLoads: options.verdictOnly ? [] : USUAL_SPREAD_LOADS },
    isObeyed ? trial.contestants : undefined,
  );
  // Without a team, `runObeyed` refuses with the reason.
  return { result: isObeyed ? (assessment.obeyed ?? runObeyed(trial)) : assessment.replay, assessment };
}

function baselinesFor(options: Pick<BacktestOptions, "report" | "ranker"> & { verdictOnly?: boolean }): RankerName[] {
  const isFullReport = options.report !== undefined && !options.ranker && !options.verdictOnly;
  return ["most-active", ...(isFullReport ? REPORT_BASELINES : [])];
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

export function predictionsOf(result: BacktestResult | ObeyedResult): object[] {
  if (result.protocol === "obeyed") return result.rankers[0]!.picks;
  return result.rankers[0]!.predictions.map(({ number, ranked, picked, chances }) => ({
    number,
    ranked,
    picked,
    chances,
  }));
}

/** Teams have notes of their own, which say what the token could read. */
function notesOnLogins({ config, directory, pulls }: Trial): string[] {
  if (Object.values(namesIn(config)).flat().length === 0) return [];
  const spellings = new Map<string, string>();
  for (const { author, reviews, comments, commits } of pulls) {
    for (const login of [author, ...peopleIn(reviews, comments, commits)]) spellings.set(nameKey(login), login);
  }
  const warnings = warningsAboutNames(config, { teams: [], ...directory, spellings }).filter(
    (warning) => "login" in warning,
  );
  return redactWarnings(warnings, OPERATOR).map((warning) => describeWarning(warning));
}

function notesOn(
  { weights }: Trial,
  result: BacktestResult | ObeyedResult,
  options: BacktestOptions,
  trainedOn?: TrainingHistory,
): string[] {
  const rankers = new Set(result.rankers.map(({ ranker }) => ranker));
  const notes = notesOnUnpicked(result);
  if (options.from === undefined) notes.push("The span was chosen from the history. Set it with --from and --to.");
  if (result.protocol === "paper") {
    const replayed = [...rankers].filter((ranker) => !isInMirrecPaper(ranker));
    notes.push(
      "The paper's protocol lets its rankers see later events of earlier pull requests. " +
        `Replayed instead, since the paper does not have them: ${replayed.join(", ")}.`,
    );
  }
  if (rankers.has("blend") && weights === undefined) {
    notes.push(
      trainedOn
        ? `The blend's shipped weights were trained on ${trainedOn.repository}. For figures from weights that never ` +
            `saw it, pass --weights with the package's weights/${basename(foldWeightsPath(trainedOn.fold))}.`
        : "This is not one of the repositories that the blend's shipped weights were trained on.",
    );
  }
  return notes;
}
