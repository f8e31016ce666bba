import type { Login } from "../../history/types.js";
import type { Deed } from "./activity-log.js";

/**
 * How a person goes about reviewing, whichever pull request is being ranked. Someone who reviews all comers is a better
 * bet for a stranger's change than their share suggests, and someone who reviews two colleagues is a worse one.
 */
export class Manner {
  /** Counts of other people's pull requests. */
  readonly reviewed: number = 0;
  private joined = 0;
  private deedsForOthers = 0;
  private ownDeeds = 0;
  private readonly reviewedByAuthor = new Map<Login, number>();

  constructor(private readonly deeds: Deed[]) {
    const joined = new Set<number>();
    const reviewed = new Set<number>();
    for (const { by, author, pull, kind } of deeds) {
      if (by === author) this.ownDeeds++;
      if (by === author || kind === "committed") continue;
      this.deedsForOthers += 1;
      if (!joined.has(pull)) this.joined += 1;
      joined.add(pull);
      if (kind !== "reviewed" || reviewed.has(pull)) continue;
      reviewed.add(pull);
      this.reviewed += 1;
      this.reviewedByAuthor.set(author, (this.reviewedByAuthor.get(author) ?? 0) + 1);
    }
  }

  authors(): number {
    let authors = 0;
    for (const count of this.reviewedByAuthor.values()) authors += Math.min(1, count);
    return authors;
  }

  // Each ratio below starts from a few imagined cases, so that a short record says little.

  authorsPerReview(): number {
    return (this.authors() + 1) / (this.reviewed + 3);
  }

  /** The chance that two of their reviews were for the same author. */
  loyalty(): number {
    const pairs = (count: number): number => count * Math.max(0, count - 1);
    let sameAuthor = 0;
    for (const count of this.reviewedByAuthor.values()) sameAuthor += pairs(count);
    return (sameAuthor + 0.3) / (pairs(this.reviewed) + 3);
  }

  shareOnOwnWork(): number {
    return (this.ownDeeds + 1) / (this.deeds.length + 2);
  }

  deedsPerJoined(): number {
    return (this.deedsForOthers + 2) / (this.joined + 1);
  }

  reviewedPerJoined(): number {
    return (this.reviewed + 1) / (this.joined + 2);
  }
}
