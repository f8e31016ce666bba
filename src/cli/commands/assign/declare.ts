import type { Command } from "commander";
import { pullArgument } from "../../arguments.js";
import type { AssignOptions } from "./run.js";

export function addAssignCommand(program: Command): void {
  program
    .command("assign")
    .description("request a pull request's reviewers and comment, once, as the app would")
    .argument("[repository]", "OWNER/REPO (default: this clone's repository)")
    .requiredOption("--pr <number>", "the pull request", pullArgument)
    .option("--dry-run", "print the requests and the comment, and change nothing on GitHub")
    .addHelpText(
      "after",
      "\nIt acts in the name of the token's owner. Running it again does only what has\nbecome due since, such as a reminder.",
    )
    .action(async (repository: string | undefined, options: AssignOptions) => {
      const { assignCommand } = await import("./run.js");
      await assignCommand(repository, options);
    });
}
