// A token's decision log. It lives on GitHub: in a hidden header of the bot's own comments and, where there is no such
// comment, in the timeline of its requests.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import type { ThreadComment } from "../github/thread.js";
import type { Account, PullSnapshot } from "../history/snapshot.js";
import { MINUTE, type Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { AUTOMATIC, type DecisionRecord, replacedIn } from "../policy/decision-log.js";
import type { Decision, ReplacementReason } from "../policy/types.js";

export interface OwnComment {
  id: number;
  slot: string;
  /** What readers see. */
  text: string;
  decisions: DecisionRecord[];
}

type Request = PullSnapshot["requests"][number];

/** Only the very start of a comment is read, and the bot always writes both lines, so no quoted text can stand there. */
const HEADER = /^<!-- reviewgraph (\S+) -->\r?\n(?:<!-- log ([\w+/=]*) -->\r?\n)?/;
/** Half of what GitHub allows a comment. */
const MAX_LOG_LENGTH = 32_000;
const MAX_LOG_BYTES = 4 * 2 ** 20;
/** A command's run starts within this time. */
const COMMAND_DELAY = 15 * MINUTE;

const list = z.array(z.looseObject({ login: z.string() }));
const logSchema = z.array(
  z.looseObject({
    trigger: z.string(),
    mode: z.enum(["request", "suggest"]),
    madeAt: z.number(),
    goal: z.looseObject({ kind: z.string() }),
    decision: z.looseObject({ candidates: list, picks: list, teamPicks: z.array(z.string()) }),
  }),
);

/** Anyone can read the header, so `decisions` must be redacted for the repository's readers. */
export function commentBody(slot: string, text: string, decisions: readonly DecisionRecord[]): string {
  const log = decisions.length > 0 ? deflateRawSync(JSON.stringify(decisions)).toString("base64") : "";
  // The first round and the latest matter most, and the timeline still has the requests of the others.
  if (log.length > MAX_LOG_LENGTH)
    return commentBody(slot, text, decisions.toSpliced(Math.min(1, decisions.length - 1), 1));
  return `<!-- reviewgraph ${slot} -->\n<!-- log ${log} -->\n${text}`;
}

/** Oldest first. A log that someone else has edited, or that cannot be read, counts as empty. */
export function ownComments(thread: readonly ThreadComment[], viewer: Account): OwnComment[] {
  return thread.flatMap(({ id, body, isOwn, editorId = viewer.id }) => {
    const [header, slot, log] = (isOwn && HEADER.exec(body)) || [];
    if (!header || !slot) return [];
    return { id, slot, text: body.slice(header.length), decisions: log && editorId === viewer.id ? readLog(log) : [] };
  });
}

function readLog(log: string): DecisionRecord[] {
  try {
    const json = inflateRawSync(Buffer.from(log, "base64"), { maxOutputLength: MAX_LOG_BYTES }).toString();
    return logSchema.parse(JSON.parse(json)) as unknown as DecisionRecord[];
  } catch {
    return [];
  }
}

export function emptyDecision(): Decision {
  return {
    ranker: "blend",
    candidates: [],
    picks: [],
    teamPicks: [],
    assignees: [],
    warnings: [],
    filesPartial: false,
  };
}

/**
 * The rounds that the timeline shows and `logged` does not: with `comment: false`, that is all of them. `own` are the
 * bot's requests, oldest first, and `commandTimes` are when the commands that it answered were written.
 */
export function roundsInTimeline(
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
