import { type Command, Option } from "commander";
import { addOfflineOptions, pullArgument, RESEARCH_OPTIONS, rankerArgument, timeArgument } from "../../arguments.js";
import type { SuggestOptions } from "./options.js";

export function addSuggestCommand(program: Command): void {
  const pr = new Option("--pr <number>", "answer for this pull request").argParser(pullArgument);
  const command = program
    .command("suggest")
    .description("say who should review this branch, a pull request or some files")
    .argument("[source]", "OWNER/REPO or a history file (default: this clone's repository)")
    .addOption(pr.conflicts(["author", "files", "at", "title", "labels", "base"]))
    .option("--full", "read all of the last two years first, however long it takes")
    .optionsGroup("Describing a change:")
    .option(
      "--files <paths...>",
      "the changed files, from the repository's root, or git's output in quotes (default: this branch's; required with a history file or --at)",
    )
    .option(
      "--author <login>",
      "who wrote it, and so is never picked (default: the token's owner; required with a history file or --at)",
    )
    .option("--base <branch>", "its base branch (default: the repository's)")
    .option("--title <text>", "its title")
    .option("--labels <names...>", "its labels")
    .optionsGroup("Options:");
  addOfflineOptions(command)
    .optionsGroup(RESEARCH_OPTIONS)
    .option("--at <time>", "decide at this moment, from what happened before it", timeArgument)
    .option("--ranker <name>", "the ranker (default: the config's, else blend)", rankerArgument)
    .action(async (source: string | undefined, options: SuggestOptions) => {
      const { suggestCommand } = await import("./run.js");
      await suggestCommand(source, options);
    });
}
