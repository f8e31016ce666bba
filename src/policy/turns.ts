// Where each reviewer stands on a pull request, going by its timeline alone. The review state builds on this, and so
// does the load of a history file, which has no config and no decisions.

import { GHOST, isPersonIn } from "../history/people.js";
import type { PullCommit, PullSnapshot, SourcedReview, TimelineEvent } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Activity, Login, PullRequest, Review, ReviewRequest } from "../history/types.js";
import { type Agents, isAgent } from "./authors.js";

export type TurnStatus =
  /** They were asked, and have not reviewed since. */
  | "requested"
  /** They have reviewed, but gave no verdict. It is still their turn. */
  | "commented"
  /** They asked for changes, so it is the author's turn. */
  | "changes-requested"
  /** They asked for changes, and the author has pushed since. */
  | "addressed"
  /** Their approval no longer stands. */
  | "dismissed"
  | "approved"
  /** They removed their own request. */
  | "declined"
  /** Somebody else removed their request. */
  | "removed";

export interface Turn {
  login: Login;
  status: TurnStatus;
  /** When this status began. */
  since: Time;
  /** Their latest review that is more than a comment, unless it was dismissed. */
  verdict?: "approved" | "changes_requested";
}

/**
 * A pull request as GitHub or a history file gives it. A file lacks the optional fields, so its turns are less exact.
 */
export type PullWithTimeline = Omit<PullRequest, "reviews" | "requests"> &
  Partial<Pick<PullSnapshot, "requested" | "timeline" | "branchCommits">> & {
    reviews: PastReview[];
    requests?: (ReviewRequest & { removedBy?: Login })[];
  };

type Dismissal = Extract<TimelineEvent, { kind: "dismissed" }>;
type PastReview = Review & Partial<Pick<SourcedReview, "id" | "commitSha" | "isReply">>;

/** Returns those who have reviewed. A remark from someone whom nobody asked is no review. */
export function reviewersOn({ reviews, requests }: Pick<PullRequest, "reviews" | "requests">): Set<Login> {
  const wasAsked = (login: Login): boolean => requests?.some(({ reviewer }) => reviewer === login) ?? false;
  return new Set(reviews.filter(({ by, state }) => state !== "commented" || wasAsked(by)).map(({ by }) => by));
}

/** Returns those whose approval stands. A later comment or request leaves it standing, as on GitHub. */
export function approversOn({ reviews }: Pick<PullRequest, "reviews">): Login[] {
  const verdicts = new Map<Login, string>();
  // Some histories do not record verdicts, and there every review is taken for an approval.
  for (const { by, state = "approved" } of reviews) if (state !== "commented") verdicts.set(by, state);
  return [...verdicts.keys()].filter((login) => verdicts.get(login) === "approved");
}

/** Returns a turn for everyone who was asked or has reviewed, in the order in which they came to the pull request. */
export function turnsOn(pull: PullWithTimeline, config: Agents = { agents: [] }): Turn[] {
  const asked = (pull.requests ?? []).map(({ reviewer }) => reviewer);
  const everyone = new Set([...asked, ...(pull.requested ?? []), ...reviewersOn(pull)]);
  return Array.from(everyone, (login) => turnOf(pull, login, config));
}

function turnOf(pull: PullWithTimeline, login: Login, config: Agents): Turn {
  const request = pull.requests?.findLast(({ reviewer }) => reviewer === login);
  const reviews = pull.reviews.filter(({ by }) => by === login);
  const [lastReview, lastVerdict] = [reviews.at(-1), reviews.findLast(({ state }) => state !== "commented")];
  const state = lastVerdict && (lastVerdict.state ?? "approved");
  const verdict = state === "approved" || state === "changes_requested" ? state : undefined;
  const turn = (status: TurnStatus, since: Time): Turn => ({ login, status, since, ...(verdict && { verdict }) });

  // An open request can be older than the review that answered it, so the dates decide.
  const askedAt = request?.at ?? pull.createdAt;
  const isOpen = pull.requested?.includes(login) ?? (request && !request.removedAt && askedAt !== lastReview?.at);
  if (isOpen && askedAt >= (lastReview?.at ?? askedAt)) return turn("requested", askedAt);
  if (verdict === "approved") return turn("approved", lastVerdict!.at);
  if (request?.removedAt !== undefined && request.removedAt >= lastVerdictAt(pull, login))
    return turn(request.removedBy === login ? "declined" : "removed", request.removedAt);
  // GitHub drops a request without a trace when its reviewer loses access, or deletes their only comment.
  if (!lastReview) return turn("requested", askedAt);

  if (verdict === "changes_requested") {
    // A further full review, with or without a verdict, hands the turn back to the author. A reply does not.
    const latest = reviews.findLast(({ isReply, state }) => state !== "commented" || isReply === false)!;
    const respondedAt = responseTo(pull, latest, config);
    return respondedAt === undefined ? turn("changes-requested", latest.at) : turn("addressed", respondedAt);
  }
  const dismissal = dismissalOf(pull, lastVerdict);
  if (dismissal?.previousState === "approved" && (lastReview === lastVerdict || lastReview.at < dismissal.at))
    return turn("dismissed", dismissal.at);
  return turn("commented", Math.max(lastReview.at, dismissal?.at ?? 0));
}

