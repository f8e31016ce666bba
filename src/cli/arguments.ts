import { type Command, InvalidArgumentError, Option } from "commander";
import { parseTime, TIME_FORMAT } from "../history/parse-time.js";
import type { Time } from "../history/time.js";
import { RANKER_NAMES, type RankerName } from "../ranking/ranker.js";

/** The options that `backtest` and `suggest` share. */
export interface OfflineOptions {
  config?: string;
  codeowners?: string;
  weights?: string;
  json?: boolean;
}

/** The heading in `--help` for the options that only someone who studies the ranker needs. */
export const RESEARCH_OPTIONS: string = "Research options:";

export function addOfflineOptions(command: Command): Command {
  const weights = new Option("--weights <file>", "weights for the default ranker, blend, in place of the shipped ones");
  return command
    .option("--config <file>", "a reviewgraph.yml to decide by, in place of the repository's")
    .option("--codeowners <file>", "a CODEOWNERS file, in place of the repository's")
    .option("--json", "print JSON")
    .addOption(weights.helpGroup(RESEARCH_OPTIONS));
}

/** Returns an option that takes a list. `--ranker a,b` and `--ranker a --ranker b` mean the same. */
export function listOption<Value>(flags: string, description: string, parse: (text: string) => Value): Option {
  return new Option(flags, description).argParser((text: string, earlier: Value[] = []) => [
    ...earlier,
    ...text.split(",").map((item) => parse(item.trim())),
  ]);
}

export function timeArgument(text: string): Time {
  const time = parseTime(text);
  if (time === undefined) throw new InvalidArgumentError(`Expected ${TIME_FORMAT}.`);
  return time;
}

/** Parses a pull request's number, written as `12` or `#12`. */
export function pullArgument(text: string): number {
  const number = /^#?([1-9]\d{0,8})$/.exec(text.trim())?.[1];
  if (number === undefined) throw new InvalidArgumentError("Expected a pull request's number, such as 123.");
  return Number(number);
}

export function rankerArgument(text: string): RankerName {
  const name = RANKER_NAMES.find((known) => known === text.toLowerCase());
  if (!name) throw new InvalidArgumentError(`The rankers are ${RANKER_NAMES.join(", ")}.`);
  return name;
}
