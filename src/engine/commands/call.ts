import type { PullContext } from "../../bot/pull-context.js";

/** One use of a command. */
export interface Call {
  context: PullContext;
  /** The same for every delivery of this command in this comment. */
  occasion: string;
  commentId: number;
  isWriter: boolean;
  isAuthor: boolean;
}

export interface Outcome {
  /** Markdown. Without it, the reaction is the whole answer. */
  reply?: string;
  refused?: boolean;
}

export function refusal(reply: string): Outcome {
  return { reply, refused: true };
}
