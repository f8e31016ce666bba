import { accountJson } from "../payloads/accounts.js";
import { reviewerRole } from "../state/access.js";
import type { Account, Repository } from "../state/model.js";
import type { World } from "../state/world.js";
import { emit } from "../webhooks/emit.js";

/** Call it after any loss of access. No webhook or timeline event tells of the requests that go. */
export function dropLapsedRequests(world: World): void {
  if (world.requestsOnAccessLoss === "kept") return;
  for (const repository of world.repositories) {
    for (const pull of repository.pulls.values()) {
      pull.requests = pull.requests.filter(({ reviewer }) => reviewerRole(reviewer, repository));
    }
  }
}

export function removeCollaborator(world: World, repository: Repository, user: Account): void {
  if (!repository.collaborators.delete(user)) return;
  dropLapsedRequests(world);
  emit(world, "member.removed", repository, undefined, () => ({ member: accountJson(world, user) }));
}
