// The bot's comments on one pull request. Each carries the whole log in its header, so that deleting one loses nothing.

import { isDeepStrictEqual } from "node:util";
import { audienceOn } from "../engine/carry-out.js";
import { picksComment } from "../engine/messages/picks-comment.js";
import type { PullContext } from "../engine/pull-context.js";
import { createComment, deleteOwnComment, updateComment } from "../github/comments.js";
import type { PullName } from "../github/review-requests.js";
import { readThread } from "../github/thread.js";
import { DEFAULT_CONFIG } from "../policy/config/schema.js";
import type { Observations } from "../policy/review-state/activity.js";
import { pickCount } from "../policy/review-state/decision-log.js";
import {
  type CommentHeader,
  commentBody,
  forReaders,
  type OwnComment,
  ownComments,
  type WrittenDecision,
} from "./comment-header.js";
import { identityOf } from "./decision-log.js";
import type { Session } from "./session.js";

const PICKS = "picks";

export class Comments {
  private readonly address: PullName;

  constructor(
    private readonly session: Session,
    private readonly context: PullContext,
    private readonly comments: OwnComment[],
    private readonly options: { isDry: boolean; head: NonNullable<Observations["head"]> },
  ) {
    this.address = { ...session.repository, number: context.pull.number };
  }

  /**
   * Creates or edits the comment in `slot` so that it says `text`. Returns true if it wrote, or if a dry run would
   * have.
   */
  async ensure(slot: string, text: string): Promise<boolean> {
    const { client, viewer, reporter } = this.session;
    const { address } = this;
    const existing = this.comments.find((comment) => comment.slot === slot);
    const earlier = (await this.context.log.list()).filter(({ completed, mode }) => completed && mode !== "answer");
    const isDeleted = slot === PICKS && !existing && earlier.some(({ decision }) => pickCount(decision) > 0);
    if (existing?.text === text || isDeleted) return false;
    if (this.options.isDry) return true;

    // Commenting is a decision's last step, so no decision is pending any more.
    const { decisions, head } = await this.header();
    const header = { head, decisions: decisions.map(({ isPending: _, ...decision }) => decision) };
    if (existing) return this.rewrite(existing, text, header);
    const id = await createComment(client, address, commentBody(slot, text, header));
    if (id === undefined) {
      reporter.note(`GitHub refused a comment on #${address.number}: it is locked, or the token may not write.`);
      return false;
    }
    // Overlapping runs can each post a comment. They all keep the oldest one, and delete their own if it is not that
    // one.
    const posted = ownComments(await readThread(client, address), viewer).filter((comment) => comment.slot === slot);
    const oldest = posted[0] ?? { id, slot, text, isEdited: false, ...header };
    if (oldest.id !== id) await deleteOwnComment(client, address, id);
    this.comments.push(oldest);
    return true;
  }

  /**
   * Adds new decisions to the header of an existing comment, which notifies nobody. With `withHead`, it also saves the
   * header when only the head commit has changed.
   */
  async saveLog({ withHead = false } = {}): Promise<void> {
    const { context, comments, options } = this;
    const intact = comments.filter(({ isEdited }) => !isEdited);
    const home = intact.find(({ slot }) => slot === PICKS) ?? intact[0];
    const { config } = context;
    if (!home || options.isDry || !config || config.mode === "off" || config.mode === "shadow") return;
    const header = await this.header();
    const keyOf = (decision: WrittenDecision): string => `${identityOf(decision)} ${decision.isPending ?? false}`;
    const known = new Set(home.decisions.map(keyOf));
    const missing = header.decisions.filter((decision) => !known.has(keyOf(decision)));
    const isHeadNew = withHead && !isDeepStrictEqual(home.head, header.head);
    if (missing.length === 0 && !isHeadNew && !home.decisions.some(({ isPending }) => isPending)) return;

    // If finished picks are missing, an overlapping run has overwritten the comment, so its text is written again too.
    const lacksPicks = missing.some(({ isPending, decision }) => !isPending && pickCount(decision) > 0);
    const finished = (await context.log.list()).filter(({ completed }) => completed);
    const text =
      lacksPicks && home.slot === PICKS && config.comment
        ? picksComment(finished, await audienceOn(context, config), { ...context, config })
        : home.text;
    await this.rewrite(home, text, header);
  }

  private rewrite(comment: OwnComment, text: string, header: Required<CommentHeader>): Promise<boolean> {
    Object.assign(comment, header, { text, isEdited: false });
    return updateComment(this.session.client, this.address, comment.id, commentBody(comment.slot, text, header));
  }

  private async header(): Promise<Required<CommentHeader>> {
    const { context, options } = this;
    const decisions = (await context.log.list()).filter(({ mode }) => mode !== "shadow");
    const audience = await audienceOn(context, context.config ?? DEFAULT_CONFIG);
    return { decisions: forReaders(decisions, audience), head: options.head };
  }
}
