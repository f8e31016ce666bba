import { DAY, type Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import { sizeOf, writersOf } from "./traits.js";

export const NEVER: Time = -Infinity;

/** A request that went unanswered for this long counts as ignored. One that was withdrawn sooner does not count. */
const IGNORED_AFTER = 3 * DAY;

export interface CataloguedPerson {
  /**
   * Their number in order of arrival, for indexing arrays. No result may depend on it, since the order of arrival
   * varies.
   */
  id: number;
  login: Login;
  isHuman: boolean;
}

/** What one person did on one pull request, or was asked to. It makes no difference whether a bot did the asking. */
export class Participation {
  wrote = false;
  merged = false;
  /** Inline and conversation comments, on someone else's pull request. */
  comments = 0;
  /** How many things they did: commits, reviews, comments, and opening or merging it. */
  acts = 0;
  /** When they first reviewed it. */
  reviewedAt: Time = NEVER;
  /** When they last did anything on it. */
  lastSeenAt: Time = NEVER;
  /** When they were first asked to review, and when the last request was withdrawn or the pull request closed. */
  askedAt: Time = NEVER;
  askedUntil: Time = NEVER;

  constructor(
    readonly person: CataloguedPerson,
    readonly summary: PullSummary,
  ) {}

  get reviewed(): boolean {
    return this.reviewedAt > NEVER;
  }

  get answered(): boolean {
    return this.reviewed || this.comments > 0 || this.merged;
  }

  ignoredRequestBy(at: Time): boolean {
    return this.askedAt > NEVER && !this.answered && Math.min(at, this.askedUntil) - this.askedAt >= IGNORED_AFTER;
  }
}

/** A pull request, reduced to who took part in it and how. */
export class PullSummary {
  readonly number: number;
  readonly createdAt: Time;
  author!: CataloguedPerson;
  participations: Participation[] = [];
  /** How many people reviewed it, and how many were asked to. */
  reviewers = 0;
  asked = 0;
  hasComments = false;
  size: number = NaN;
  /** When its newest reviewer first reviewed or, with no reviews, when it opened. Its age is counted from then. */
  lastReviewerAt: Time = NEVER;
  /** Its keys for each `TRAIT`. */
  keys: string[][] = [];

  constructor(public pull: PullRequest) {
    this.number = pull.number;
    this.createdAt = pull.createdAt;
  }

  read(pull: PullRequest, personOf: (login: Login) => CataloguedPerson): void {
    const byLogin = new Map<Login, Participation>();
    const partOf = (login: Login, seenAt: Time = NEVER): Participation => {
      let participation = byLogin.get(login);
      if (!participation) {
        participation = new Participation(personOf(login), this);
        byLogin.set(login, participation);
      }
      participation.lastSeenAt = Math.max(participation.lastSeenAt, seenAt);
      if (seenAt > NEVER) participation.acts++;
      return participation;
    };
    const { author, closedAt } = pull;
    this.author = partOf(author, pull.createdAt).person;
    for (const writer of writersOf(pull)) partOf(writer).wrote = true;
    for (const { by, at } of pull.commits) partOf(by, at);
    for (const { by, at } of pull.reviews) {
      const participation = partOf(by, at);
      if (by !== author && !participation.reviewed) participation.reviewedAt = at;
    }
    for (const comments of [pull.comments, pull.reviewComments]) {
      for (const { by, at } of comments) partOf(by, at).comments += Number(by !== author);
    }
    if (pull.mergedBy !== undefined) partOf(pull.mergedBy, closedAt).merged = pull.mergedBy !== author;
    for (const { reviewer, at, removedAt = Infinity } of pull.requests ?? []) {
      if (reviewer === author) continue;
      const participation = partOf(reviewer);
      if (participation.askedAt === NEVER || at < participation.askedAt) participation.askedAt = at;
      participation.askedUntil = Math.max(participation.askedUntil, Math.min(removedAt, closedAt ?? Infinity));
    }

    const participations = [...byLogin.values()];
    this.pull = pull;
    this.participations = participations;
    this.reviewers = participations.filter(({ reviewed }) => reviewed).length;
    this.asked = participations.filter(({ askedAt }) => askedAt > NEVER).length;
    this.size = sizeOf(pull);
    this.hasComments = pull.comments.length + pull.reviewComments.length > 0;
    this.lastReviewerAt = participations.reduce(
      (latest, { reviewedAt }) => Math.max(latest, reviewedAt),
      pull.createdAt,
    );
  }
}
