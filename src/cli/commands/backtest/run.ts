import { basename } from "node:path";
import { type Assessment, assess } from "../../../backtest/assessment.js";
import { notesOnUnpicked } from "../../../backtest/notes.js";
import type { BacktestResult, Contestant, ObeyedResult } from "../../../backtest/result.js";
import { runBacktest } from "../../../backtest/run-backtest.js";
import { runObeyed } from "../../../backtest/run-obeyed.js";
import { chooseSpan } from "../../../backtest/span.js";
import { type Summary, summarise } from "../../../backtest/summary.js";
import type { Trial } from "../../../backtest/trial.js";
import { cleanPull } from "../../../history/clean.js";
import { monthStart } from "../../../history/months.js";
import { nameKey, peopleIn } from "../../../history/people.js";
import { replaceFile } from "../../../history/replace-file.js";
import type { Time } from "../../../history/time.js";
import { loadPapers, loadPapersFor } from "../../../load-papers.js";
import { namesIn } from "../../../policy/config/team-names.js";
import { OPERATOR } from "../../../policy/output/audience.js";
import { redactWarnings } from "../../../policy/output/redact.js";
import { describeWarning } from "../../../policy/output/wording.js";
import { repositoryContextOf } from "../../../policy/repository-context.js";
import { warningsAboutNames } from "../../../policy/warnings.js";
import { isInMirrecPaper } from "../../../ranking/papers.js";
import type { RankerName } from "../../../ranking/ranker.js";
import {
  foldWeightsPath,
  type TrainingHistory,
  trainingHistoryOf,
} from "../../../training/blend/training-histories.js";
import { checkOutputs } from "../../check-outputs.js";
import { printable } from "../../printable.js";
import { progressBar } from "../../progress.js";
import { readGivenSettings, readSource } from "../../read-source.js";
import type { GivenSettings, HistorySource } from "../../source.js";
import { contestantsFor, isStudy } from "./experiments.js";
import type { BacktestOptions } from "./options.js";
import { backtestObject, backtestTable } from "./output.js";
import { summaryText } from "./summary.js";
import { runTeamStudy } from "./team-study.js";

const PAPER_BASELINES = ["hypergraph", "chrev", "revfinder", "cn"] as const;

export interface Backtest {
  /** What `--json` and `--predictions` write. */
  result: BacktestResult | ObeyedResult;
  /** A replay, whatever the protocol is. Like `summary`, it is present only if `needsSummary` holds. */
  replay?: BacktestResult;
  summary?: Summary;
  notes: string[];
}

export async function backtestCommand(typed: string | undefined, options: BacktestOptions): Promise<void> {
  const source = await readSource(typed, await prepareBacktest(typed, options), historyStart(options));
  const { name, pulls, settings } = source;
  if (options.study) {
    const context = repositoryContextOf(settings.config, { teams: [], ...settings.directory }, settings.codeowners);
    return runTeamStudy(pulls.map(cleanPull), chooseSpan(pulls, options), { ...options, context });
  }

  const { result, replay, summary, notes } = await backtestOf(source, options);
  if (options.predictions !== undefined) {
    await replaceFile(
      options.predictions,
      predictionsOf(result)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(""),
    );
  }
  const isDetailed = asksForDetail(options);
  if (options.report !== undefined && replay && summary) {
    const { renderReport } = await import("../../../web/report/report.js");
    const report = renderReport({
      name: shortName(name),
      replay,
      summary,
      isDetailed,
      pulls,
      config: settings.config,
      notes,
    });
    await replaceFile(options.report, report);
  }
  if (options.json) console.log(JSON.stringify(backtestObject(result, notes), undefined, 2));
  else if (summary && !isDetailed) console.log(summaryText(summary, result.span, notes.map(printable)));
  else console.log(backtestTable(result, notes.map(printable), isDetailed));
}

/** Whether the user named a ranker, a protocol or a study, and so gets research figures such as MRR and calibration. */
export function asksForDetail(options: BacktestOptions): boolean {
  return options.ranker !== undefined || options.protocol !== undefined || isStudy(options);
}

