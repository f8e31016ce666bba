import type { Command } from "commander";
import type { Time } from "../../../history/time.js";
import { timeArgument } from "../../arguments.js";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a repository's review history from GitHub to a history file")
    .argument("<repository>", "OWNER/REPO")
    .argument("<file>", "the file to write; a name that ends in .gz is compressed")
    .option("--from <date>", "leave out pull requests opened before this day", timeArgument)
    .action(async (repository: string, file: string, options: { from?: Time }) => {
      const { exportCommand } = await import("./run.js");
      await exportCommand(repository, file, options);
    });
}
