import { describeReading, NO_ACCESS_LIST } from "../../../token/blind-spots.js";
import { TokenFacts } from "../../../token/facts.js";
import { budgetForOnePull } from "../../../token/history.js";
import { saveNotes } from "../../../token/notes.js";
import { describeServed, servePull } from "../../../token/serve-pull.js";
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
  const served = await servePull(facts, pr, { installedAt: 0, observations: { invitedAt: Date.now() }, isDry: dryRun });
  await saveNotes(session, await facts.notes());
  const history = await facts.historySoFar;
  if (history) console.error(describeReading(history));
  if (!(await facts.directory()).access) note(NO_ACCESS_LIST);
  const comments = served.steps.flatMap((step) => (step.kind === "comment" ? ["", ...step.text.split("\n")] : []));
  console.log([...describeServed(served), ...comments].map(printable).join("\n"));
}
