// Turns the event that started the workflow into a task, and runs the task.

import { readFile } from "node:fs/promises";
import type { CommandComment } from "../engine/commands/call.js";
import { commandIn } from "../engine/syntax/parse.js";
import { readPermission } from "../github/people.js";
import { readCommentText } from "../github/webhook-events.js";
import { InputError } from "../history/input-error.js";
import type { Observations } from "../policy/review-state/activity.js";
import { describeReading } from "../token/blind-spots.js";
import { TokenFacts } from "../token/facts.js";
import { budgetForOnePull } from "../token/history.js";
import { saveNotes } from "../token/notes.js";
import { type RunOptions, runOnPull, WriteRefused } from "../token/run-on-pull.js";
import type { Session } from "../token/session.js";
import { readInstalledAt } from "./installed-at.js";
import type { JobReport } from "./job-report.js";
import { sweep } from "./schedule.js";

/** What a `pull_request` payload says has just changed. */
interface PullEvent {
  action?: string;
  pull_request: { head?: { sha: string }; updated_at?: string };
}

export type Task =
  | { kind: "pull"; number: number; event: PullEvent }
  | { kind: "command"; number: number; command: CommandComment }
  | { kind: "upkeep" };

const UPKEEP_EVENTS = ["schedule", "workflow_dispatch", "push"];
const INVITATIONS = ["opened", "reopened", "ready_for_review"];
/** A scheduled run spends at most this share of the remaining quota on history, to leave some for new pull requests. */
const SHARE_FOR_HISTORY = 0.4;

/** Returns the event's task, or a sentence that says why there is nothing to do. `path` is the payload's file. */
export async function readTask(event: string, path: string): Promise<Task | string> {
  if (UPKEEP_EVENTS.includes(event)) return { kind: "upkeep" };
  const payload = JSON.parse(await readFile(path, "utf8"));
  if (payload.pull_request) return { kind: "pull", number: payload.pull_request.number, event: payload };
  if (event !== "issue_comment") {
    throw new InputError(
      `The Action has no use for ${event}. It runs on pull_request, pull_request_target, pull_request_review, issue_comment and schedule.`,
    );
  }
  // `readCommentText` expects an installation, which a runner's payload lacks.
  const isNew = payload.action === "created" && payload.issue.pull_request;
  const comment = isNew && readCommentText({ ...payload, installation: { id: 0 } });
  const command = comment && commandIn(comment);
  if (!command) return "Nothing to do: this is no new command on a pull request.";
  const { number, commentId, person, at } = comment;
  return { kind: "command", number, command: { commentId, person, at, command } };
}

export async function runTask(session: Session, task: Task, isDry: boolean, report: JobReport): Promise<void> {
  const { remaining } = session.quota;
  const budget = task.kind === "upkeep" ? { points: SHARE_FOR_HISTORY * remaining } : budgetForOnePull(session);
  const facts = new TokenFacts(session, { budget, isForEvent: task.kind !== "upkeep" });
  if (task.kind === "command" && isDry) return report.say("Nothing to do: a dry run carries out no commands.");
  if (task.kind === "command" && !(await isAdmitted(session, task.command)))
    return report.say("Nothing to do: the rest of this hour's quota is kept for those with write access.");
  const [notes, installedAt] = await Promise.all([
    facts.notes(),
    readInstalledAt(facts, task.kind === "upkeep"),
    facts.directory(),
  ]);
  const runOn = async (number: number, given: Pick<RunOptions, "command" | "observations"> = {}): Promise<void> => {
    const options = { ...given, installedAt };
    const result = await runOnPull(facts, number, { ...options, isDry }).catch((error) => {
      if (!(error instanceof WriteRefused)) throw error;
      report.note(
        "The token may only read, so nothing was changed. Give the workflow `pull-requests: write`. A run that a fork " +
          "or Dependabot starts may still be unable to write, and then the next scheduled run acts.",
      );
      return runOnPull(facts, number, { ...options, command: undefined, isDry: true });
    });
    if (task.kind !== "upkeep" || result.steps.length > 0) report.add(result);
  };

  try {
    if (task.kind === "pull") await runOn(task.number, { observations: observationsIn(task.event) });
    else if (task.kind === "upkeep") await sweep(facts, installedAt, runOn, report);
    else {
      const { command } = task.command;
      if (command.kind === "why") await (await facts.directory()).partial?.check([command.login]);
      await runOn(task.number, { command: task.command });
    }
  } finally {
    await saveNotes(session, notes);
  }
  const history = await facts.historySoFar;
  if (!history) return;
  const more = history.partialBefore === undefined ? "" : " Scheduled runs read further back, and cache it.";
  report.say(describeReading(history) + more);
  report.say(
    "Load counts this repository's requests. Load across the organisation, `away` and the dashboard need the app.",
  );
  if (!(await facts.directory()).seesTeams) {
    report.say("Teams, and defaults in a private .github repository, were not read. They need a stronger token.");
  }
}

/**
 * Tells whether to answer a command. Anyone can comment on a public repository, and each command costs quota. So once
 * half of the quota is spent, only people with write access are answered.
 */
async function isAdmitted({ client, repository, quota }: Session, { person }: CommandComment): Promise<boolean> {
  return quota.remaining >= quota.limit / 2 || (await readPermission(client, repository, person)) === "write";
}

/**
 * Returns what the event tells us and the API cannot: that the pull request has just become ready, or when it was
 * pushed.
 */
function observationsIn({ action = "", pull_request: { head, updated_at } }: PullEvent): Observations {
  if (INVITATIONS.includes(action)) return { invitedAt: Date.now() };
  return action === "synchronize" && head && updated_at
    ? { head: { sha: head.sha, pushedAt: Date.parse(updated_at) } }
    : {};
}
