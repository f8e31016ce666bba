// The job that every event on a pull request leads to: read it, do its next actions, and store its review state.

import { ensureReviewers } from "../../engine/ensure-reviewers.js";
import { MINUTE } from "../../history/time.js";
import { isOwnRequest } from "../../store/history/own-requests.js";
import { findPullBasics } from "../../store/history/pull-basics.js";
import { findStateRow, saveStateInputs } from "../../store/review-states.js";
import { listRepositoriesToSweep } from "../../store/sweeps.js";
import { job, later, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { changesIn, queueCheck, reportNoConfigInForce } from "./config-checks.js";
import { type AppPullContext, readPullContext } from "./pull-context.js";
import { accountsAfter, notesAfter } from "./state-notes.js";
import { StoredStates } from "./stored-states.js";
import { queueTimers } from "./timers.js";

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
  // The job for an opening was queued with this delay, so that much of the wait is over.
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
  const accounts = accountsAfter(context, progress, notes);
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

/**
 * Postpones the job by half a second, and returns true, if the pull request below is new and has no reviewers yet.
 * Tools open a whole stack at once, and each pull request takes its reviewers from the one below. It gives up after 40
 * waits.
 */
async function waitsForStack({ database, queue, clock }: Services, event: Payloads["pull"]): Promise<boolean> {
  const { below, invitedAt, repositoryId } = event;
  if (!below || invitedAt === undefined || below.waits >= MAX_STACK_WAITS) return false;
  const stored = (await findPullBasics(database.sql, repositoryId, [below.number])).get(below.number);
  const state = (await findStateRow(database.sql, { repositoryId, number: below.number }))?.state;
  if (stored && (stored.createdAt < clock() - MINUTE || (state && state.search?.kind !== "fill"))) return false;
  await queue.add(later(job("pull", { ...event, below: { ...below, waits: below.waits + 1 } }), STACK_WAIT));
  return true;
}
