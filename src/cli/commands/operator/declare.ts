import type { Command } from "commander";

/**
 * Declares the commands for whoever runs the app. Each loads on use, so that the rest start without the server's
 * libraries.
 */
export function addOperatorCommands(program: Command): void {
  program
    .command("serve")
    .description("run the app; with no credentials, lead through registering it on GitHub first")
    .action(async () => (await import("./serve.js")).serveCommand());
  program
    .command("doctor")
    .description("check the credentials, permissions, events, database and queue, and say what to fix")
    .action(async () => (await import("./doctor.js")).doctorCommand());
  program
    .command("erase")
    .description("delete everything stored about one person, and keep it from coming back")
    .argument("<person>", "their login, or id:NUMBER for their GitHub id")
    .action(async (person: string) => (await import("./erase.js")).eraseCommand(person));
  program
    .command("move-database")
    .description("copy the embedded database in DATA_DIR to the empty one at DATABASE_URL")
    .action(async () => (await import("./move-database.js")).moveDatabaseCommand());
}
