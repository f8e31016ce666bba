import type { DecisionLog } from "../engine/pull-context.js";
import type { ThreadComment } from "../github/thread.js";
import { isBot } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { MINUTE, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { FactsProvider } from "../policy/facts.js";
import {
  AUTOMATIC,
  type DecisionRecord,
  emptyDecision,
  type LoggedDecision,
  replacedIn,
  withPresentLogins,
} from "../policy/review-state/decision-log.js";
import type { ReplacementReason } from "../policy/types.js";
import type { OwnComment } from "./comment-header.js";
import type { Session } from "./session.js";

/** Those that this run has made, which outlive each look at the pull request. */
export interface RunDecisions {
  decisions: LoggedDecision[];
}

type Request = PullSnapshot["requests"][number];

const FOLLOW_UP = "follow-up:";
/** A command's run starts within this time. */
const COMMAND_DELAY = 15 * MINUTE;

/** Every earlier decision, from the comments, this run and the timeline. It marks the bot's requests in `pull` as such. */
export function recall(
  pull: PullSnapshot,
  sources: Session & { thread: readonly ThreadComment[]; comments: OwnComment[]; run: RunDecisions; isQuiet: boolean },
): LoggedDecision[] {
  const { viewer, thread, comments, run, isQuiet } = sources;
  const completed = (record: DecisionRecord): LoggedDecision => ({ ...record, id: 0, completed: true });
  const written = comments.flatMap(({ decisions }) => decisions).map(completed);
  const byTrigger = new Map([...run.decisions, ...written].map((record) => [record.trigger, record]));
  const logged = withPresentLogins([...byTrigger.values()], pull);

  // A person's token makes requests in their name, so without a log nothing tells those from their own. One that was
  // removed is then taken for the bot's, since asking someone else in its place would be the worse mistake.
  const byViewer = pull.requests.filter(({ by }) => by === viewer.login);
  const picked = logged.flatMap(({ decision }) => decision.picks.map(({ login }) => login));
  const areAllOwn = isBot(viewer.login) || (isQuiet && byViewer.some(({ removedAt }) => removedAt !== undefined));
  const own = byViewer.filter(({ reviewer }) => areAllOwn || picked.includes(reviewer));
  const commandTimes = thread.flatMap(({ at, hasOwnReaction }) => (hasOwnReaction ? at : []));
  const inferred = roundsInTimeline(pull, own, logged, commandTimes).map(completed);
  if (!isBot(viewer.login))
    for (const request of own) Object.assign(request, { by: "reviewgraph[bot]", automatic: true });

  // Follow-ups are numbered by counting them, and one that said nothing was never written down.
  const last = Math.max(0, ...logged.map(({ trigger }) => Number(trigger.split(FOLLOW_UP)[1] ?? 0)));
  const unwritten = Array.from({ length: last }, (_, position) => `${FOLLOW_UP}${position + 1}`)
    .filter((trigger) => !byTrigger.has(trigger))
    .map((trigger) =>
      completed({ trigger, mode: "answer", goal: { kind: "fill" }, madeAt: 0, decision: emptyDecision() }),
    );
  return [...unwritten, ...logged, ...inferred].sort((first, second) => first.madeAt - second.madeAt);
}

/** In memory. A decision reaches GitHub with the comment that explains it. */
export function runLog(
  run: RunDecisions,
  recalled: LoggedDecision[],
  provider: FactsProvider,
  readIds: () => Promise<ReadonlyMap<Login, number> | undefined>,
): DecisionLog {
  const decisions = new Map(recalled.map((decision) => [decision.trigger, decision]));
  const put = (trigger: string, decision: LoggedDecision | undefined): void => {
    if (decision) decisions.set(trigger, decision);
    else decisions.delete(trigger);
    run.decisions = [...run.decisions.filter((other) => other.trigger !== trigger), ...(decision ? [decision] : [])];
  };
  const save: DecisionLog["save"] = async (record) => {
    const ids = await readIds();
    const identified = <Person extends { login: Login }>(person: Person): Person => ({
      ...person,
      id: ids?.get(person.login),
    });
    const { candidates, picks } = record.decision;
    const decision = { ...record.decision, candidates: candidates.map(identified), picks: picks.map(identified) };
    put(record.trigger, { ...record, decision, id: 0, completed: false });
    return decisions.get(record.trigger)!;
  };
  return {
    list: async () => [...decisions.values()],
    save,
    saveExclusively: async (decide) => save(await decide(provider)),
    complete: async (decision) => put(decision.trigger, { ...decision, completed: true }),
    discard: async ({ trigger }) => put(trigger, undefined),
  };
}

/**
 * The rounds that the timeline shows and `logged` does not: with `comment: false`, that is all of them. `own` are the
 * bot's requests, oldest first, and `commandTimes` are when the commands that it answered were written.
 */
function roundsInTimeline(
  pull: PullSnapshot,
  own: readonly Request[],
  logged: readonly DecisionRecord[],
  commandTimes: readonly Time[],
): DecisionRecord[] {
  const isLogged = (login: Login): boolean =>
    logged.some(({ decision }) => decision.picks.some((pick) => pick.login === login));
  const unexplained = new Set(own.filter(({ reviewer }) => !isLogged(reviewer)));
  const round = (trigger: string, madeAt: Time, requests: readonly Request[]): DecisionRecord => {
    const picks = requests.map(({ reviewer }) => ({ login: reviewer, basis: { kind: "rank" as const } }));
    return { trigger, mode: "request", goal: { kind: "fill" }, madeAt, decision: { ...emptyDecision(), picks } };
  };
  const reasonFor = ({ reviewer, removedBy, removedAt }: Request): ReplacementReason | undefined => {
    if (removedAt === undefined) {
      const isThere = pull.requested.includes(reviewer) || pull.reviews.some((review) => review.by === reviewer);
      return isThere ? undefined : "no-access";
    }
    if (removedBy === reviewer) return "declined";
    if (!own.some((request) => request.by === removedBy)) return undefined;
    return commandTimes.some((at) => at <= removedAt && removedAt - at < COMMAND_DELAY) ? "reroll" : "silent";
  };

  const replaced = logged.flatMap(({ decision }) => replacedIn(decision));
  const handovers = pull.requests.flatMap((request): DecisionRecord[] => {
    const { reviewer: login, at, removedAt = at } = request;
    const reason = replaced.includes(login) ? undefined : reasonFor(request);
    if (!reason) return [];
    // The bot asks a substitute just before it removes someone, but only after they have stepped down by themselves.
    const isBotsDoing = reason === "reroll" || reason === "silent";
    const [from, to] = isBotsDoing ? [removedAt - MINUTE, removedAt] : [removedAt, Infinity];
    const substitute = [...unexplained].find((other) => other.at > at && from <= other.at && other.at <= to);
    if (!substitute && !isBotsDoing) return [];
    unexplained.delete(substitute!);
    const trigger = `${reason === "reroll" ? "command" : "timeline"}:${login}`;
    const record = round(trigger, substitute?.at ?? removedAt, substitute ? [substitute] : []);
    record.decision.replacements = [{ login, reason, substitutes: substitute ? [substitute.reviewer] : [] }];
    return [{ ...record, goal: { kind: "replace", people: [login], reason } }];
  });
  const [first] = unexplained;
  const trigger = logged.some((record) => record.trigger === AUTOMATIC) ? "timeline" : AUTOMATIC;
  return [...(first ? [round(trigger, first.at, [...unexplained])] : []), ...handovers];
}

/** Whether only the timeline knows of it. */
export function isInferred({ decision }: DecisionRecord): boolean {
  return decision.picks.length > 0 && decision.candidates.length === 0;
}