/** A summary needs a simulation besides the replay, so it is made only if the report or the terminal will show it. */
function needsSummary(options: BacktestOptions): boolean {
  return options.report !== undefined || !(options.json || options.predictions !== undefined || asksForDetail(options));
}

/** Reads and checks the files that the options name. Call it first, since reading the history can take minutes. */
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

/** Returns where the history must start: a year before the span, for rankers to learn from. Undefined without dates. */
export function historyStart({ from, to }: BacktestOptions): Time | undefined {
  const start = from ?? (to && monthStart(to, -12));
  return start && monthStart(start, -12);
}

export async function backtestOf(
  { name, pulls, settings, notes }: HistorySource,
  options: BacktestOptions,
): Promise<Backtest> {
  // A backtest shows how the bot would do if it were switched on, whatever the config's mode is.
  const config = { ...settings.config, mode: "request" as const };
  const contestants = contestantsFor(options.ranker, config.ranker, options);
  const rankers = [...contestants.map(({ ranker }) => ranker), ...baselinesFor(options)];
  const papers = await (options.protocol === "paper" ? loadPapers() : loadPapersFor(...rankers));
  const trial = { ...settings, config, pulls, span: chooseSpan(pulls, options), contestants, papers };
  const { result, assessment } = withProgress((onProgress) => runTrial({ ...trial, onProgress }, options));
  const trainedOn = trainingHistoryOf(pulls, name);
  const usesShippedWeights = contestants[0]!.ranker === "blend" && settings.weights === undefined;
  return {
    result,
    replay: assessment?.replay,
    summary: assessment && summarise(assessment, config, usesShippedWeights && trainedOn !== undefined),
    notes: [...notes, ...notesOnLogins(trial), ...notesOn(trial, result, options, trainedOn)],
  };
}

/** Returns the source's name without folders or extension, since a report is sent to people on other machines. */
function shortName(source: string): string {
  return basename(source).replace(/(\.jsonl|\.ndjson)?(\.gz)?$/i, "");
}

/**
 * Runs the protocol that the options name. If a summary is needed, it also returns the `assessment` to make one from.
 */
function runTrial(
  trial: Trial,
  options: BacktestOptions,
): { result: BacktestResult | ObeyedResult; assessment?: Assessment } {
  const isObeyed = options.protocol === "obeyed";
  const plan = {
    ...trial,
    protocol: options.protocol === "obeyed" ? "replay" : (options.protocol ?? "replay"),
    contestants: withBaselines(trial.contestants, baselinesFor(options)),
  };
  if (!needsSummary(options)) return { result: isObeyed ? runObeyed(trial) : runBacktest(plan) };
  const assessment = assess(plan, isObeyed ? trial.contestants : undefined);
  // `assessment.obeyed` is missing when there are too few reviewers to simulate. `runObeyed` then throws the reason.
  return { result: isObeyed ? (assessment.obeyed ?? runObeyed(trial)) : assessment.replay, assessment };
}

function baselinesFor({ report, protocol, ranker }: BacktestOptions): RankerName[] {
  const showsPapers = report !== undefined && protocol === "paper" && !ranker;
  return ["most-active", ...(showsPapers ? PAPER_BASELINES : [])];
}

function withBaselines(contestants: readonly Contestant[], baselines: readonly RankerName[]): Contestant[] {
  const missing = baselines.filter((name) => !contestants.some(({ ranker }) => ranker === name));
  return [...contestants, ...missing.map((ranker) => ({ label: ranker, ranker }))];
}

/** Calls `run` with a progress bar, which shows only on a terminal. */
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

/** Returns a note for each login in the config that looks wrong. Team names are checked by `notesOnTeams`. */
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
        ? `The bot's shipped weights were trained on ${trainedOn.repository}. For figures from weights that never ` +
            `saw it, pass --weights with the package's weights/${basename(foldWeightsPath(trainedOn.fold))}.`
        : "This is not one of the repositories that the bot's shipped weights were trained on.",
    );
  }
  return notes;
}
