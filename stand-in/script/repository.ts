import { removeCollaborator } from "../actions/access.js";
import { joinInstallation, leaveInstallation } from "../actions/installations.js";
import { type OpenPullOptions, openPull } from "../actions/open-pull.js";
import { pushCommits } from "../actions/pushes.js";
import { accountJson } from "../payloads/accounts.js";
import { type CommitInput, createCommit } from "../state/git.js";
import type { CheckRun, Commit, Json, Repository, Role } from "../state/model.js";
import { fullName, isOrganization, required, type World } from "../state/world.js";
import { emit } from "../webhooks/emit.js";
import { Handle } from "./handle.js";
import { PullHandle } from "./pull.js";

export interface RepositoryOptions {
  private?: boolean;
  defaultBranch?: string;
  /** OWNER/REPO. It copies nothing. */
  forkOf?: string;
  /** Roles by login, or a list of people who can write. */
  collaborators?: Record<string, Role> | string[];
  /** Content by path, on the default branch. */
  files?: Record<string, string>;
}

/** One commit, described in place, or several in `commits`. */
export interface PushOptions extends CommitInput {
  by?: string;
  branch?: string;
  commits?: CommitInput[];
}

export interface ProtectOptions {
  /** Names or patterns. The default is the default branch. */
  branches?: string[];
  /** Classic branch protection, in place of a ruleset. */
  classic?: boolean;
  approvals?: number;
  codeOwners?: boolean;
  lastPush?: boolean;
  /** A changed diff dismisses the approvals. */
  dismissStale?: boolean;
  /** Only for a ruleset. `team` is `organisation/slug`. By default, it must give one approval for any path. */
  teams?: { team: string; approvals?: number; paths?: string[] }[];
}

function claimName(world: World, repository: Repository, name: string): void {
  const holder = world.findRepository(name);
  if (holder && holder !== repository && fullName(holder).toLowerCase() === name.toLowerCase()) {
    throw new Error(`The repository ${name} already exists.`);
  }
  world.repositoryNames.set(name.toLowerCase(), repository);
}

export function createRepository(world: World, nameWithOwner: string, options: RepositoryOptions): RepositoryHandle {
  const [owner, name] = nameWithOwner.split("/");
  if (!owner || !name) throw new Error(`A repository is named OWNER/NAME, not ${nameWithOwner}.`);
  const { collaborators = [], defaultBranch = "main", files } = options;
  const roles: [string, Role][] = Array.isArray(collaborators)
    ? collaborators.map((login) => [login, "write"])
    : Object.entries(collaborators);
  const repository: Repository = {
    type: "Repository",
    id: world.nextId(),
    owner: world.user(owner),
    name,
    isPrivate: options.private ?? false,
    archived: false,
    deleted: false,
    createdAt: world.clock(),
    defaultBranch,
    parent: options.forkOf === undefined ? undefined : world.repository(options.forkOf),
    collaborators: new Map(roles.map(([login, role]) => [world.user(login), role])),
    branches: new Map(),
    commits: new Map(),
    blobs: new Map(),
    pulls: new Map(),
    lastNumber: 0,
    listings: new Map(),
    checkRuns: [],
    branchRules: [],
  };
  claimName(world, repository, nameWithOwner);
  world.repositories.add(world.register(repository));
  const first = createCommit(world, repository, undefined, "setup@example.org", { files, message: "Initial commit" });
  repository.branches.set(defaultBranch, first);
  emit(world, "repository.created", repository, undefined);
  joinInstallation(world, repository);
  return new RepositoryHandle(world, repository);
}

export class RepositoryHandle extends Handle<Repository> {
  get fullName(): string {
    return fullName(this.state);
  }

  get checkRuns(): readonly CheckRun[] {
    return this.state.checkRuns;
  }

  openPull(options: OpenPullOptions): PullHandle {
    return new PullHandle(this.world, openPull(this.world, this.state, options));
  }

  /** Copilot's coding agent, unless `agent` names another, opens it, assigns whoever prompted it, and requests them. */
  openAgentPull(
    options: Omit<OpenPullOptions, "author"> & { promptedBy: string; agent?: { login: string; alias: string } },
  ): PullHandle {
    const { login } = this.world.agent(options.agent);
    return this.openPull({ ...options, author: login })
      .assign([login, options.promptedBy])
      .request(options.promptedBy);
  }

