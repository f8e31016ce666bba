import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { type Environment, readSettings } from "../../src/bot/settings.js";
import { type Client, unless } from "../../src/github/client/client.js";
import { GitHubApp } from "../../src/github/client/github-app.js";
import { plainClient } from "../../src/github/client/plain-client.js";
import { DEFAULT_THROTTLE } from "../../src/github/client/rate-limits.js";
import { readConfigFiles } from "../../src/github/config-files.js";
import { readmeWorkflows } from "./workflows.js";

export interface SmokeOptions {
  second: string;
  /** The Action to try instead of the app, as a workflow's `uses` names it. */
  action?: string;
  team?: string;
  crowd?: string[];
  long?: boolean;
  removeAccess?: boolean;
  wait: number;
  pause: number;
}

export interface Person {
  login: string;
  client: Client;
}

/** Content by path, where null deletes the file. */
type Files = Record<string, string | null>;

const MARK = "Reviewgraph smoke test";
const CONFIG = ".github/reviewgraph.yml";

/** The repository that the smoke test writes to, and the three parties that act in it. */
export class Scratch {
  private installationId?: number;
  /** What it has added to the default branch. */
  private readonly paths = new Set<string>();
  private readonly branches: string[] = [];
  private readonly pulls: number[] = [];

  private constructor(
    readonly where: { owner: string; repo: string },
    readonly facts: { id: number; private: boolean; default_branch: string },
    readonly options: SmokeOptions,
    readonly admin: Person,
    readonly reviewer: Person,
    private readonly credentials: GitHubApp | undefined,
  ) {}

  get app(): GitHubApp {
    if (!this.credentials) throw new Error("A smoke test of the Action has no app.");
    return this.credentials;
  }

  /** Writes nothing, and refuses a repository that looks as if people work in it. */
  static async open(name: string, options: SmokeOptions, env: Environment): Promise<Scratch> {
    const { credentials, apiUrl } = readSettings(env);
    if (!credentials && !options.action)
      throw new Error("APP_ID and PRIVATE_KEY are not set. Run this in the folder of the app's .env.");
    const [owner, repo, extra] = name.split("/");
    if (!owner || !repo || extra) throw new Error(`${name} is not a repository. Write it as OWNER/REPO.`);
    const signIn = async (variable: string): Promise<Person> => {
      const client = plainClient(apiUrl, env[variable]);
      const user = env[variable] ? await unless([401], client.rest.users.getAuthenticated()) : undefined;
      if (!user) throw new Error(`${variable} is not set to a token that GitHub accepts.`);
      return { login: user.data.login, client };
    };
    const [admin, reviewer] = [await signIn("GITHUB_TOKEN"), await signIn("REVIEWER_TOKEN")];
    if (new Set([admin.login, reviewer.login, options.second].map((login) => login.toLowerCase())).size < 3) {
      throw new Error("GITHUB_TOKEN, REVIEWER_TOKEN and --second must be three different people.");
    }
    const { client } = admin;
    const repository = await unless([404], client.rest.repos.get({ owner, repo }));
    if (!repository?.data.permissions?.admin) throw new Error(`${admin.login} is not an admin of ${name}.`);
    const { data: pulls } = await client.rest.pulls.list({ owner, repo, state: "all", per_page: 100 });
    const config = (await readConfigFiles(client, { owner, name: repo }))?.repository;
    if (pulls.some(({ title }) => !title.startsWith(MARK)) || (config && !config.text?.includes(MARK))) {
      throw new Error(`${name} has pull requests or a config of its own. Name a scratch repository.`);
    }
    for (const path of options.action ? Object.keys(readmeWorkflows()) : []) {
      if (await unless([404], client.rest.repos.getContent({ owner, repo, path })))
        throw new Error(`${name} already has ${path}. Remove it, or name a scratch repository.`);
    }
    const app = credentials && (await GitHubApp.create(credentials, DEFAULT_THROTTLE, pino({ level: "silent" })));
    return new Scratch({ owner, repo }, repository.data, options, admin, reviewer, app);
  }

  get isInstalled(): boolean {
    return this.installationId !== undefined;
  }

