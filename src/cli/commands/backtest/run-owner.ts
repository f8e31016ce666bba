// Runs `backtest OWNER`: backtests each active repository under its own config, and gives one table and one report.

import Table from "cli-table3";
import { type Overview, overviewOf } from "../../../backtest/overview.js";
import { InputError } from "../../../history/input-error.js";
import { formatDay } from "../../../history/parse-time.js";
import { replaceFile } from "../../../history/replace-file.js";
import { YEAR } from "../../../history/time.js";
import { activeRepositoriesOf, readGitHubSource } from "../../github-source.js";
import { printable } from "../../printable.js";
import type { BacktestOptions } from "./options.js";
import { backtestObject, NO_FIGURE, TABLE_STYLE } from "./output.js";
import { asksForDetail, type Backtest, backtestOf, historyStart, predictionsOf, prepareBacktest } from "./run.js";

type Row = Pick<Backtest, "result" | "summary" | "notes"> & { name: string };

export async function backtestOwner(owner: string, options: BacktestOptions): Promise<void> {
  if (options.study) throw new InputError("--study takes one repository or history file.");
  const given = await prepareBacktest(undefined, options);
  const since = options.from ?? (options.to ?? Date.now()) - YEAR;
  const { repositories, teams, tokenName } = await activeRepositoriesOf(owner, since);

  const rows: Row[] = [];
  const leftOut: { repository: string; reason: string }[] = [];
  for (const { name, open } of repositories) {
    try {
      const source = await readGitHubSource(await open(), given, { from: historyStart(options), teams });
      const { result, summary, notes } = await backtestOf(source, options);
      rows.push({ name, result, summary, notes });
    } catch (error) {
      // One repository that is too quiet, or whose config is broken, must not cost the others' results.
      if (!(error instanceof InputError)) throw error;
      leftOut.push({ repository: name, reason: error.message.replaceAll("\n", " ") });
    }
  }
  const omissions = leftOut.map(({ repository, reason }) => `${repository} is left out. ${reason}`);
  if (rows.length === 0) {
    const scope = `that ${tokenName} can see, is not archived, and has been active since ${formatDay(since)}`;
    throw new InputError([`${owner} has no repository to backtest ${scope}.`, ...omissions].join("\n"));
  }
  await writeResults(owner, rows, { leftOut, omissions }, options);
}

async function writeResults(
  owner: string,
  rows: readonly Row[],
  { leftOut, omissions }: { leftOut: object[]; omissions: string[] },
  options: BacktestOptions,
): Promise<void> {
  const overview = overviewOf(asksForDetail(options) ? rows.map(({ name, result }) => ({ name, result })) : rows);
  const shared = rows[0]!.notes.filter((note) => rows.every(({ notes }) => notes.includes(note)));
  const repositories = rows.map((row) => ({ ...row, notes: row.notes.filter((note) => !shared.includes(note)) }));
  if (options.predictions !== undefined) {
    const lines = rows.flatMap(({ name, result }) =>
      predictionsOf(result).map((line) => `${JSON.stringify({ repository: name, ...line })}\n`),
    );
    await replaceFile(options.predictions, lines.join(""));
  }
  if (options.report !== undefined) {
    const { renderOwnerReport } = await import("../../../web/report/owner-report.js");
    await replaceFile(
      options.report,
      renderOwnerReport({ owner, overview, repositories, notes: [...shared, ...omissions] }),
    );
  }
  if (options.json) {
    const each = rows.map(({ name, result, notes }) => ({ repository: name, ...backtestObject(result, notes) }));
    return console.log(JSON.stringify({ owner, repositories: each, leftOut }, undefined, 2));
  }
  const verdicts = rows.flatMap(({ name, summary }) => (summary ? `${name}: ${summary.verdict.headline}.` : []));
  if (verdicts.length > 0)
    verdicts.push("For the reasons, and the settings to choose, use --report or backtest one repository.");
  const own = repositories.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`));
  console.log(
    [tableOf(overview), ...[...verdicts, ...overview.legend, ...shared, ...own, ...omissions].map(printable)].join(
      "\n",
    ),
  );
}

function tableOf({ headings, rows }: Overview): string {
  const table = new Table({
    head: ["Repository", "Pull requests", ...headings],
    style: TABLE_STYLE,
  });
  table.push(
    ...rows.map(({ name, pulls, figures }) => [
      name,
      pulls,
      ...figures.map((figure) => figure?.toFixed(1) ?? NO_FIGURE),
    ]),
  );
  return table.toString();
}
