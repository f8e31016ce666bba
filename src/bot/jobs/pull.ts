import { isOwedRound } from "../../engine/owed.js";
import { findBegunRound } from "../../engine/past-rounds.js";
import { pickCount } from "../../engine/retries.js";
import { runRound } from "../../engine/round.js";
import { findSkip } from "../../engine/skipping.js";
import { changesConfig } from "../../github/config-files.js";
import { discardDecision } from "../../store/decisions.js";
import { isOwnRequest } from "../../store/history/own-requests.js";
import { findPullStates, markHeld } from "../../store/history/pull-state.js";
import { queueCheck, reportNoConfigInForce } from "../config-checks.js";
import { type PullContext, readPullContext } from "../pull-context.js";
import type { Services } from "../services.js";
import { job, later, type Payloads } from "./catalogue.js";

const AUTOMATIC = "automatic";

/** Stores a pull request as it is now, and gives it its one automatic round of requests if that is due. */
export async function handlePull(services: Services, notice: Payloads["pull"]): Promise<void> {
  const { sql } = services.database;
  if (notice.requestedByApp && (await isOwnRequest(sql, notice, notice.requestedByApp))) return;
  const context = await readPullContext(services, notice);
  if (!context || context.repository.archived) return;
  if (notice.newCommits && changesConfig(context.pull.files)) await queueCheck(context, context.pull.headSha);
  await serve(context, notice);
}

async function serve(context: PullContext, notice: Payloads["pull"]): Promise<void> {
  const { services, repository, pull, config } = context;
  const { database, queue, pacing } = services;
  const state = (await findPullStates(database.sql, repository.id, [pull.number])).get(pull.number)!;
  if (state.served || config?.mode === "off") return;
  const times = { now: services.clock(), installedAt: repository.installedAt, invitedAt: notice.invitedAt };
  const owed = isOwedRound(pull, state, times);
  if (!config) {
    if (!owed) return;
    await markHeld(database.sql, repository.id, [pull.number]);
    return reportNoConfigInForce(context);
  }

  const mustFinish = state.interrupted && (await findBegunRound(context, AUTOMATIC));
  if (!mustFinish) {
    if (pull.closedAt !== undefined) return;
    if (await findSkip(context, config)) return markHeld(database.sql, repository.id, [pull.number]);
    if (!owed) return;
    const wait = notice.waited ? 0 : await waitForOtherRequests(context, notice);
    if (wait > 0) return queue.add(later(job("pull", { ...notice, waited: true }), wait));
  }
  const { id, decision } = await runRound(context, config, {
    occasion: AUTOMATIC,
    goal: { kind: "fill" },
    mode: config.mode,
  });
  const foundNobody = pickCount(decision) === 0 && decision.candidates.every(({ exclusion }) => exclusion);
  if (foundNobody && repository.syncedAt === null) {
    await discardDecision(database.sql, id);
    await queue.add(later(job("pull", { ...notice, awaitsBackfill: true }), pacing.backfillWait));
  }
}

/** How much longer to wait for requests that trail the opening, which must be counted. */
async function waitForOtherRequests(context: PullContext, notice: Payloads["pull"]): Promise<number> {
  const { services, client, repository, pull, codeownersFile } = context;
  const { openingWait, codeownersWait } = services.pacing;
  const codeowners = await services.codeowners.of(client, repository, codeownersFile);
  const wait = pull.files.some((file) => codeowners?.ownersOf(file).length) ? codeownersWait : openingWait;
  if (services.clock() - pull.readyAt >= wait) return 0;
  // The job for an opening was already queued that much later.
  return notice.invitedAt === undefined ? wait : wait - openingWait;
}
