// Works out review states from the cached history and notes, without reading the pull request from GitHub.

import { createHash } from "node:crypto";
import type { Progress } from "../engine/ensure-reviewers.js";
import type { PullContext } from "../engine/pull-context.js";
import { nameKey } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Config } from "../policy/config/schema.js";
import type { Audience } from "../policy/output/audience.js";
import { ownerLinesOf } from "../policy/requirements.js";
import { nextActions } from "../policy/review-state/next-actions.js";
import type { ReviewStateInput } from "../policy/review-state/review-state.js";
import type { ReviewState } from "../policy/review-state/types.js";
import { forReaders } from "./comment-header.js";
import { recall } from "./decision-log.js";
import type { TokenFacts } from "./facts.js";
import { type PullNotes, versionOf } from "./notes.js";
import { reviewersOf } from "./partial-access.js";

/** Returns the input for `reviewState`. It is exact if the pull request has not changed since its notes were made. */
export async function notedInput(
  facts: TokenFacts,
  pull: PullSnapshot,
  config: Config | undefined,
  installedAt: Time,
): Promise<ReviewStateInput> {
  const [directory, { pulls, upgradedAt }] = await Promise.all([facts.directory(), facts.notes()]);
  const { decisions = [], observations, reading } = pulls.get(pull.number) ?? {};
  directory.partial?.presume(reviewersOf(pull));
  return {
    ...{ config, installedAt, upgradedAt, observations },
    pull: { ...pull, ...reading?.fields },
    people: { directory, branchRules: reading?.branchRules ?? (await facts.knownBranchRules(pull)) },
    ownerLines: reading?.ownerLines,
    decisions: recall(pull, decisions),
    now: facts.clock(),
  };
}

/** Returns what to note after a look at a pull request. */
export function notesAfter(context: PullContext, config: Config, audience: Audience, progress: Progress): PullNotes {
  const { pull, clock } = context;
  const { state, decisions, people, waitsFor } = progress;
  // `invitedAt` applies only to the run that the event started. Later runs use the decisions and the time it became
  // ready.
  const observations = { ...progress.observations, invitedAt: undefined, handledUpTo: undefined };
  const notes = { decisions: forReaders(decisions, audience), observations, version: versionOf(pull) };
  if (!people) return notes;
  const withoutAddress = (name: string): string[] => {
    const login = people.directory.emails?.get(nameKey(name));
    return name.startsWith("@") ? [name] : login ? [`@${login}`] : [];
  };
  const ownerLines = ownerLinesOf(people.codeowners, pull.files).map((names) => names.flatMap(withoutAddress));
  const { requestedTeams, teamRequests, removedTeams, codeOwnerRequests, stackBase } = pull;
  const fields = { requestedTeams, teamRequests, removedTeams, codeOwnerRequests, stackBase };
  const isStuck = nextActions(state, clock()).length > 0 && waitsFor.length === 0;
  return {
    ...notes,
    reading: { fields, ownerLines, branchRules: people.branchRules },
    attempt: isStuck ? { signature: signatureOf(state, config, clock()), at: clock() } : undefined,
  };
}

/** Returns a hash of the config and the next actions. While it stays the same, a failed search would fail again. */
export function signatureOf(state: ReviewState, config: Config, now: Time): string {
  const goals = nextActions(state, now).map(({ goal }) => ({ ...goal, isExtra: undefined }));
  return createHash("sha256")
    .update(JSON.stringify([config, goals]))
    .digest("base64url")
    .slice(0, 16);
}
