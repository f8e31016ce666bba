import type { CheckResult } from "../../github/check-runs.js";
import type { FileNote, FileProblem } from "../config-in-force.js";
import { code } from "./markdown.js";

// Together these keep a summary below GitHub's 65,535 characters.
const MAX_PROBLEMS_LISTED = 25;
const MAX_MESSAGE_LENGTH = 600;

/**
 * Returns the check run for a change to the config. `problems` fail it. `warnings` are about lines that have no effect,
 * and make it neutral, since the files can still be used.
 */
export function configCheck(problems: readonly FileProblem[], warnings: readonly FileNote[] = []): CheckResult {
  if (problems.length === 0 && warnings.length > 0) {
    return {
      conclusion: "neutral",
      title: `The config is valid, with ${warnings.length === 1 ? "a warning" : `${warnings.length} warnings`}`,
      summary: listProblems(warnings),
      notes: warnings.map(({ path, line, message }) => ({ path, line, message })),
    };
  }
  if (problems.length === 0) {
    return { conclusion: "success", title: "The config is valid", summary: "No problems found.", notes: [] };
  }
  return {
    conclusion: "failure",
    title: `The config has ${problems.length === 1 ? "a problem" : `${problems.length} problems`}`,
    summary: `${listProblems(problems)}\n\nThe last valid config stays in force. With none, nobody is requested.`,
    notes: problems.map(({ path, line, message }) => ({ path, line, message })),
  };
}

/** Returns the check run for any other pull request, while the config is broken and there is no earlier valid one. */
export function noConfigCheck(problems: readonly FileProblem[]): CheckResult {
  return {
    conclusion: "neutral",
    title: "Nobody was requested: the config on the default branch is broken",
    summary: listProblems(problems),
    notes: [],
  };
}

export function listProblems(problems: readonly (FileProblem | FileNote)[]): string {
  const describe = ({ path, line, message, ...rest }: FileProblem | FileNote): string =>
    "inherited" in rest && rest.inherited
      ? `- The organisation's ${code(path)}, line ${line}. ${message}`
      : `- ${code(path)}, line ${line}: ${code(message, MAX_MESSAGE_LENGTH)}`;
  return problems.slice(0, MAX_PROBLEMS_LISTED).map(describe).join("\n");
}
