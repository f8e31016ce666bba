import { GHOST } from "../../history/people.js";
import type {
  Account,
  PullCommit,
  PullSnapshot,
  RequestEvent,
  Sourced,
  TimelineEvent,
} from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Activity, Commit, Login, ReviewVerdict } from "../../history/types.js";
import { type ActorNode, accountOfActor } from "../accounts.js";
import { nodesOf } from "../client/graphql.js";
import type { CommentStampNode, CommitNode, PullNode, TimelineNode } from "./fields.js";

type LoginOf = (actor: ActorNode | null | undefined) => Login;
type NameOf = (reviewer: ActorNode | null | undefined) => string | undefined;
type PlainEventKind = Exclude<TimelineEvent["kind"], "retitled" | "labeled" | "unlabeled" | "dismissed">;

export type PullFiles = Pick<PullSnapshot, "files" | "renames" | "fileLines">;

const INVITATIONS = new Set<TimelineNode["__typename"]>(["ReadyForReviewEvent", "ReopenedEvent"]);

/** The events that say only who acted and when. GitHub itself retargets a pull request when the one below it merges. */
const PLAIN_EVENTS: Partial<Record<TimelineNode["__typename"], PlainEventKind>> = {
  ReadyForReviewEvent: "ready",
  ConvertToDraftEvent: "drafted",
  ClosedEvent: "closed",
  ReopenedEvent: "reopened",
  BaseRefChangedEvent: "retargeted",
  AutomaticBaseChangeSucceededEvent: "retargeted",
  HeadRefForcePushedEvent: "force-pushed",
};

/** Converts GitHub's answer to a snapshot. It is uncleaned, so bots and deleted users are still there. */
export function toSnapshot(node: PullNode, { files, renames, fileLines }: PullFiles, fetchedAt: Time): PullSnapshot {
  const accounts = new Map<number, Account>();
  const loginOf: LoginOf = (actor) => {
    const account = accountOfActor(actor);
    if (!account) return GHOST;
    // Commits name a coding agent as a user with another login. The first login seen for an id wins: the author's.
    if (!accounts.has(account.id)) accounts.set(account.id, account);
    return accounts.get(account.id)!.login;
  };
  const author = loginOf(node.author);
  const toComment = (comment: CommentStampNode): Sourced<Activity> => ({
    id: comment.fullDatabaseId,
    by: loginOf(comment.author),
    at: Date.parse(comment.createdAt),
  });
  const updatedAt = Date.parse(node.updatedAt);
  const closedAt = node.mergedAt ?? node.closedAt;
  const submitted = nodesOf(node.reviews).filter((review) => review.submittedAt && review.state !== "PENDING");
  const timeline = nodesOf(node.timelineItems);
  const commits = nodesOf(node.commits).map(({ commit }) => commit);
  const personOf: NameOf = (reviewer) => accountOfActor(reviewer) && loginOf(reviewer);
  const teamOf: NameOf = (reviewer) => reviewer?.slug;
  const reviewersIn = (list: Pick<TimelineNode, "requestedReviewer">[]): PullSnapshot["codeOwnerRequests"] => ({
    people: list.flatMap(({ requestedReviewer }) => personOf(requestedReviewer) ?? []),
    teams: list.flatMap(({ requestedReviewer }) => teamOf(requestedReviewer) ?? []),
  });
  const requested = reviewersIn(nodesOf(node.reviewRequests));
  const removed = reviewersIn(timeline.filter((event) => event.__typename === "ReviewRequestRemovedEvent"));
  return {
    number: node.number,
    author,
    title: node.title,
    lines: node.additions + node.deletions,
    labels: nodesOf(node.labels).map((label) => label.name),
    baseBranch: node.baseRefName,
    headSha: node.headRefOid,
    draft: node.isDraft,
    timeline: timeline.flatMap((event) => toTimelineEvent(event, loginOf) ?? []),
    branchCommits: branchCommitsOf(commits, updatedAt, loginOf),
    inMergeQueue: node.isInMergeQueue,
    createdAt: Date.parse(node.createdAt),
    readyAt: Date.parse(timeline.findLast((event) => INVITATIONS.has(event.__typename))?.createdAt ?? node.createdAt),
    updatedAt,
    fetchedAt,
    closedAt: closedAt ? Date.parse(closedAt) : undefined,
    merged: closedAt ? node.mergedAt !== null : undefined,
    mergedBy: node.mergedBy ? loginOf(node.mergedBy) : undefined,
    files: files.sort(),
    fileLines: fileLines?.sort((first, second) => (first.path < second.path ? -1 : 1)),
    laterFiles: [],
    diffId: diffIdOf(node),
    // For a diff that is too large, GitHub also reports no changed files.
    filesPartial: !node.files || files.length < node.changedFiles,
    renames: renames?.length ? renames : undefined,
    commits: commits.flatMap((commit) => creditsFor(commit, updatedAt, loginOf)),
    reviews: submitted.map((review) => ({
      id: review.fullDatabaseId,
      by: loginOf(review.author),
      at: Date.parse(review.submittedAt!),
      state: review.state.toLowerCase() as ReviewVerdict,
      commitSha: review.commit?.oid,
      isReply: review.state === "COMMENTED" && review.body === "" && review.comments.totalCount <= 1,
    })),
    comments: nodesOf(node.comments).map(toComment),
    reviewComments: submitted.flatMap((review) => nodesOf(review.comments).map(toComment)),
    requests: requestsIn(timeline, loginOf, personOf).map(({ name, ...request }) => ({ ...request, reviewer: name })),
    teamRequests: requestsIn(timeline, loginOf, teamOf).map(({ name, ...request }) => ({ ...request, slug: name })),
    requested: requested.people,
    requestedTeams: requested.teams,
    codeOwnerRequests: reviewersIn(nodesOf(node.reviewRequests).filter((request) => request.asCodeOwner)),
    removed: removed.people,
    removedTeams: removed.teams,
    assignees: assigneesIn(timeline, loginOf),
    accounts: [...accounts.values()],
  };
}

