import type { Account } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { PullContext } from "../pull-context.js";
import type { Command } from "../syntax/parse.js";

/** A command, and the comment that holds it. */
export interface CommandComment {
  commentId: number;
  person: Account;
  /** When the comment was written or last edited. */
  at: Time;
  command: Command;
}

/** One use of a command, with who gave it and on which pull request. */
export interface Call extends CommandComment {
  context: PullContext;
  /** The key under which it is recorded. It is the same for every delivery of this command in this comment. */
  trigger: string;
  isWriter: boolean;
  isAuthor: boolean;
}

export interface CommandResult {
  /** The reply, in Markdown. If it is missing, the bot only reacts to the comment. */
  reply?: string;
  refused?: boolean;
}

export function refusal(reply: string): CommandResult {
  return { reply, refused: true };
}
