import { describeReading, NO_ACCESS_LIST } from "../../../token/blind-spots.js";
import { TokenFacts } from "../../../token/facts.js";
import { budgetForOnePull } from "../../../token/history.js";
import { saveNotes } from "../../../token/notes.js";
import { describeRun, runOnPull } from "../../../token/run-on-pull.js";
import { openRepository } from "../../github-source.js";
import { note, printable } from "../../printable.js";

export interface AssignOptions {
  pr: number;
  dryRun?: boolean;
}

export async function assignCommand(
  repository: string | undefined,
  { pr, dryRun = false }: AssignOptions,
): Promise<void> {
  const session = await openRepository(repository);
  const facts = new TokenFacts(session, { budget: budgetForOnePull(session) });
  const result = await runOnPull(facts, pr, { installedAt: 0, observations: { invitedAt: Date.now() }, isDry: dryRun });
  await saveNotes(session, await facts.notes());
  const history = await facts.historySoFar;
  if (history) console.error(describeReading(history));
  if (!(await facts.directory()).access) note(NO_ACCESS_LIST);
  const comments = result.steps.flatMap((step) => (step.kind === "comment" ? ["", ...step.text.split("\n")] : []));
  console.log([...describeRun(result), ...comments].map(printable).join("\n"));
}
