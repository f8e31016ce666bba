import { program } from "commander";
import { printAblation } from "./blend/ablation.js";
import { printAccuracy, printFirstPulls } from "./blend/replay-tables.js";

program.description("Print the tables of docs/methods/accuracy.md. A folder holds NAME.jsonl.gz for each history.");
program.command("accuracy <folder>").action(printAccuracy);
program.command("first-pulls <folder>").action(printFirstPulls);
program.command("inputs <folder>").action(printAblation);
await program.parseAsync();
