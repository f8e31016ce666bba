import { type Command, Option } from "commander";
import { PROTOCOLS, type Protocol } from "../backtest/result.js";
import type { Span } from "../history/time.js";
import { RANKER_NAMES, type RankerName } from "../ranking/ranker.js";
import { addOfflineOptions, listOption, type OfflineOptions, rankerArgument, timeArgument } from "./arguments.js";
import { addExperimentOptions, type ExperimentOptions } from "./experiments.js";
import { ownerNamed } from "./source.js";
import { addTeamStudyOptions, type TeamStudyOptions } from "./team-study.js";

export interface BacktestOptions extends OfflineOptions, ExperimentOptions, TeamStudyOptions, Partial<Span> {
  ranker?: RankerName[];
  protocol?: Protocol;
  predictions?: string;
  report?: string;
}

export function addBacktestCommand(program: Command): void {
  const rankerHelp = `one or more of ${RANKER_NAMES.join(", ")} (default: the config's, else blend)`;
  const command = addOfflineOptions(program.command("backtest"))
    .description("replay a repository's history and score how well reviewers would have been picked")
    .argument("[source]", "OWNER/REPO, OWNER for all its repositories, or a history file (default: this clone's)")
    .addOption(listOption("--ranker <names>", rankerHelp, rankerArgument))
    .addOption(
      new Option(
        "--protocol <name>",
        "print one protocol's table: replay compares picks with who really reviewed; obeyed simulates a team that does as the bot says; paper is MIRRec's own",
      ).choices(PROTOCOLS),
    )
    .option("--from <date>", "the first day to score (default: about a year before the end)", timeArgument)
    .option("--to <date>", "the day after the last to score (default: the end of the history)", timeArgument)
    .option("--predictions <file>", "write the first ranker's predictions as JSON Lines")
    .option("--report <file>", "write a verdict, and the settings to choose, as one HTML page")
    .action(async (source: string | undefined, options: BacktestOptions) => {
      const owner = ownerNamed(source);
      if (owner) return (await import("./backtest-owner.js")).backtestOwner(owner, options);
      const { backtestAction } = await import("./backtest-action.js");
      await backtestAction(source, options);
    });
  addTeamStudyOptions(command);
  addExperimentOptions(command);
}
