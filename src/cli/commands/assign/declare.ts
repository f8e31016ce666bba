import type { Command } from "commander";
import { pullArgument } from "../../arguments.js";
import type { AssignOptions } from "./run.js";

export function addAssignCommand(program: Command): void {
  program
    .command("assign")
    .description("do once, with a token, what the app would do for a pull request")
    .argument("[repository]", "OWNER/REPO (default: this clone's repository)")
    .requiredOption("--pr <number>", "the pull request", pullArgument)
    .option("--dry-run", "print what it would do, and change nothing")
    .action(async (repository: string | undefined, options: AssignOptions) => {
      const { assignCommand } = await import("./run.js");
      await assignCommand(repository, options);
    });
}
