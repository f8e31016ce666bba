import type { Command } from "commander";

export function addCheckConfigCommand(program: Command): void {
  program
    .command("check-config")
    .description(
      "check a reviewgraph.yml, auto_assign.yml or CODEOWNERS, and list every problem with its line and likely fix",
    )
    .argument("<file>", "the file to check")
    .option("--json", "print the settings that the file results in, defaults included")
    .action(async (file: string, options: { json?: boolean }): Promise<void> => {
      const { readCodeownersFile, readConfigFile } = await import("../config-file.js");
      if (/(^|[\\/])CODEOWNERS$/i.test(file)) {
        await readCodeownersFile(file);
        return console.log(options.json ? "{}" : `${file} can be used.`);
      }
      const config = await readConfigFile(file);
      const { asFile } = await import("../../policy/config/schema.js");
      console.log(options.json ? JSON.stringify(asFile(config), undefined, 2) : `${file} is valid.`);
    });
}
