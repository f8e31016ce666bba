import { type Command, Option } from "commander";
import { PROTOCOLS } from "../../../backtest/result.js";
import { RANKER_NAMES } from "../../../ranking/ranker.js";
import { addOfflineOptions, listOption, rankerArgument, timeArgument } from "../../arguments.js";
import { ownerNamed } from "../../source.js";
import { addExperimentOptions } from "./experiments.js";
import type { BacktestOptions } from "./options.js";
import { addTeamStudyOptions } from "./team-study.js";

export function addBacktestCommand(program: Command): void {
  const rankerHelp = `one or more of ${RANKER_NAMES.join(", ")} (default: the config's, else blend)`;
  const command = addOfflineOptions(program.command("backtest"))
    .description("say whether the bot would have picked good reviewers in a repository's past")
    .addHelpText(
      "after",
      "\nBy default it prints a verdict with a short summary. --protocol, --ranker and\n--predictions print a table of figures instead, and --json prints that table as\nJSON. The table is the replay's, unless --protocol names another.",
    )
    .argument("[source]", "OWNER/REPO, OWNER for all its repositories, or a history file (default: this clone's)")
    .addOption(listOption("--ranker <names>", rankerHelp, rankerArgument))
    .addOption(
      new Option(
        "--protocol <name>",
        "print one protocol's table: replay compares picks with who really reviewed; obeyed simulates that every pick reviews; paper is MIRRec's own",
      ).choices(PROTOCOLS),
    )
    .option(
      "--from <date>",
      "score the pull requests opened from this day (default: the last year or so, and more in a quiet repository)",
      timeArgument,
    )
    .option(
      "--to <date>",
      "score those opened before this day (default: all up to the end of the history)",
      timeArgument,
    )
    .option("--predictions <file>", "write whom the first ranker picks for each pull request, as JSON Lines")
    .option("--report <file>", "write a verdict, and the settings to choose, as one HTML page")
    .action(async (source: string | undefined, options: BacktestOptions) => {
      const owner = ownerNamed(source);
      if (owner) return (await import("./run-owner.js")).backtestOwner(owner, options);
      const { backtestCommand } = await import("./run.js");
      await backtestCommand(source, options);
    });
  addTeamStudyOptions(command);
  addExperimentOptions(command);
}
