import { ensureReviewers } from "../../engine/ensure-reviewers.js";
import { MINUTE } from "../../history/time.js";
import { dropFollowUp, findResumedAt, saveFollowUp } from "../../store/follow-ups.js";
import { isOwnRequest } from "../../store/history/own-requests.js";
import { findPullStates, markHeld } from "../../store/history/pull-state.js";
import { job, later, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { changesIn, queueCheck, reportNoConfigInForce } from "./config-checks.js";
import { fingerprintOf, isOwedRound } from "./owed.js";
import { type AppPullContext, readPullContext } from "./pull-context.js";

const STACK_WAIT = 500;
const MAX_STACK_WAITS = 40;

/** Stores a pull request as it is now, and gives it whatever it is owed. */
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
  await servePull(services, context, event);
}

/** Runs the engine, and stores when the pull request needs another look. */
export async function servePull(services: Services, context: AppPullContext, event: Payloads["pull"]): Promise<void> {
  const { database, queue, pacing, clock } = services;
  const { sql } = database;
  const { repository, pull, config } = context;
  const state = (await findPullStates(sql, repository.id, [pull.number])).get(pull.number)!;
  const isDue = isOwedRound(pull, state, {
    now: clock(),
    installedAt: repository.installedAt,
    invitedAt: event.invitedAt,
  });
  if (!config) {
    if (!isDue) return;
    await markHeld(sql, repository.id, [pull.number]);
    return reportNoConfigInForce(services, context);
  }
  if (config.mode === "off") return dropFollowUp(sql, event);

  // The job for an opening was already queued that much later.
  const waited = event.invitedAt === undefined ? 0 : pacing.openingWait;
  const resumedAt = await findResumedAt(sql, event, clock());
  const progress = await ensureReviewers(context, config, {
    isDue,
    resumedAt,
    waits: event.waited ? undefined : { ...pacing, waited },
    isHistoryPartial: repository.syncedAt === null,
  });
  if (progress.wait) return queue.add(later(job("pull", { ...event, waited: true }), progress.wait));
  if (progress.isPostponed)
    return queue.add(later(job("pull", { ...event, awaitsBackfill: true }), pacing.backfillWait));
  if (progress.skip && !state.served) await markHeld(sql, repository.id, [pull.number]);
  if (!progress.isFollowed || pull.closedAt !== undefined) return dropFollowUp(sql, event);
  const isSkipped = progress.skip !== undefined;
  await saveFollowUp(sql, event, { ...progress, isSkipped, resumedAt, fingerprint: fingerprintOf(context.pull) });
}

/** Tools open a whole stack at once, and each layer takes its reviewers from the one below, so that must go first. */
async function waitsForStack({ database, queue, clock }: Services, event: Payloads["pull"]): Promise<boolean> {
  const { below, invitedAt, repositoryId } = event;
  if (!below || invitedAt === undefined || below.waits >= MAX_STACK_WAITS) return false;
  const state = (await findPullStates(database.sql, repositoryId, [below.number])).get(below.number);
  if (state && (state.served || state.held || state.createdAt < clock() - MINUTE)) return false;
  await queue.add(later(job("pull", { ...event, below: { ...below, waits: below.waits + 1 } }), STACK_WAIT));
  return true;
}
