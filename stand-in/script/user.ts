import type { Account } from "../state/model.js";
import { fullName, isOrganization, nodeId } from "../state/world.js";
import { Handle } from "./handle.js";
import { OrganizationHandle } from "./organization.js";

export class UserHandle extends Handle<Account> {
  get login(): string {
    return this.state.login;
  }

  /** GitHub sends no webhook for this. */
  rename(login: string): this {
    this.world.claimLogin(this.state, login);
    for (const repository of this.world.repositories) {
      this.world.repositoryNames.set(fullName(repository).toLowerCase(), repository);
    }
    return this;
  }

  /** `until` is when the status expires. One that is shown to an `organization` only is hidden from apps. */
  setBusy(busy = true, until?: number, organization?: string): this {
    this.state.busy = busy ? { until, organization: this.world.findOrganization(organization ?? "") } : undefined;
    return this;
  }

  /** What they did stays under their login, as after an import, and that login is free for someone else. */
  becomeMannequin({ claimant }: { claimant?: string } = {}): this {
    this.world.accounts.delete(this.login.toLowerCase());
    this.state.mannequin = { claimant: claimant === undefined ? undefined : this.world.user(claimant) };
    return this;
  }

  /** What they did stays, under `ghost`. */
  delete(): void {
    const { world, state: user } = this;
    for (const organization of [...world.accounts.values()].filter(isOrganization)) {
      if (organization.members.has(user)) new OrganizationHandle(world, organization).removeMember(user.login);
    }
    for (const repository of world.repositories) {
      repository.collaborators.delete(user);
      for (const pull of repository.pulls.values()) {
        pull.requests = pull.requests.filter(({ reviewer }) => reviewer !== user);
        pull.assignees = pull.assignees.filter((assignee) => assignee !== user);
      }
    }
    user.deleted = true;
    world.accounts.delete(user.login.toLowerCase());
    world.nodes.delete(nodeId(user));
  }
}
