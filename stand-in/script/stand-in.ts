import type { PullRequest } from "../../src/history/types.js";
import { importPull } from "../actions/import-history.js";
import { announceInstallation } from "../actions/installations.js";
import type { Faults } from "../http/faults.js";
import type { ApiCall, Services } from "../http/gateway.js";
import type { Quotas } from "../http/quotas.js";
import { repositoryJson } from "../payloads/repositories.js";
import type { App } from "../state/app.js";
import type { Installation, Notification, Organization, Role } from "../state/model.js";
import { required, type World } from "../state/world.js";
import type { Deliveries } from "../webhooks/deliveries.js";
import type { Workflows } from "../workflows.js";
import { InstallationHandle } from "./installation.js";
import { OrganizationHandle } from "./organization.js";
import { createRepository, RepositoryHandle, type RepositoryOptions } from "./repository.js";
import { UserHandle } from "./user.js";

export interface OrganizationOptions {
  members?: string[];
  owners?: string[];
  /** What every member may do in every repository. GitHub's default is `read`. */
  basePermission?: Role | "none";
}

/** The scripting API. A user is created wherever a login is first mentioned; one ending in `[bot]` is a bot. */
export class StandIn {
  readonly app: App;
  readonly webhooks: Deliveries;
  readonly workflows: Workflows;
  readonly faults: Faults;
  readonly quotas: Quotas;
  readonly calls: ApiCall[];
  readonly notifications: Notification[];
  readonly violations: string[];
  readonly #world: World;
  readonly #services: Services;

  constructor(
    services: Services,
    readonly close: () => Promise<void>,
  ) {
    this.#services = services;
    this.#world = services.world;
    this.app = this.#world.app;
    this.webhooks = this.#world.deliveries;
    this.workflows = this.#world.workflows;
    this.notifications = this.#world.notifications;
    this.violations = this.#world.violations;
    this.faults = services.faults;
    this.quotas = services.quotas;
    this.calls = services.calls;
  }

  get url(): string {
    return this.#world.url;
  }

  /** Octokit's `baseUrl`. */
  get apiUrl(): string {
    return `${this.url}/api/v3`;
  }

  /** The variables that point the app here. */
  get env(): Record<string, string> {
    return {
      APP_ID: String(this.app.id),
      PRIVATE_KEY: this.app.privateKey,
      WEBHOOK_SECRET: this.app.webhookSecret,
      GHE_HOST: new URL(this.url).host,
      GHE_PROTOCOL: "http",
      GITHUB_CLIENT_ID: this.app.clientId,
      GITHUB_CLIENT_SECRET: this.app.clientSecret,
    };
  }

  user(login: string, { id, emails }: { id?: number; emails?: string[] } = {}): UserHandle {
    const user = this.#world.user(login, id);
    if (id !== undefined && user.id !== id) throw new Error(`${login} already exists, with the id ${user.id}.`);
    if (emails) user.emails = emails;
    return new UserHandle(this.#world, user);
  }

  personalToken(login: string): string {
    return this.#services.tokens.issue({ kind: "user", user: this.#world.user(login), viaApp: false }).token;
  }

  /** The `GITHUB_TOKEN` of a workflow in OWNER/REPO that may read contents and write, or only read, pull requests. */
  workflowToken(name: string, { readOnly = false }: { readOnly?: boolean } = {}): string {
    const permissions = { contents: "read", pull_requests: readOnly ? "read" : "write" };
    return this.#services.tokens.issue({ kind: "workflow", repository: this.#world.repository(name), permissions })
      .token;
  }

  /** A token of the app's installation on this account, such as a workflow can make for itself. */
  installationToken(login: string): string {
    const installation = this.#world.installationOn(this.#world.user(login));
    if (!installation) throw new Error(`The app is not installed on ${login}.`);
    return this.#services.tokens.issue({ kind: "installation", installation }).token;
  }

  /** Starts the workflows of OWNER/REPO whose schedule has this cron expression. */
  startSchedule(name: string, cron: string): void {
    const repository = this.#world.repository(name);
    const fields = { schedule: cron, repository: repositoryJson(this.#world, repository) };
    this.workflows.trigger(repository, "schedule", () => fields);
  }

  createOrganization(login: string, options: OrganizationOptions = {}): OrganizationHandle {
    const world = this.#world;
    const organization: Organization = {
      type: "Organization",
      id: world.nextId(),
      login,
      emails: [],
      deleted: false,
      members: new Map(),
      basePermission: options.basePermission ?? "read",
      teams: [],
    };
    const handle = new OrganizationHandle(world, world.register(world.claimLogin(organization, login)));
    for (const member of options.members ?? []) handle.addMember(member);
    for (const owner of options.owners ?? []) handle.addMember(owner, "admin");
    return handle;
  }

  organization(login: string): OrganizationHandle {
    return new OrganizationHandle(this.#world, required(this.#world.findOrganization(login), `organisation ${login}`));
  }

  /** Takes `owner/name`. An owner that is not an organisation is a user. */
  createRepository(name: string, options: RepositoryOptions = {}): RepositoryHandle {
    return createRepository(this.#world, name, options);
  }

  repository(name: string): RepositoryHandle {
    return new RepositoryHandle(this.#world, this.#world.repository(name));
  }

  /** Installs the app on all of an account's repositories, or on those named in full. */
  install(login: string, { repositories }: { repositories?: string[] } = {}): InstallationHandle {
    const world = this.#world;
    const account = world.user(login);
    if (world.installationOn(account)) throw new Error(`The app is already installed on ${login}.`);
    const selection = repositories ? new Set(repositories.map((name) => world.repository(name))) : "all";
    const installation: Installation = { id: world.nextId(), account, selection, createdAt: world.clock() };
    world.installations.set(installation.id, installation);
    announceInstallation(world, installation, "created");
    return new InstallationHandle(world, installation);
  }

  installation(login: string): InstallationHandle {
    const installation = this.#world.installationOn(this.#world.user(login));
    return new InstallationHandle(this.#world, required(installation, `installation on ${login}`));
  }

  /** Loads past pull requests without webhooks or notifications. It gives nobody access. */
  importHistory(repository: string | RepositoryHandle, pulls: readonly PullRequest[]): void {
    const target = typeof repository === "string" ? this.#world.repository(repository) : repository.state;
    for (const pull of pulls) importPull(this.#world, target, pull);
  }

  /** Makes GitHub's own CODEOWNERS requests come this much real time after their cause. */
  trailCodeOwners(milliseconds: number): void {
    this.#world.codeOwnersDelay = milliseconds;
  }

  /** Whether a pending request outlives its reviewer's access, as it does by default. GitHub does not say. */
  onAccessLoss(requests: "kept" | "dropped"): void {
    this.#world.requestsOnAccessLoss = requests;
  }

  /** Takes a field such as `stack` out of GraphQL, as on an older Enterprise Server. */
  removeField(name: string): void {
    this.#world.missingFields.add(name);
  }

  /** Resolves when every webhook that is not held has been answered. */
  settled(): Promise<void> {
    return this.webhooks.settled();
  }
}
