// The job that every event on a pull request leads to: read it, do its next actions, and store its review state.

import { ensureReviewers, type Progress } from "../../engine/ensure-reviewers.js";
import type { InPull } from "../../github/webhook-events.js";
import { nameKey } from "../../history/people.js";
import { MINUTE } from "../../history/time.js";
import { isTeamName } from "../../policy/name-resolver.js";
import { ownerLinesOf } from "../../policy/requirements.js";
import { nextActions } from "../../policy/review-state/next-actions.js";
import { isOwnRequest } from "../../store/history/own-requests.js";
import { findPullStates } from "../../store/history/pull-state.js";
import type { Repository } from "../../store/repositories.js";
import { findStateRow, listRepositoriesToSweep, type StateNotes, saveStateInputs } from "../../store/review-states.js";
import { job, later, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { changesIn, queueCheck, reportNoConfigInForce } from "./config-checks.js";
import { type AppPullContext, readPullContext } from "./pull-context.js";
import { diffOf, type EvaluatedRow, inBrief, StoredStates } from "./stored-states.js";

const STACK_WAIT = 500;
const MAX_STACK_WAITS = 40;

export async function handlePull(services: Services, event: Payloads["pull"]): Promise<void> {
  if (event.requestedByApp && (await isOwnRequest(services.database.sql, event, event.requestedByApp))) return;
  if (await waitsForStack(services, event)) return;
  const context = await readPullContext(services, event);
  if (!context || context.repository.archived) return;
  const { pull, repository } = context;
  if (event.newCommits) await queueCheck({ services, repository }, pull.headSha, changesIn(pull.files));
  if (!event.below && pull.stackedOn !== undefined) {
    if (await waitsForStack(services, { ...event, newCommits: false, below: { number: pull.stackedOn, waits: 0 } }))
      return;
  }
  await actOnPull(services, context, event);
}

/** Runs the engine on a pull request that has just been read, and stores what later sweeps need. */
export async function actOnPull(services: Services, context: AppPullContext, event: Payloads["pull"]): Promise<void> {
  const { database, queue, pacing, clock } = services;
  const { repository, config } = context;
  const { installationId, repositoryId, number } = event;
  const before = await findStateRow(database.sql, event);
  const earlier = before?.notes ?? {};
  const observations = { ...earlier.observations, ...(event.invitedAt && { invitedAt: event.invitedAt }) };
  // The job for an opening was already queued that much later.
  const waited = event.invitedAt === undefined ? 0 : pacing.openingWait;
  const progress =
    config &&
    (await ensureReviewers(context, config, {
      installedAt: repository.installedAt,
      upgradedAt: repository.upgradedAt ?? clock(),
      observations,
      waits: event.waited ? undefined : { ...pacing, waited },
      isHistoryPartial: repository.syncedAt === null,
      leavesCatchUps: !event.isItsTurn,
    }));
  const isNew = observations.invitedAt !== undefined || context.pull.readyAt > repository.installedAt;
  if (!config && isNew && before) await reportNoConfigInForce(services, context);

  const states = new StoredStates(services, repository);
  const notes = progress ? await notesAfter(context, progress, states, earlier) : { ...earlier, observations };
  const named = progress?.decisions.flatMap(({ decision }) => [...decision.picks, ...(decision.replacements ?? [])]);
  const others = [
    ...(notes.attempt?.waitsFor ?? []).map((login) => ({ login, id: progress?.people?.directory.ids?.get(login) })),
    ...(named ?? []),
  ];
  const accounts = [...context.pull.accounts, ...others.flatMap(({ id, login }) => (id ? [{ id, login }] : []))];
  await saveStateInputs(database.sql, { repositoryId, number, pull: context.pull, notes, accounts });
  const rows = await states.refresh({ numbers: [number] });
  await queueTimers(services, repository, rows);

  const untried = progress?.untried;
  if (typeof untried === "object") return queue.add(later(job("pull", { ...event, waited: true }), untried.wait));
  if (untried === "partial-history")
    return queue.add(later(job("pull", { ...event, awaitsBackfill: true }), pacing.backfillWait));
  // A review, a merge or a removal may have freed someone whom other pull requests are waiting for.
  const mayFree = !event.isItsTurn && event.invitedAt === undefined;
  if (untried || (mayFree && (await listRepositoriesToSweep(database.sql, installationId, true)).length > 0))
    await queue.add(job("follow-up", { installationId, scope: "with-actions" }));
}

async function notesAfter(
  { pull }: AppPullContext,
  { state, observations, decisions, people, untried, waitsFor }: Progress,
  states: StoredStates,
  earlier: StateNotes,
): Promise<StateNotes> {
  const notes: StateNotes = { observations, decisions: inBrief(decisions), reading: earlier.reading };
  if (!people)
    return { ...notes, reading: { ownerLines: [], ...earlier.reading, diff: "", stackBase: pull.stackBase } };
  // E-mail addresses are not stored, and nor is anyone without access, who may have been erased.
  const { emails, access } = people.directory;
  const logins = new Map(Array.from(access?.keys() ?? [], (login) => [nameKey(login), login]));
  const storable = (name: string): string[] => {
    const login = name.startsWith("@") ? logins.get(nameKey(name)) : emails?.get(nameKey(name));
    return isTeamName(name) ? [name] : login ? [`@${login}`] : [];
  };
  const ownerLines = ownerLinesOf(people.codeowners, pull.files).map((names) => names.flatMap(storable));
  notes.reading = { diff: diffOf(pull), ownerLines, branchRules: people.branchRules, stackBase: pull.stackBase };
  if (untried === "catch-up") return notes;
  // While a job for it is waiting, no sweep need start another.
  const isLeft = nextActions(state, states.now).length > 0;
  const handledUpTo = untried ? observations.handledUpTo : Math.max(state.activeAt, state.readyAt);
  return {
    ...notes,
    observations: { ...observations, handledUpTo },
    attempt: isLeft ? { signature: await states.signatureOf(state), waitsFor: [...new Set(waitsFor)] } : undefined,
  };
}

/** A sweep comes only every half hour, so a request that is due again before the next one gets a job of its own. */
export async function queueTimers(
  { queue, pacing, clock }: Services,
  { installationId, id: repositoryId }: Repository,
  rows: readonly EvaluatedRow[],
): Promise<void> {
  const timers = rows.flatMap(({ number, state }) => {
    const steps = state.reviewers.flatMap((reviewer) => reviewer.steps).filter(({ kind }) => kind === "request-again");
    const wait = Math.min(...steps.map(({ at }) => at - clock()).filter((time) => time > 0));
    const where: InPull = { installationId, repositoryId, number };
    return wait <= pacing.longestTimer ? [later(job("pull", { ...where, isTimer: true }), wait)] : [];
  });
  await queue.add(...timers);
}

/** Tools open a whole stack at once, and each layer takes its reviewers from the one below, so that must go first. */
async function waitsForStack({ database, queue, clock }: Services, event: Payloads["pull"]): Promise<boolean> {
  const { below, invitedAt, repositoryId } = event;
  if (!below || invitedAt === undefined || below.waits >= MAX_STACK_WAITS) return false;
  const stored = (await findPullStates(database.sql, repositoryId, [below.number])).get(below.number);
  const state = (await findStateRow(database.sql, { repositoryId, number: below.number }))?.state;
  if (stored && (stored.createdAt < clock() - MINUTE || (state && state.search?.kind !== "fill"))) return false;
  await queue.add(later(job("pull", { ...event, below: { ...below, waits: below.waits + 1 } }), STACK_WAIT));
  return true;
}