  /** A ruleset, for changes to `paths` or to anything. The team is requested at the next opening, push or retargeting. */
  requireTeam(name: string, paths: string[] = ["*"]): this {
    return this.protect({ branches: ["**"], teams: [{ team: name, paths }] });
  }

  /** Adds a ruleset or classic protection. The stand-in reports the rules, but `merge` does not enforce them. */
  protect({ teams = [], ...options }: ProtectOptions): this {
    const { world, state: repository } = this;
    repository.branchRules.push({
      id: world.nextId(),
      branches: [repository.defaultBranch],
      ...{ classic: false, approvals: 0, codeOwners: false, lastPush: false, dismissStale: false },
      ...options,
      teams: teams.map(({ team, approvals = 1, paths = ["*"] }) => ({
        team: required(world.findTeam(team), `team ${team}`),
        approvals,
        paths,
      })),
    });
    return this;
  }

  /** While private, it takes one reviewer, no teams and no code owners. Extra ones are dropped, or replace the last. */
  useFreePlan(extraReviewers: "dropped" | "replace" = "dropped"): this {
    this.state.extraReviewers = extraReviewers;
    return this;
  }

  pull(number: number): PullHandle {
    return new PullHandle(this.world, required(this.state.pulls.get(number), `${this.fullName}#${number}`));
  }

  /** Returns the new head's SHA. */
  push(options: PushOptions): string {
    const { world, state: repository } = this;
    const branch = options.branch ?? repository.defaultBranch;
    const pusher = options.by ? world.user(options.by) : world.administratorOf(repository.owner);
    const start = repository.branches.get(branch) ?? repository.branches.get(repository.defaultBranch);
    const commits: Commit[] = [];
    for (const input of options.commits ?? [options]) {
      commits.push(createCommit(world, repository, commits.at(-1) ?? start, pusher.login, input));
    }
    const head = required(commits.at(-1), "commit to push");
    pushCommits(world, repository, branch, pusher, commits);
    return head.sha;
  }

  addCollaborator(login: string, role: Role = "write"): this {
    const user = this.world.user(login);
    const from = this.state.collaborators.get(user);
    this.state.collaborators.set(user, role);
    const member = accountJson(this.world, user);
    if (!from) return this.#announce("member.added", { member, changes: { role_name: { to: role } } });
    return this.#announce("member.edited", { member, changes: { permission: { from, to: role } } });
  }

  removeCollaborator(login: string): this {
    removeCollaborator(this.world, this.state, this.world.user(login));
    return this;
  }

  rename(name: string): this {
    const from = this.state.name;
    claimName(this.world, this.state, `${this.state.owner.login}/${name}`);
    this.state.name = name;
    return this.#announce("repository.renamed", { changes: { repository: { name: { from } } } });
  }

  /** Only the new owner's installation hears `repository.transferred`. */
  transfer(newOwner: string): this {
    const { world, state: repository } = this;
    const { owner } = repository;
    claimName(world, repository, `${newOwner}/${repository.name}`);
    leaveInstallation(world, repository);
    if (isOrganization(owner)) for (const team of owner.teams) team.repositories.delete(repository);
    repository.owner = world.user(newOwner);
    joinInstallation(world, repository);
    const from = { [isOrganization(owner) ? "organization" : "user"]: accountJson(world, owner) };
    return this.#announce("repository.transferred", { changes: { owner: { from } } });
  }

  archive(): this {
    this.state.archived = true;
    return this.#announce("repository.archived");
  }

  unarchive(): this {
    this.state.archived = false;
    return this.#announce("repository.unarchived");
  }

  setVisibility(visibility: "private" | "public"): this {
    this.state.isPrivate = visibility === "private";
    return this.#announce(this.state.isPrivate ? "repository.privatized" : "repository.publicized");
  }

  delete(): void {
    this.#announce("repository.deleted");
    leaveInstallation(this.world, this.state);
    this.state.deleted = true;
    this.world.repositories.delete(this.state);
  }

  #announce(name: string, fields: Json = {}): this {
    emit(this.world, name, this.state, undefined, () => fields);
    return this;
  }
}