/**
 * Returns when this person last gave a verdict, or 0 if they never have. GitHub's times are whole seconds. A review
 * clears an open request, so if the request was removed in the same second, the verdict is placed at that second's end.
 */
export function lastVerdictAt({ reviews, requests }: PullWithTimeline, login: Login): Time {
  const at = reviews.findLast(({ by, state }) => by === login && state !== "commented")?.at ?? 0;
  const request = requests?.findLast(({ reviewer }) => reviewer === login);
  return request?.removedAt === at && request.at < at ? at + 999 : at;
}

/** Returns when the author first answered a review, by pushing or by asking its reviewer again. */
function responseTo(pull: PullWithTimeline, review: PastReview, config: Agents): Time | undefined {
  const askedAgain = pull.requests?.find(({ reviewer, at }) => reviewer === review.by && at > review.at)?.at;
  const responses = [...pushesAfter(pull, review, config), ...(askedAgain === undefined ? [] : [askedAgain])];
  return responses.length > 0 ? Math.min(...responses) : undefined;
}

/**
 * Returns when the last change request by one of these people stopped waiting for the author, or 0 if none did. The
 * author answers it, somebody dismisses it, or its reviewer approves after all.
 */
export function authorsTurnEndedAt(pull: PullWithTimeline, reviewers: readonly Login[], config: Agents): Time {
  const ends = pull.reviews.flatMap((review) => {
    const dismissal = dismissalOf(pull, review);
    if ((dismissal?.previousState ?? review.state) !== "changes_requested" || !reviewers.includes(review.by)) return [];
    const next = pull.reviews.find(({ by, at, state }) => by === review.by && at > review.at && state !== "commented");
    const end = Math.min(responseTo(pull, review, config) ?? Infinity, dismissal?.at ?? Infinity, next?.at ?? Infinity);
    return end < Infinity ? end : [];
  });
  return Math.max(0, ...ends);
}

function dismissalOf({ timeline = [] }: PullWithTimeline, review: PastReview | undefined): Dismissal | undefined {
  return timeline.findLast((event): event is Dismissal => event.kind === "dismissed" && event.reviewId === review?.id);
}

/** Returns the latest commit that is more than "Update branch", which some teams have a bot press after every merge. */
export function lastWorkOn({ branchCommits }: PullSnapshot): PullCommit | undefined {
  return branchCommits.findLast(({ isBranchUpdate }) => !isBranchUpdate);
}

/**
 * Returns the times at which new work reached the branch after a review. "Update branch" is not new work, and nor is a
 * commit by the reviewer, or by a bot that is neither the author nor a coding agent. A commit's time can be earlier than
 * its push.
 */
export function pushesAfter(pull: PullWithTimeline, review: PastReview, config: Agents): Time[] {
  const isAuthors = (by: Login): boolean =>
    by === pull.author || by === GHOST || (by !== review.by && (isPersonIn(pull, by) || isAgent(config, by)));
  return anyPushesAfter(pull, review).flatMap(({ by, at }) => (isAuthors(by) ? at : []));
}

/** Returns everyone's pushes after a review, "Update branch" aside. */
export function anyPushesAfter(pull: PullWithTimeline, review: PastReview): Activity[] {
  const { branchCommits, timeline = [] } = pull;
  if (!branchCommits) return pull.commits.filter(({ at }) => at > review.at);

  const reviewed = branchCommits.findIndex(({ sha }) => sha === review.commitSha);
  const rewrites = timeline.filter(({ kind, at }) => kind === "force-pushed" && at >= review.at);
  const lastRewriteAt = rewrites.at(-1)?.at ?? review.at;
  const commits = branchCommits
    .filter(({ committedAt }, position) => (reviewed < 0 ? committedAt > lastRewriteAt : position > reviewed))
    .filter(({ isBranchUpdate }) => !isBranchUpdate)
    .map(({ by, committedAt }) => ({ by, at: Math.max(committedAt, review.at) }));
  return [...(reviewed < 0 ? rewrites : []), ...commits];
}

/** Whether the next move is this reviewer's. It ignores that another's change request can make it the author's turn. */
export function isReviewersTurn(status: string): boolean {
  return status === "requested" || status === "commented" || status === "addressed" || status === "dismissed";
}
