import { type Command, Option } from "commander";
import type { Span } from "../../../history/time.js";
import type { PullRequest } from "../../../history/types.js";
import type { StudyPart, StudyResult, StudyRow } from "../../../papers/team-features/study.js";
import type { RepositoryContext } from "../../../ranking/ranker.js";
import { RESEARCH_OPTIONS } from "../../arguments.js";

const TITLES: Record<StudyPart, string> = {
  learners: "each learner with all features, as tuned on the year before",
  "feature-sets": "by feature set",
  importance: "feature importance",
  elimination: "recursive elimination with the chosen learner, on the year before",
  months: "by months of training history, with the chosen learner and features",
};
const PARTS = Object.keys(TITLES) as StudyPart[];

export interface TeamStudyOptions {
  study?: StudyPart | "all";
  json?: boolean;
  /** Teams, locations and modules from the config. */
  context?: RepositoryContext;
}

export function addTeamStudyOptions(command: Command): void {
  const description = "evaluate the team features' participation and feedback models, in place of a ranker";
  const study = new Option("--study <which>", description).helpGroup(RESEARCH_OPTIONS).choices([...PARTS, "all"]);
  command.addOption(study.conflicts(["ranker", "protocol", "weights", "predictions", "report"]));
}

export async function runTeamStudy(
  pulls: readonly PullRequest[],
  span: Span,
  { study = "all", json, context = {} }: TeamStudyOptions,
): Promise<void> {
  const { studyTeamFeatures } = await import("../../../papers/team-features/study.js");
  const parts = study === "all" ? PARTS : [study];
  const onProgress = (step: string): void => console.error(`Study: ${step}`);
  const result = studyTeamFeatures(pulls, span, { parts, context, onProgress });
  console.log(json ? JSON.stringify(result, undefined, 2) : await formatStudy(result, parts));
}

async function formatStudy(result: StudyResult, parts: StudyPart[]): Promise<string> {
  const { default: Table } = await import("cli-table3");
  const { from, to, candidates, reviewers, reviewersNotCandidates } = result.tested;
  const sections = [
    `Tested from ${from} to ${to}: ${candidates} candidates and ${reviewers} reviewers, ` +
      `${reviewersNotCandidates} of whom were not candidates and count as misses.`,
  ];
  for (const model of ["participation", "feedback"] as const) {
    for (const part of parts) {
      const rows = result[model][part]!;
      const table = new Table({ head: Object.keys(rows[0] ?? {}), style: { head: [], border: [], compact: true } });
      table.push(...rows.map((row) => Object.values(row).map(formatCell)));
      sections.push(`${model}: ${TITLES[part]}\n${table.toString()}`);
    }
  }
  return sections.join("\n\n");
}

function formatCell(value: StudyRow[string]): string {
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "yes" : "";
  if (Number.isNaN(value)) return "-";
  return value.toFixed(Number.isInteger(value) || Math.abs(value) >= 100 ? 0 : 4);
}
