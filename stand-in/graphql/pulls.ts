import { timestamp } from "../payloads/time.js";
import { headOf, listedFiles, total } from "../state/git.js";
import type { FileChange, Pull } from "../state/model.js";
import { nodeId } from "../state/world.js";
import { accountSource, reviewerSource, userSource } from "./accounts.js";
import { connection, type Paging } from "./connection.js";
import { commentSource, reviewSource, threadConnection, timelineConnection } from "./discussion.js";
import { commitSource, objectSource } from "./git.js";
import { repositorySource } from "./repositories.js";
import { refuseArguments, type Source, type Viewer } from "./source.js";

export function stateOf(pull: Pull): string {
  if (pull.merged) return "MERGED";
  return pull.closedAt === undefined ? "OPEN" : "CLOSED";
}

function fileSource({ path, status, additions, deletions }: FileChange): Source {
  return { path, additions, deletions, changeType: status === "removed" ? "DELETED" : status.toUpperCase() };
}

export function pullSource(viewer: Viewer, pull: Pull): Source {
  return {
    __typename: "PullRequest",
    id: nodeId(pull),
    fullDatabaseId: String(pull.id),
    number: pull.number,
    title: pull.title,
    body: pull.body,
    state: stateOf(pull),
    isDraft: pull.draft,
    isInMergeQueue: pull.inMergeQueue,
    stack: pull.stackBase === undefined ? null : { baseRefName: pull.stackBase },
    isCrossRepository: pull.fromFork,
    createdAt: () => timestamp(pull.createdAt),
    updatedAt: () => timestamp(pull.updatedAt),
    closed: pull.closedAt !== undefined,
    closedAt: () => timestamp(pull.closedAt),
    merged: pull.merged,
    mergedAt: () => timestamp(pull.merged ? pull.closedAt : undefined),
    mergedBy: () => accountSource(viewer, pull.mergedBy),
    mergeCommit: () => pull.mergeCommit && commitSource(viewer, pull.mergeCommit),
    author: () => accountSource(viewer, pull.author),
    repository: () => repositorySource(viewer, pull.repository),
    additions: () => total(pull.files, "additions"),
    deletions: () => total(pull.files, "deletions"),
    changedFiles: pull.files.length,
    baseRefName: pull.baseBranch,
    baseRef: () => {
      const target = objectSource(viewer, pull.repository, pull.baseBranch);
      const associatedPullRequests = (given: Paging & { states?: string[] }): Source => {
        refuseArguments("associatedPullRequests", given, ["labels", "headRefName", "baseRefName", "orderBy"]);
        const withThisHead = [...pull.repository.pulls.values()].filter(
          (one) =>
            one.headBranch === pull.baseBranch && !one.fromFork && (given.states?.includes(stateOf(one)) ?? true),
        );
        return connection(withThisHead, given, (one) => pullSource(viewer, one));
      };
      return target && { name: pull.baseBranch, target, associatedPullRequests };
    },
    baseRefOid: pull.base.sha,
    headRefName: pull.headBranch,
    headRefOid: headOf(pull).sha,
    labels: (paging: Paging) => connection(pull.labels, paging, (name) => ({ name })),
    assignees: (paging: Paging) => connection(pull.assignees, paging, (user) => userSource(viewer, user)!),
    files: (paging: Paging) => connection(listedFiles(pull), paging, fileSource),
    commits: (paging: Paging) => connection(pull.commits, paging, (one) => ({ commit: commitSource(viewer, one) })),
    reviews: (given: Paging & { states?: string[] }) => {
      refuseArguments("reviews", given, ["author"]);
      const reviews = pull.reviews.filter((review) => given.states?.includes(review.state.toUpperCase()) ?? true);
      return connection(reviews, given, (review) => reviewSource(viewer, review));
    },
    reviewThreads: (paging: Paging) => threadConnection(viewer, pull, paging),
    comments: (paging: Paging) => {
      refuseArguments("comments", paging, ["orderBy"]);
      return connection(pull.comments, paging, (comment) => commentSource(viewer, comment));
    },
    reviewRequests: (paging: Paging) =>
      connection(pull.requests, paging, ({ id, asCodeOwner, reviewer }) => ({
        id: `RR_${id}`,
        asCodeOwner,
        requestedReviewer: () => reviewerSource(viewer, reviewer),
      })),
    timelineItems: (paging: Paging) => timelineConnection(viewer, pull, paging),
  };
}
