// The hidden header of the bot's own comments, in which a token keeps its decisions.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import type { ThreadComment } from "../github/thread.js";
import type { Account } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Audience } from "../policy/output/audience.js";
import { redact } from "../policy/output/redact.js";
import {
  type DecisionRecord,
  emptyDecision,
  type LoggedDecision,
  ranksPeople,
} from "../policy/review-state/decision-log.js";

export interface OwnComment {
  id: number;
  slot: string;
  /** What readers see. */
  text: string;
  decisions: DecisionRecord[];
}

/** Only the very start of a comment is read, and the bot always writes both lines, so no quoted text can stand there. */
const HEADER = /^<!-- reviewgraph (\S+) -->\r?\n(?:<!-- log ([\w+/=]*) -->\r?\n)?/;
/** Half of what GitHub allows a comment. */
const MAX_LOG_LENGTH = 32_000;
const MAX_LOG_BYTES = 4 * 2 ** 20;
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

/** Anyone who can read the comment can read its header, so `audience` is the comment's. */
export function commentBody(
  slot: string,
  text: string,
  decisions: readonly LoggedDecision[],
  audience: Audience,
): string {
  const kept = decisions.map((decision) => forReaders(decision, audience));
  const encode = (): string => (kept.length > 0 ? deflateRawSync(JSON.stringify(kept)).toString("base64") : "");
  // The first round and the latest matter most, and the timeline still has the requests of the others.
  while (encode().length > MAX_LOG_LENGTH) kept.splice(Math.min(1, kept.length - 1), 1);
  return `<!-- reviewgraph ${slot} -->\n<!-- log ${encode()} -->\n${text}`;
}

/** Only what later runs need, and only what the comment's readers may know. */
function forReaders({ trigger, mode, goal, madeAt, decision }: LoggedDecision, audience: Audience): DecisionRecord {
  const told = redact(decision, audience);
  const idOf = (login: Login): number | undefined => decision.candidates.find((other) => other.login === login)?.id;
  const candidates = told.candidates
    .filter(({ login, exclusion }) => exclusion === "refused" || told.picks.some((pick) => pick.login === login))
    .map(({ login, evidence, exclusion, reason }) => ({
      id: idOf(login),
      login,
      reason,
      score: 0,
      evidence,
      exclusion,
    }));
  const picks = told.picks.map((pick) => ({ ...pick, id: idOf(pick.login) }));
  const { ranker, teamPicks, vacancies, replacements, takesOneReviewer } = told;
  const kept = { ranker, candidates, picks, teamPicks, vacancies, replacements, takesOneReviewer };
  // Only a reminder's goal is read again, and the others can say why someone was replaced.
  return {
    trigger,
    mode,
    goal: ranksPeople(goal) ? { kind: "fill" } : goal,
    madeAt,
    decision: { ...emptyDecision(), ...kept },
  };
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