export function diffIdOf(node: PullNode): string {
  return [node.headRefOid, node.baseRefName, node.changedFiles, node.additions, node.deletions].join();
}

/** Returns a commit's time, but no later than the pull request's last update, since its author's clock may be wrong. */
function commitTime(date: string, updatedAt: Time): Time {
  return Math.max(0, Math.min(Date.parse(date), updatedAt));
}

/** Returns the branch's commits. A merge is a branch update if one of its parents is outside the pull request. */
function branchCommitsOf(commits: CommitNode[], updatedAt: Time, loginOf: LoginOf): PullCommit[] {
  const own = new Set(commits.map(({ oid }) => oid));
  return commits.map(({ oid, committedDate, author, parents }) => ({
    sha: oid,
    committedAt: commitTime(committedDate, updatedAt),
    by: loginOf(author?.user),
    isBranchUpdate: parents.totalCount > 1 && nodesOf(parents).some((parent) => !own.has(parent.oid)),
  }));
}

/** Returns undefined for requests and assignments, and for the dismissal of a review that has since been deleted. */
function toTimelineEvent(event: TimelineNode, loginOf: LoginOf): TimelineEvent | undefined {
  const activity = (): Activity => ({ by: loginOf(event.actor), at: Date.parse(event.createdAt) });
  switch (event.__typename) {
    case "RenamedTitleEvent":
      return { ...activity(), kind: "retitled", previousTitle: event.previousTitle! };
    case "LabeledEvent":
      return { ...activity(), kind: "labeled", label: event.label!.name };
    case "UnlabeledEvent":
      return { ...activity(), kind: "unlabeled", label: event.label!.name };
    case "ReviewDismissedEvent":
      if (!event.review) return undefined;
      return {
        ...activity(),
        kind: "dismissed",
        reviewId: event.review.fullDatabaseId,
        reviewer: loginOf(event.review.author),
        previousState: event.previousReviewState!.toLowerCase() as Exclude<ReviewVerdict, "dismissed">,
      };
    default: {
      const kind = PLAIN_EVENTS[event.__typename];
      return kind && { ...activity(), kind };
    }
  }
}

function creditsFor(commit: CommitNode, updatedAt: Time, loginOf: LoginOf): Sourced<Commit>[] {
  const authors = new Set([commit.author, ...nodesOf(commit.authors)].map((author) => loginOf(author?.user)));
  return [...authors].map((by) => ({
    id: commit.oid,
    by,
    at: commitTime(commit.authoredDate, updatedAt),
    lines: (commit.additions ?? 0) + (commit.deletions ?? 0),
    fileCount: commit.changedFilesIfAvailable ?? undefined,
  }));
}

/**
 * Returns the timeline's requests, oldest first. `nameOf` selects people or teams, by returning undefined for the rest.
 */
function requestsIn(timeline: TimelineNode[], loginOf: LoginOf, nameOf: NameOf): (RequestEvent & { name: string })[] {
  const requests: (RequestEvent & { name: string })[] = [];
  for (const event of timeline) {
    const name = nameOf(event.requestedReviewer);
    if (name === undefined) continue;
    const [by, at] = [loginOf(event.actor), Date.parse(event.createdAt)];
    if (event.__typename === "ReviewRequestedEvent") {
      requests.push({ name, by, at, automatic: event.actor?.__typename === "Bot" });
    } else {
      for (const request of requests) {
        if (request.name === name && !request.removedAt) Object.assign(request, { removedAt: at, removedBy: by });
      }
    }
  }
  return requests;
}

function assigneesIn(timeline: TimelineNode[], loginOf: LoginOf): Login[] {
  const assignees = new Set<Login>();
  for (const { __typename, assignee } of timeline) {
    if (!accountOfActor(assignee)) continue;
    if (__typename === "AssignedEvent") assignees.add(loginOf(assignee));
    else assignees.delete(loginOf(assignee));
  }
  return [...assignees];
}