  async findInstallation(): Promise<number | undefined> {
    const app = await this.app.asApp();
    this.installationId = (await unless([404], app.rest.apps.getRepoInstallation(this.where)))?.data.id;
    return this.installationId;
  }

  async asInstallation(): Promise<Client> {
    return (await this.app.asInstallation(this.installationId!)).client;
  }

  /** Looks until `look` finds something. Undefined if the wait runs out first. */
  async watch<Found>(look: () => Promise<Found | undefined | false>): Promise<Found | undefined> {
    for (const deadline = Date.now() + this.options.wait; ; await sleep(this.options.pause)) {
      const found = await look();
      if (found || Date.now() > deadline) return found || undefined;
    }
  }

  async setConfig(config: object): Promise<void> {
    await this.addFiles({ [CONFIG]: JSON.stringify(config) });
  }

  /** Commits YAML files to the default branch, until the clean-up. */
  async addFiles(files: Record<string, string>): Promise<void> {
    const marked = Object.entries(files).map(([path, text]) => [path, `# ${MARK}\n${text}\n`]);
    await this.commitToDefault(Object.fromEntries(marked));
    for (const path of Object.keys(files)) this.paths.add(path);
  }

  /** As the admin, with one commit for each entry of `commits`. Returns its number. */
  async openPull(purpose: string, commits: Files[] = [{ "smoke.txt": `${purpose}\n` }]): Promise<number> {
    const { git, pulls } = this.admin.client.rest;
    const head = `smoke-${Date.now()}-${this.branches.length}`;
    await git.createRef({ ...this.where, ref: `refs/heads/${head}`, sha: await this.commit(commits) });
    this.branches.push(head);
    const { data } = await pulls.create({
      ...this.where,
      head,
      base: this.facts.default_branch,
      title: `${MARK}: ${purpose}`,
    });
    this.pulls.push(data.number);
    return data.number;
  }

  /** Lower-case logins, and teams as `@slug`. */
  async requested(number: number): Promise<string[]> {
    return namesIn((await this.admin.client.rest.pulls.get({ ...this.where, pull_number: number })).data);
  }

  async cleanUp(): Promise<void> {
    const { git, pulls } = this.admin.client.rest;
    for (const number of this.pulls) await pulls.update({ ...this.where, pull_number: number, state: "closed" });
    for (const branch of this.branches) await git.deleteRef({ ...this.where, ref: `heads/${branch}` });
    if (this.paths.size > 0)
      await this.commitToDefault(Object.fromEntries([...this.paths].map((path) => [path, null])));
  }

  private async commitToDefault(files: Files): Promise<void> {
    const ref = `heads/${this.facts.default_branch}`;
    await this.admin.client.rest.git.updateRef({ ...this.where, ref, sha: await this.commit([files]) });
  }

  /** On top of the default branch, which it leaves where it is. Returns the last commit's SHA. */
  private async commit(commits: Files[]): Promise<string> {
    const { git, repos } = this.admin.client.rest;
    const { data: base } = await repos.getCommit({ ...this.where, ref: this.facts.default_branch });
    let [parent, baseTree] = [base.sha, base.commit.tree.sha];
    for (const [position, files] of commits.entries()) {
      if (position > 0) await sleep(this.options.pause);
      const tree = Object.entries(files).map(([path, content]) => ({
        ...{ path, mode: "100644" as const, type: "blob" as const },
        ...(content === null ? { sha: null } : { content }),
      }));
      baseTree = (await git.createTree({ ...this.where, base_tree: baseTree, tree })).data.sha;
      parent = (await git.createCommit({ ...this.where, message: MARK, tree: baseTree, parents: [parent] })).data.sha;
    }
    return parent;
  }
}

export function namesIn(pull: {
  requested_reviewers?: { login: string }[] | null;
  requested_teams?: { slug: string }[] | null;
}): string[] {
  const people = (pull.requested_reviewers ?? []).map(({ login }) => login.toLowerCase());
  return [...people, ...(pull.requested_teams ?? []).map(({ slug }) => `@${slug}`)];
}
