import { canSee, hasPermission, NOT_ACCESSIBLE } from "../http/authorization.js";
import { timestamp } from "../payloads/time.js";
import { rulesOn } from "../state/branch-rules.js";
import type { Pull, Repository } from "../state/model.js";
import { fullName, nodeId } from "../state/world.js";
import { accountSource } from "./accounts.js";
import { connection, type Paging } from "./connection.js";
import { objectSource } from "./git.js";
import { pullSource, stateOf } from "./pulls.js";
import { notModelled, refuseArguments, type Source, typedError, type Viewer } from "./source.js";

interface ListArguments extends Paging {
  states?: string[] | null;
  orderBy?: { field: string; direction: "ASC" | "DESC" } | null;
}

function pullConnection(viewer: Viewer, repository: Repository, given: ListArguments): Source {
  refuseArguments("pullRequests", given, ["labels", "headRefName", "baseRefName"]);
  const { field, direction } = given.orderBy ?? { field: "CREATED_AT", direction: "ASC" };
  if (field === "COMMENTS") throw notModelled("ordering by COMMENTS");
  const sign = direction === "ASC" ? 1 : -1;
  const secondOf = (pull: Pull): number =>
    Math.floor((field === "UPDATED_AT" ? pull.updatedAt : pull.createdAt) / 1000);
  const name = `${field} ${direction} ${given.states}`;
  const pulls =
    repository.listings.get(name) ??
    [...repository.pulls.values()]
      .filter((pull) => given.states?.includes(stateOf(pull)) ?? true)
      .sort((left, right) => sign * (secondOf(left) - secondOf(right) || left.id - right.id));
  repository.listings.set(name, pulls);
  return connection(pulls, given, (pull) => pullSource(viewer, pull), {
    keyOf: (pull) => [sign * secondOf(pull), sign * pull.id],
  });
}

export function repositorySource(viewer: Viewer, repository: Repository): Source {
  const need = (permission: string): void => {
    if (repository.isPrivate && !hasPermission(viewer.world, viewer.caller, permission)) {
      throw typedError("FORBIDDEN", NOT_ACCESSIBLE);
    }
  };
  return {
    __typename: "Repository",
    id: nodeId(repository),
    databaseId: repository.id,
    name: repository.name,
    nameWithOwner: fullName(repository),
    url: `${viewer.world.url}/${fullName(repository)}`,
    isPrivate: repository.isPrivate,
    isArchived: repository.archived,
    createdAt: timestamp(repository.createdAt),
    isFork: repository.parent !== undefined,
    parent: () =>
      repository.parent && canSee(viewer.world, viewer.caller, repository.parent)
        ? repositorySource(viewer, repository.parent)
        : null,
    owner: () => accountSource(viewer, repository.owner),
    defaultBranchRef: () => {
      need("contents");
      return { name: repository.defaultBranch, target: objectSource(viewer, repository, "HEAD") };
    },
    ref: ({ qualifiedName }: { qualifiedName: string }) => {
      need("contents");
      const name = qualifiedName.replace(/^refs\/heads\//, "");
      const target = objectSource(viewer, repository, name);
      const rule = rulesOn(repository, name).find(({ classic }) => classic);
      const refUpdateRule = rule && {
        requiredApprovingReviewCount: rule.approvals,
        requiresCodeOwnerReviews: rule.codeOwners,
      };
      return target && { name, target, refUpdateRule };
    },
    object: ({ expression, oid }: { expression?: string; oid?: string }) => {
      need("contents");
      return objectSource(viewer, repository, expression ?? oid ?? "");
    },
    pullRequest: ({ number }: { number: number }) => {
      need("pull_requests");
      const pull = repository.pulls.get(number);
      if (!pull) throw typedError("NOT_FOUND", `Could not resolve to a PullRequest with the number of ${number}.`);
      return pullSource(viewer, pull);
    },
    pullRequests: (given: ListArguments) => {
      need("pull_requests");
      return pullConnection(viewer, repository, given);
    },
  };
}
