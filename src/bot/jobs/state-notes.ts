// What a `pull` job leaves in the pull request's row, so that sweeps can work out its state without reading GitHub.

import type { Progress } from "../../engine/ensure-reviewers.js";
import { nameKey } from "../../history/people.js";
import type { Account } from "../../history/snapshot.js";
import { isTeamName } from "../../policy/name-resolver.js";
import { ownerLinesOf } from "../../policy/requirements.js";
import { nextActions } from "../../policy/review-state/next-actions.js";
import type { StateNotes } from "../../store/review-states.js";
import type { AppPullContext } from "./pull-context.js";
import { abridgeDecisions, diffOf, type StoredStates } from "./stored-states.js";

/** Returns the notes to store after the engine has run. `earlier` are the notes from before this job. */
export async function notesAfter(
  { pull }: AppPullContext,
  { state, observations, decisions, people, untried, waitsFor }: Progress,
  states: StoredStates,
  earlier: StateNotes,
): Promise<StateNotes> {
  const notes: StateNotes = { observations, decisions: abridgeDecisions(decisions), reading: earlier.reading };
  // The engine did not read the code owners. An empty `diff` makes a sweep ask for them once they are needed.
  if (!people)
    return { ...notes, reading: { branchRules: earlier.reading?.branchRules, diff: "", stackBase: pull.stackBase } };
  // E-mail addresses become logins, since we store none. People without access are dropped, as they may have been
  // erased.
  const { emails, access } = people.directory;
  const logins = new Map(Array.from(access?.keys() ?? [], (login) => [nameKey(login), login]));
  const storable = (name: string): string[] => {
    const login = name.startsWith("@") ? logins.get(nameKey(name)) : emails?.get(nameKey(name));
    return isTeamName(name) ? [name] : login ? [`@${login}`] : [];
  };
  const ownerLines = ownerLinesOf(people.codeowners, pull.files).map((names) => names.flatMap(storable));
  notes.reading = { diff: diffOf(pull), ownerLines, branchRules: people.branchRules, stackBase: pull.stackBase };
  if (untried === "catch-up") return notes;
  // If a job is queued for the untried actions, the attempt is recorded too, so that no sweep starts a second job.
  const hasActionsLeft = nextActions(state, states.now).length > 0;
  const handledUpTo = untried ? observations.handledUpTo : Math.max(state.activeAt, state.readyAt);
  return {
    ...notes,
    observations: { ...observations, handledUpTo },
    attempt: hasActionsLeft
      ? { signature: await states.signatureOf(state), waitsFor: [...new Set(waitsFor)] }
      : undefined,
  };
}

/** Returns everyone whom the row will name: the people on the pull request, in its decisions and in `waitsFor`. */
export function accountsAfter({ pull }: AppPullContext, progress: Progress | undefined, notes: StateNotes): Account[] {
  const named = progress?.decisions.flatMap(({ decision }) => [...decision.picks, ...(decision.replacements ?? [])]);
  const others = [
    ...(notes.attempt?.waitsFor ?? []).map((login) => ({ login, id: progress?.people?.directory.ids?.get(login) })),
    ...(named ?? []),
  ];
  return [...pull.accounts, ...others.flatMap(({ id, login }) => (id ? [{ id, login }] : []))];
}
