// Reconstructs the decisions that no header records. A header needs a comment, and the bot never comments just to store
// one. So there is no record if the first decision picked nobody, or if the config has `comment: false`.

import { USUAL_WAITS } from "../engine/ensure-reviewers.js";
import { isBot } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { MINUTE, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { AUTOMATIC, type DecisionRecord, emptyDecision, replacedIn } from "../policy/review-state/decision-log.js";
import { PROMPT_WITHIN, type ReviewStateInput, reviewState } from "../policy/review-state/review-state.js";
import type { ReplacementReason } from "../policy/types.js";

type Request = PullSnapshot["requests"][number];

/** The trigger of a decision that only marks when the bot began to follow a pull request. */
const OPENING = "opening";
/** A command's run starts within this time. */
const COMMAND_DELAY = 15 * MINUTE;

/**
 * Returns the first decision that the app would have recorded where people chose all the reviewers. It picks nobody,
 * and only its time matters: a reviewer who is removed after that time is not replaced. If the pull request is new or
 * short of reviewers, the real first decision is still to come, and this returns at most a marker of when the bot began
 * to follow it.
 */
export function emptyFirstDecision(input: ReviewStateInput): DecisionRecord[] {
  const { pull, config, decisions, installedAt, now } = input;
  if (!config || config.mode === "off" || decisions.some(({ trigger }) => trigger === AUTOMATIC)) return [];
  const { search, readyAt } = reviewState(input).state;
  if (search?.kind !== "fill") return [];
  const firstChange = pull.timeline.find(({ kind }) => kind === "ready" || kind === "drafted");
  const firstReadyAt = firstChange?.kind === "ready" ? firstChange.at : pull.createdAt;
  const isSinceFirst = firstReadyAt > installedAt && readyAt === pull.readyAt;
  const followedFrom = isSinceFirst ? firstReadyAt : readyAt;
  // The run that an opening starts makes the first decision itself.
  if (input.observations?.invitedAt !== undefined && followedFrom === readyAt && now - readyAt < PROMPT_WITHIN)
    return [];

  const madeAt = Math.min(now, followedFrom + USUAL_WAITS.openingWait);
  const first = {
    trigger: AUTOMATIC,
    mode: config.mode,
    goal: { kind: "fill" as const },
    madeAt,
    decision: emptyDecision(),
  };
  const isComplete =
    installedAt > 0 &&
    now - madeAt > PROMPT_WITHIN &&
    !reviewState({ ...input, decisions: [first, ...decisions] }).state.search;
  if (isComplete) return [first];
  return decisions.some(({ trigger }) => trigger === OPENING) ? [] : [{ ...first, trigger: OPENING }];
}

/**
 * With `comment: false`, the bot's requests are the only trace that it leaves. This returns decisions for those that its
 * account has made since the installation and that `logged` lacks, so that they can still be rerolled and replaced.
 * `commandTimes` are when the commands that it answered were written.
 */
export function decisionsWithoutComments(
  pull: PullSnapshot,
  logged: readonly DecisionRecord[],
  { viewer, installedAt, commandTimes }: { viewer: Login; installedAt: Time; commandTimes: readonly Time[] },
): DecisionRecord[] {
  if (!isBot(viewer) || (pull.readyAt <= installedAt && commandTimes.length === 0)) return [];
  const picked = logged.flatMap(({ decision }) => decision.picks.map(({ login }) => login));
  const isNewPick = ({ by, reviewer, at }: Request): boolean =>
    by === viewer &&
    at > installedAt &&
    !picked.includes(reviewer) &&
    !pull.reviews.some((review) => review.by === reviewer && review.at <= at);
  const unexplained = new Set(pull.requests.filter(isNewPick));
  const recordOf = (trigger: string, madeAt: Time, requests: readonly Request[]): DecisionRecord => {
    const picks = requests.map(({ reviewer }) => ({ login: reviewer, basis: { kind: "rank" as const } }));
    return { trigger, mode: "request", goal: { kind: "fill" }, madeAt, decision: { ...emptyDecision(), picks } };
  };
  const reasonFor = ({ reviewer, removedBy, removedAt }: Request): ReplacementReason | undefined => {
    if (removedBy === reviewer) return "declined";
    if (removedBy !== viewer) return undefined;
    return commandTimes.some((at) => at <= removedAt! && removedAt! - at < COMMAND_DELAY) ? "reroll" : "silent";
  };

  const replaced = logged.flatMap(({ decision }) => replacedIn(decision));
  const handOvers = pull.requests.flatMap((request, position): DecisionRecord[] => {
    const { reviewer: login, removedAt = 0 } = request;
    const reason = replaced.includes(login) ? undefined : reasonFor(request);
    if (!reason) return [];
    // The bot asks a substitute just before it removes a reviewer. If the reviewer declined, the request comes
    // afterwards.
    const [from, to] = reason === "declined" ? [removedAt, Infinity] : [removedAt - MINUTE, removedAt];
    const substitutes = pull.requests
      .slice(position + 1)
      .filter((other) => unexplained.has(other) && from <= other.at && other.at <= to)
      .slice(-1);
    if (substitutes.length === 0 && reason === "declined") return [];
    unexplained.delete(substitutes[0]!);
    const trigger = `${reason === "reroll" ? "command" : "requests"}:${login}`;
    const record = recordOf(trigger, Math.max(removedAt, substitutes[0]?.at ?? 0), substitutes);
    record.decision.replacements = [{ login, reason, substitutes: substitutes.map(({ reviewer }) => reviewer) }];
    return [{ ...record, goal: { kind: "replace", people: [login], reason } }];
  });
  const [first] = unexplained;
  const isFirst = pull.readyAt > installedAt && logged.every(({ trigger }) => trigger !== AUTOMATIC);
  return [...(first ? [recordOf(isFirst ? AUTOMATIC : "requests", first.at, [...unexplained])] : []), ...handOvers];
}
