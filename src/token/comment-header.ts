// The hidden header of the bot's own comments. With no database, this is where the bot keeps its decisions.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import type { ThreadComment } from "../github/thread.js";
import type { Account } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Audience } from "../policy/output/audience.js";
import { redact } from "../policy/output/redact.js";
import type { Observations } from "../policy/review-state/activity.js";
import {
  type DecisionRecord,
  emptyDecision,
  isNews,
  type LoggedDecision,
  ranksPeople,
} from "../policy/review-state/decision-log.js";
import type { Goal } from "../policy/types.js";

/**
 * A decision as a header stores it. `isPending` means that the run wrote it before calling GitHub, and may not have
 * finished.
 */
export type WrittenDecision = DecisionRecord & { isPending?: boolean };

export interface CommentHeader {
  decisions: WrittenDecision[];
  /** The head commit, and when it was pushed. Headers that older releases wrote do not have it. */
  head?: Observations["head"];
}

export interface OwnComment extends CommentHeader {
  id: number;
  /** Which of the bot's comments this is, such as "picks". A pull request has one comment for each slot. */
  slot: string;
  /** The comment's visible text, without the header. */
  text: string;
  /** Whether someone else edited it last. Its header then counts as empty. */
  isEdited: boolean;
}

/**
 * A header counts only at the very start of a comment. The bot always writes all three lines, so text that it quotes
 * from a user can never be taken for one of them.
 */
const HEADER = /^<!-- reviewgraph (\S+) -->\r?\n(?:<!-- log ([\w+/=]*) -->\r?\n(?:<!-- head (\w+) (\d+) -->\r?\n)?)?/;
/** The log may fill half of the 65,536 characters that GitHub allows in a comment. */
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

/** Returns `text` with the header before it. The decisions must have been redacted by `forReaders`. */
export function commentBody(slot: string, text: string, { decisions, head }: Required<CommentHeader>): string {
  const lines = [`reviewgraph ${slot}`, `log ${encode(decisions)}`, `head ${head.sha} ${head.pushedAt}`];
  return lines.map((line) => `<!-- ${line} -->\n`).join("") + text;
}

function encode(decisions: readonly WrittenDecision[]): string {
  return decisions.length > 0 ? deflateRawSync(JSON.stringify(decisions)).toString("base64") : "";
}

/** Returns the decisions cut down to what later runs need, and redacted for `audience`. */
export function forReaders(decisions: readonly LoggedDecision[], audience: Audience): WrittenDecision[] {
  const kept: WrittenDecision[] = [];
  for (const decision of decisions.filter(({ mode }) => mode !== "answer")) {
    const told = redacted(decision, audience);
    // A follow-up that again found nobody is dropped. Otherwise every run would make the log longer.
    if (!told.trigger.startsWith("follow-up:") || !ranksPeople(told.goal) || isNews(told, kept)) kept.push(told);
  }
  // If the log is too long, the oldest decisions after the first are dropped. Their picks then count as chosen by a
  // person.
  while (encode(kept).length > MAX_LOG_LENGTH) kept.splice(Math.min(1, kept.length - 1), 1);
  return kept;
}

function redacted(logged: LoggedDecision, audience: Audience): WrittenDecision {
  const { trigger, mode, goal, madeAt, decision, completed } = logged;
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
  // The goal must not give away a reason that the replacements withhold.
  const reason = replacements?.[0]?.reason ?? "unavailable";
  return {
    trigger,
    mode,
    goal: goal.kind === "replace" ? ({ ...goal, reason } as Goal) : goal,
    madeAt,
    decision: { ...emptyDecision(), ...kept },
    ...(!completed && { isPending: true }),
  };
}

/** Returns the bot's own comments, oldest first. A log that cannot be read counts as empty. */
export function ownComments(thread: readonly ThreadComment[], viewer: Account): OwnComment[] {
  return thread.flatMap(({ id, body, isOwn, editorId = viewer.id }): OwnComment | [] => {
    const [header, slot, log, sha, pushedAt] = (isOwn && HEADER.exec(body)) || [];
    if (!header || !slot) return [];
    const comment = { id, slot, text: body.slice(header.length), isEdited: editorId !== viewer.id, decisions: [] };
    if (comment.isEdited) return comment;
    return { ...comment, decisions: readLog(log), head: sha ? { sha, pushedAt: Number(pushedAt) } : undefined };
  });
}

/**
 * Tells whether the decisions in these comments were all recorded by an older release, whose headers have no `head`.
 */
export function areFromOldRelease(comments: readonly OwnComment[]): boolean {
  return comments.some(({ decisions }) => decisions.length > 0) && comments.every(({ head }) => !head);
}

/** Tells whether the app has commented. Its headers have only the first line, since it keeps its log in a database. */
export function hasAppComment(thread: readonly ThreadComment[]): boolean {
  return thread.some(({ body, isOwn, isByApp }) => {
    const header = isByApp && !isOwn && HEADER.exec(body);
    return header && header[2] === undefined;
  });
}

function readLog(log: string = ""): WrittenDecision[] {
  try {
    const json = inflateRawSync(Buffer.from(log, "base64"), { maxOutputLength: MAX_LOG_BYTES }).toString();
    return logSchema.parse(JSON.parse(json)) as unknown as WrittenDecision[];
  } catch {
    return [];
  }
}
