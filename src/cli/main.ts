#!/usr/bin/env node
// The `reviewgraph` command line. Each command is in commands/: its declare.ts lists the arguments and options, and
// loads its run.ts only when that command is used, so that start-up stays quick. The files beside this one are what
// the commands share, such as reading a SOURCE and printing safely.

import { createRequire } from "node:module";
import { Command } from "commander";
import { InputError } from "../history/input-error.js";
import { DatabaseSetupError } from "../store/database/setup-error.js";
import { addAssignCommand } from "./commands/assign/declare.js";
import { addBacktestCommand } from "./commands/backtest/declare.js";
import { addCheckConfigCommand } from "./commands/check-config.js";
import { addExportCommand } from "./commands/export/declare.js";
import { addOperatorCommands } from "./commands/operator/declare.js";
import { addOwnersCommand } from "./commands/owners/declare.js";
import { addSuggestCommand } from "./commands/suggest/declare.js";
import { limitHeapGrowth } from "./heap-growth.js";
import { configureNetwork } from "./network.js";
import { printable } from "./printable.js";

limitHeapGrowth();
const { version } = createRequire(import.meta.url)("../../package.json");
const program = new Command("reviewgraph").description("Finds the right reviewers for pull requests.").version(version);
addSuggestCommand(program);
addAssignCommand(program);
addBacktestCommand(program);
addOwnersCommand(program);
addExportCommand(program);
addCheckConfigCommand(program);
program.commandsGroup("Running the app:");
addOperatorCommands(program);

// `console.log` hides a failed write. A closed pipe, as with `| head`, is fine, but a full disk must be reported.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") program.error(`error: the output could not be written: ${error.message}`);
});
// Progress that nobody reads must not stop the work.
process.stderr.on("error", () => {});

try {
  await configureNetwork(process.env);
  await program.parseAsync();
} catch (error) {
  // A missing or unreadable file is the user's to fix, like any other bad input; anything else is a bug, with its stack.
  const isTheUsers = error instanceof InputError || error instanceof DatabaseSetupError;
  if (!(isTheUsers || (error instanceof Error && "syscall" in error))) throw error;
  program.error(`error: ${error.message.split("\n").map(printable).join("\n")}`);
}
