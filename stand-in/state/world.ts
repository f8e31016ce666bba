import { Deliveries } from "../webhooks/deliveries.js";
import { Workflows } from "../workflows.js";
import { type App, createApp } from "./app.js";
import type {
  Account,
  Comment,
  Commit,
  Installation,
  Notification,
  Organization,
  Pull,
  Repository,
  Review,
  Team,
} from "./model.js";

export type Node = Account | Team | Repository | Pull | Review;

const NODE_PREFIX: Record<Node["type"], string> = {
  User: "U",
  Bot: "BOT",
  Organization: "O",
  Team: "T",
  Repository: "R",
  Pull: "PR",
  Review: "PRR",
};

export const GHOST: Account = { type: "User", id: 10137, login: "ghost", emails: [], deleted: true };

export const ACTIONS_BOT: Pick<Account, "id" | "login"> = { id: 41898282, login: "github-actions[bot]" };
const COPILOT = { login: "copilot-swe-agent[bot]", alias: "Copilot", id: 198982749 };

export function nodeId(node: Node): string {
  return `${NODE_PREFIX[node.type]}_${node.id}`;
}

export function fullName(repository: Repository): string {
  return `${repository.owner.login}/${repository.name}`;
}

export function reviewerName(reviewer: Account | Team): string {
  return reviewer.type === "Team" ? `${reviewer.organization.login}/${reviewer.slug}` : reviewer.login;
}

export function isOrganization(account: Account | undefined): account is Organization {
  return account?.type === "Organization";
}

export function required<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The stand-in has no ${what}.`);
  return value;
}

/** Everything that the stand-in remembers. */
export class World {
  url = "";
  readonly app: App = createApp();
  /** Keyed by lower-case login. */
  readonly accounts = new Map<string, Account>();
  /** Keyed by lower-case full name. Former names stay, and redirect. */
  readonly repositoryNames = new Map<string, Repository>();
  readonly repositories = new Set<Repository>();
  readonly nodes = new Map<string, Node>();
  repositoryHost?: string;
  ghostId = GHOST.id;
  readonly comments = new Map<number, Comment>();
  /** The commits whose node id a caller has been given. Registering every commit would slow a large import. */
  readonly namedCommits = new Map<string, Commit>();
  /** Made through the API: content by path, where null deletes the file. */
  readonly trees = new Map<string, Record<string, string | null>>();
  readonly installations = new Map<number, Installation>();
  readonly notifications: Notification[] = [];
  readonly violations: string[] = [];
  readonly deliveries: Deliveries;
  readonly workflows: Workflows;
  readonly bot: Account;
  codeOwnersDelay = 0;
  /** GraphQL fields that this GitHub does not have. */
  readonly missingFields = new Set<string>();
  requestsOnAccessLoss: "kept" | "dropped" = "kept";
  #lastId = 20_000;
  // GitHub's ids for content have outgrown 32 bits.
  #lastContentId = 3_000_000_000;

  constructor(
    readonly clock: () => number,
    readonly validate: boolean,
    seed: number,
  ) {
    this.deliveries = new Deliveries(this.app.webhookSecret, clock, seed);
    this.workflows = new Workflows(clock);
    this.bot = this.user(`${this.app.slug}[bot]`);
  }

  nextId(): number {
    return ++this.#lastId;
  }

  nextContentId(): number {
    return ++this.#lastContentId;
  }

  register<Added extends Node>(node: Added): Added {
    if (this.nodes.has(nodeId(node))) throw new Error(`The id ${node.id} is taken.`);
    this.nodes.set(nodeId(node), node);
    return node;
  }

  claimLogin<Claimant extends Account>(account: Claimant, login: string): Claimant {
    const holder = this.findAccount(login);
    if (holder && holder !== account) throw new Error(`The login ${login} is taken.`);
    this.accounts.delete(account.login.toLowerCase());
    account.login = login;
    this.accounts.set(login.toLowerCase(), account);
    return account;
  }

  findAccount(login: string): Account | undefined {
    return this.accounts.get(login.toLowerCase());
  }

  /** Creates the user on first mention. */
  user(login: string, id?: number): Account {
    if (login === GHOST.login) return GHOST;
    const known = this.findAccount(login);
    if (known) return known;
    if (login === ACTIONS_BOT.login) id = ACTIONS_BOT.id;
    const type = login.endsWith("[bot]") ? "Bot" : "User";
    const emails = [`${login.replace(/[^\w-]/g, "")}@example.com`];
    return this.claimLogin(
      this.register<Account>({ type, id: id ?? this.nextId(), login, emails, deleted: false }),
      login,
    );
  }

  /** A coding agent: a bot with a second name. */
  agent({ login, alias, id }: { login: string; alias: string; id?: number } = COPILOT): Account {
    return Object.assign(this.user(login, id), { alias });
  }

  findUserByEmail(email: string): Account | undefined {
    const wanted = email.toLowerCase();
    return [...this.accounts.values()].find((account) => account.emails.some((own) => own.toLowerCase() === wanted));
  }

  findOrganization(login: string): Organization | undefined {
    const account = this.findAccount(login);
    return isOrganization(account) ? account : undefined;
  }

  /** Takes `organisation/slug`. */
  findTeam(name: string): Team | undefined {
    const [owner = "", slug] = name.toLowerCase().split("/");
    return this.findOrganization(owner)?.teams.find((team) => team.slug === slug);
  }

  findRepository(name: string): Repository | undefined {
    const repository = this.repositoryNames.get(name.toLowerCase());
    return repository?.deleted ? undefined : repository;
  }

  repository(name: string): Repository {
    return required(this.findRepository(name), `repository ${name}`);
  }

  installationOn(account: Account): Installation | undefined {
    return [...this.installations.values()].find((installation) => installation.account === account);
  }

  /** Who acts when a script names nobody: the account itself, or an owner of the organisation. */
  administratorOf(account: Account): Account {
    if (!isOrganization(account)) return account;
    return [...account.members].find(([, role]) => role === "admin")?.[0] ?? this.user("site-admin");
  }
}
