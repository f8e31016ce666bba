import type { Account } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { PullContext } from "../pull-context.js";
import type { Command } from "../syntax/parse.js";

/** A command, and the comment that it stands in. */
export interface CommandComment {
  commentId: number;
  person: Account;
  /** When the comment was written or last edited. */
  at: Time;
  command: Command;
}

/** One use of a command. */
export interface Call extends CommandComment {
  context: PullContext;
  /** The same for every delivery of this command in this comment. */
  trigger: string;
  isWriter: boolean;
  isAuthor: boolean;
}

export interface CommandResult {
  /** Markdown. Without it, the reaction is the whole answer. */
  reply?: string;
  refused?: boolean;
}

export function refusal(reply: string): CommandResult {
  return { reply, refused: true };
}
