import type { PullContext } from "../bot/pull-context.js";
import { addAssignees, removeReviewers, requestReviewers } from "../github/review-requests.js";
import type { Config } from "../policy/config/schema.js";
import { decide } from "../policy/decide.js";
import type { Decision, Goal } from "../policy/types.js";
import {
  completeDecision,
  type DecisionMode,
  type DecisionRecord,
  type StoredDecision,
  saveDecision,
  whilePicking,
} from "../store/decisions.js";
import { saveOwnRequests } from "../store/history/own-requests.js";
import { ensureComment } from "./ensure-comment.js";
import { picksComment } from "./messages/picks-comment.js";
import { decisionsOn } from "./past-rounds.js";
import { keepOnly, landedOn, mergeTries, pickCount, remainingGoal, replacedBy } from "./retries.js";
import { ReviewerSelection } from "./reviewer-selection.js";

export interface RoundSpec {
  occasion: string;
  goal: Goal;
  mode: Exclude<DecisionMode, "answer">;
}

// Each further try rules out at least one more person.
const MAX_TRIES = 10;
const STATUSES_READ = 10;

/**
 * Picks reviewers, asks them, and explains it. The decision is recorded before anything is done on GitHub, so a round
 * that was cut off is finished, not repeated.
 */
export async function runRound(context: PullContext, config: Config, spec: RoundSpec): Promise<StoredDecision> {
  const { services, client, address, pull } = context;
  const { sql } = services.database;
  const others = await decisionsOn(context);
  const earlier = others.find(({ occasion }) => occasion === spec.occasion);
  if (earlier?.completed) return earlier;

  const finished = others.filter((other) => other.completed);
  const selection = await ReviewerSelection.begin(context, config);
  selection.reviewers = { ...selection.reviewers, replaced: finished.flatMap(replacedBy) };
  const stored = await pickAndRequest(context, selection, { ...spec, goal: earlier?.goal ?? spec.goal }, earlier);
  const { decision, goal, mode } = stored;
  if (mode === "request") {
    const replaced = replacedBy(stored).filter((login) => pull.requested.includes(login));
    await removeReviewers(client, address, replaced);
    await addAssignees(client, address, decision.assignees);
  }
  // A command that adds nobody is told why in a reply of its own.
  const changesComment = pickCount(decision) > 0 || (goal.kind === "fill" && decision.warnings.length > 0);
  if (config.comment && mode !== "shadow" && changesComment) {
    await ensureComment(context, "picks", picksComment([...finished, stored], context, services.settings));
  }
  await completeDecision(sql, stored.id);
  services.metrics.decisions.inc({ mode });
  services.log.info({ decisionId: stored.id, mode, picks: decision.picks.length }, "Decided");
  return stored;
}

async function pickAndRequest(
  context: PullContext,
  selection: ReviewerSelection,
  spec: RoundSpec,
  earlier: StoredDecision | undefined,
): Promise<StoredDecision> {
  const { services, repository, address, pull } = context;
  const { database } = services;
  const record = (decision: Decision): DecisionRecord => ({
    repositoryId: repository.id,
    number: address.number,
    ...spec,
    madeAt: earlier?.madeAt ?? services.clock(),
    decision,
  });
  let stored = earlier;
  let kept = earlier && keepOnly(earlier.decision, landedOn(pull));

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const goal = remainingGoal(spec.goal, kept);
    if (!goal || (kept && pull.closedAt !== undefined)) break;
    const latest = await whilePicking(database, repository.installationId, async (sql) => {
      const decision = decide(await selection.input(sql, goal));
      stored = await saveDecision(sql, repository.installationId, record(mergeTries(kept, decision)));
      return decision;
    });
    if (await findsFault(selection, latest)) continue;
    if (spec.mode !== "request" || (await requestAll(context, selection, latest))) return stored!;
    const { requested, requestedTeams } = selection.reviewers;
    kept = mergeTries(kept, keepOnly(latest, { people: requested, teams: requestedTeams }));
  }
  const settled = kept ?? keepOnly(stored!.decision, { people: [], teams: [] });
  return saveDecision(database.sql, repository.installationId, record(settled));
}

/** Whether GitHub knows a reason against one of the picks. The runners-up's statuses come in the same call. */
async function findsFault(selection: ReviewerSelection, decision: Decision): Promise<boolean> {
  const picked = decision.picks.map(({ login }) => login);
  if (picked.length === 0) return false;
  const runnersUp = decision.candidates.filter(({ exclusion }) => !exclusion).slice(0, STATUSES_READ);
  const [busy, accessChanged] = await Promise.all([
    selection.checkStatus([...picked, ...runnersUp.map(({ login }) => login)]),
    selection.checkAccess(picked),
  ]);
  return accessChanged || busy.some((login) => picked.includes(login));
}

/** Returns whether GitHub took every pick, and tells the selection who was taken and who refused. */
async function requestAll(context: PullContext, selection: ReviewerSelection, decision: Decision): Promise<boolean> {
  const { services, client, address } = context;
  const people = decision.picks.map(({ login }) => login);
  const accepted = await requestReviewers(client, address, { people, teams: decision.teamPicks });
  const ids = accepted.people.flatMap((login) => selection.directory.ids.get(login) ?? []);
  await saveOwnRequests(services.database, address, ids, services.clock());

  const refused = people.filter((login) => !accepted.people.includes(login));
  const refusedTeams = decision.teamPicks.filter((slug) => !accepted.teams.includes(slug));
  const before = selection.reviewers;
  selection.reviewers = {
    ...before,
    requested: [...before.requested, ...accepted.people],
    requestedTeams: [...before.requestedTeams, ...accepted.teams],
    refused: [...before.refused, ...refused],
    removedTeams: [...before.removedTeams, ...refusedTeams],
  };
  return refused.length + refusedTeams.length === 0;
}
