import { dropLapsedRequests } from "../actions/access.js";
import { accountJson, membershipJson, teamJson } from "../payloads/accounts.js";
import { repositoryJson, roleJson } from "../payloads/repositories.js";
import type { Account, Json, Organization, Repository, Role, Team } from "../state/model.js";
import { nodeId, required } from "../state/world.js";
import { emit } from "../webhooks/emit.js";
import { Handle } from "./handle.js";

export interface TeamOptions {
  members?: string[];
  secret?: boolean;
  /** A team of the enterprise. GitHub starts such a slug with `ent:`. */
  enterprise?: boolean;
  /** The parent team's slug. */
  parent?: string;
  /** Roles by the repository's full name. */
  repositories?: Record<string, Role>;
}

export class OrganizationHandle extends Handle<Organization> {
  addMember(login: string, role: "member" | "admin" = "member"): this {
    const user = this.world.user(login);
    const isNew = !this.state.members.has(user);
    this.state.members.set(user, role);
    if (isNew) this.#announce("member_added", user);
    return this;
  }

  /** They also leave its teams and lose access to its repositories. */
  removeMember(login: string): this {
    const { world, state: organization } = this;
    const user = world.user(login);
    required(organization.members.get(user), `member ${login} of ${organization.login}`);
    for (const team of organization.teams) new TeamHandle(world, team).removeMember(login);
    for (const repository of world.repositories) {
      if (repository.owner === organization) repository.collaborators.delete(user);
    }
    this.#announce("member_removed", user);
    organization.members.delete(user);
    dropLapsedRequests(world);
    return this;
  }

  createTeam(slug: string, options: TeamOptions = {}): TeamHandle {
    const { world, state: organization } = this;
    if (world.findTeam(`${organization.login}/${slug}`)) throw new Error(`The team ${slug} already exists.`);
    const team = world.register<Team>({
      type: "Team",
      id: world.nextId(),
      organization,
      slug: slug.toLowerCase(),
      secret: options.secret ?? false,
      isEnterprise: options.enterprise,
      parent: options.parent === undefined ? undefined : this.team(options.parent).state,
      members: new Set(),
      repositories: new Map(),
    });
    organization.teams.push(team);
    emit(world, "team.created", organization, undefined, () => ({ team: teamJson(world, team) }));
    const handle = new TeamHandle(world, team);
    for (const login of options.members ?? []) handle.addMember(login);
    for (const [name, role] of Object.entries(options.repositories ?? {})) handle.grant(name, role);
    return handle;
  }

  team(slug: string): TeamHandle {
    const name = `${this.state.login}/${slug}`;
    return new TeamHandle(this.world, required(this.world.findTeam(name), `team ${name}`));
  }

  #announce(action: string, user: Account): void {
    const fields = (): Json => ({ membership: membershipJson(this.world, this.state, user) });
    emit(this.world, `organization.${action}`, this.state, undefined, fields);
  }
}

export class TeamHandle extends Handle<Team> {
  /** They join the organisation if need be. */
  addMember(login: string): this {
    const { world, state: team } = this;
    const user = world.user(login);
    if (team.members.has(user)) return this;
    if (!team.organization.members.has(user)) new OrganizationHandle(world, team.organization).addMember(login);
    team.members.add(user);
    return this.#announce("membership.added", { scope: "team", member: accountJson(world, user) });
  }

  removeMember(login: string): this {
    const user = this.world.user(login);
    if (!this.state.members.delete(user)) return this;
    dropLapsedRequests(this.world);
    return this.#announce("membership.removed", { scope: "team", member: accountJson(this.world, user) });
  }

  grant(repositoryName: string, role: Role = "write"): this {
    const repository = this.world.repository(repositoryName);
    const before = this.state.repositories.get(repository);
    this.state.repositories.set(repository, role);
    const changes = before && { repository: { permissions: { from: roleJson(before).permissions } } };
    const name = before ? "team.edited" : "team.added_to_repository";
    return this.#announce(name, { changes, repository: this.#repositoryJson(repository) });
  }

  revoke(repositoryName: string): this {
    const repository = this.world.repository(repositoryName);
    if (!this.state.repositories.delete(repository)) return this;
    dropLapsedRequests(this.world);
    return this.#announce("team.removed_from_repository", { repository: this.#repositoryJson(repository) });
  }

  /** From now on, `count` members replace a request for the team, before or after the API answers it. */
  autoAssign({ count = 1, when = "before" }: { count?: number; when?: "before" | "after" } = {}): this {
    this.state.autoAssignment = { count, when, turn: 0 };
    return this;
  }

  /** Its child teams go with it. */
  delete(): void {
    const { world, state: team } = this;
    const { organization } = team;
    for (const child of organization.teams.filter(({ parent }) => parent === team)) {
      new TeamHandle(world, child).delete();
    }
    organization.teams = organization.teams.filter((other) => other !== team);
    world.nodes.delete(nodeId(team));
    dropLapsedRequests(world);
    this.#announce("team.deleted", {});
  }

  #repositoryJson(repository: Repository): Json {
    return { ...repositoryJson(this.world, repository), ...roleJson(this.state.repositories.get(repository)) };
  }

  #announce(name: string, fields: Json): this {
    const { world, state: team } = this;
    emit(world, name, team.organization, undefined, () => ({ team: teamJson(world, team), ...fields }));
    return this;
  }
}
