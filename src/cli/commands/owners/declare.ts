import type { Command } from "commander";
import { timeArgument } from "../../arguments.js";
import type { OwnersOptions } from "./options.js";

export function addOwnersCommand(program: Command): void {
  program
    .command("owners")
    .description("compare CODEOWNERS with who really reviews, and correct or draft the file")
    .argument("[source]", "OWNER/REPO, OWNER for all its repositories, or a history file (default: this clone's)")
    .option("--codeowners <file>", "a CODEOWNERS file to check, in place of the one on GitHub")
    .option("--config <file>", "a reviewgraph.yml, in place of the repository's")
    .option(
      "--to <date>",
      "judge by the year before this day (default: now, or a history file's last event)",
      timeArgument,
    )
    .option("--without <logins...>", "instead of the findings, list what would be lost if these people left")
    .option(
      "--write <file>",
      "write the corrected CODEOWNERS file, or a draft if there is none; an existing file named CODEOWNERS is corrected in place",
    )
    .option("--report <file>", "write the findings as one HTML page")
    .option("--json", "print JSON")
    .action(async (source: string | undefined, options: OwnersOptions) => {
      await (await import("./run.js")).ownersCommand(source, options);
    });
}
