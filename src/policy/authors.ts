// Who wrote a pull request. Besides its author, that can be co-authors, or whoever prompted a coding agent.
import { asAppLogin, isApp, isPersonIn, nameKey, peopleIn } from "../history/people.js";
import type { PullCommit } from "../history/snapshot.js";
import type { Commit, Login, PullRequest } from "../history/types.js";
import type { Config } from "./config/schema.js";

export type Agents = Pick<Config, "agents">;

const COPILOT = "copilot-swe-agent";

/**
 * The apps that open pull requests at a person's prompt, and then request that person. Dependabot is not one: the
 * people whom it requests come from a list, and prompted nothing.
 */
const WELL_KNOWN_AGENTS: ReadonlySet<string> = new Set([
  COPILOT,
  "claude",
  "anthropic-code-agent",
  "openai-code-agent",
  "chatgpt-codex-connector",
  "devin-ai-integration",
  "cursor",
  "google-labs-jules",
]);

/** The well-known agents' logins in lower case, for a query that cannot call `isAgent`. */
export const WELL_KNOWN_AGENT_LOGINS: readonly string[] = [
  COPILOT,
  "copilot",
  ...Array.from(WELL_KNOWN_AGENTS, (key) => `${key}[bot]`),
];

/**
 * Returns the form in which authors are compared. One app is `renovate[bot]` in REST, `renovate` in GraphQL and
 * `app/renovate` in `gh`, and all three give "renovate". Copilot's agent also goes by `Copilot`.
 */
export function authorKey(name: string): string {
  const key = asAppLogin(nameKey(name)).replace(/\[bot\]$/, "");
  return key === "copilot" ? COPILOT : key;
}

/** Whether this account is a well-known coding agent, or one that the config lists under `agents`. */
export function isAgent({ agents }: Agents, login: Login): boolean {
  const key = authorKey(login);
  // A person can have the login `claude`, so a well-known name counts only for an app.
  const isAutomated = isApp(asAppLogin(login)) || key === COPILOT;
  return (isAutomated && WELL_KNOWN_AGENTS.has(key)) || agents.some((agent) => authorKey(agent) === key);
}

/** Whether an app, a coding agent or one of the config's `bots` opened this pull request. */
export function isByBot(config: Config, pull: PullRequest): boolean {
  return !isPersonIn(pull, pull.author) || isAgent(config, pull.author) || config.bots.includes(nameKey(pull.author));
}

/** Returns the first person whom the author requested. If the author is an agent, that is whoever prompted it. */
export function firstRequestedByAuthor({ author, requests }: PullRequest): Login | undefined {
  return requests?.find(({ by }) => by === author)?.reviewer;
}

/**
 * Returns whoever prompted the agent that opened this pull request. It is undefined if the author is no agent, or has
 * requested nobody. This goes by requests alone, so it works for a history file. The review state knows more.
 */
export function requestedPrompter(config: Agents, pull: PullRequest): Login | undefined {
  return isAgent(config, pull.author) ? firstRequestedByAuthor(pull) : undefined;
}

/** GitHub's reading of a pull request tells more about its commits than a history file does. */
type PullWithCommits = Omit<PullRequest, "commits"> & {
  commits: (Commit & { id?: string })[];
  branchCommits?: PullCommit[];
};

/**
 * Returns the people, other than the author, who wrote or co-wrote a pull request's commits. Pressing "Update branch" is
 * not writing. The commits that a bot opens a backport with were reviewed already, so their authors are left out too.
 */
export function coAuthorsOf(config: Config, pull: PullWithCommits): Login[] {
  const { author, createdAt, branchCommits = [] } = pull;
  const updates = new Set(branchCommits.flatMap(({ sha, isBranchUpdate }) => (isBranchUpdate ? sha : [])));
  const commits = [
    ...pull.commits.filter(({ id = "" }) => !updates.has(id)),
    // Cleaning takes very wide commits out of `commits`.
    ...branchCommits.filter(({ sha }) => !updates.has(sha)).map(({ by, committedAt }) => ({ by, at: committedAt })),
  ];
  const isBackport = isByBot(config, pull) && !isAgent(config, author);
  const original = peopleIn(commits.filter(({ at }) => isBackport && at <= createdAt));
  return [...peopleIn(commits)].filter((login) => login !== author && !original.has(login));
}
