import type { CheckResult } from "../../github/check-runs.js";
import type { FileProblem } from "../config-in-force.js";
import { code } from "./markdown.js";

// Together these keep a summary below GitHub's 65,535 characters.
const MAX_PROBLEMS_LISTED = 25;
const MAX_MESSAGE_LENGTH = 600;

export function configCheck(problems: readonly FileProblem[]): CheckResult {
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

export function noConfigCheck(problems: readonly FileProblem[]): CheckResult {
  return {
    conclusion: "neutral",
    title: "Nobody was requested: the config on the default branch is broken",
    summary: listProblems(problems),
    notes: [],
  };
}

export function listProblems(problems: readonly FileProblem[]): string {
  const describe = ({ path, line, message, inherited }: FileProblem): string =>
    inherited
      ? `- The organisation's ${code(path)}, line ${line}. ${message}`
      : `- ${code(path)}, line ${line}: ${code(message, MAX_MESSAGE_LENGTH)}`;
  return problems.slice(0, MAX_PROBLEMS_LISTED).map(describe).join("\n");
}
