// Who opened a pull request, when it is an app or a coding agent. GitHub spells such accounts in several ways.
import { asAppLogin, isApp, nameKey } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Config } from "./config/schema.js";

const COPILOT = "copilot-swe-agent";

/** Apps that open pull requests at a person's prompt. Others, such as Dependabot, request people whom they only list. */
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

/**
 * The form in which authors are compared. One app is `renovate[bot]` in REST, `renovate` in GraphQL and `app/renovate`
 * in `gh`. Copilot's agent also goes by `Copilot`.
 */
export function authorKey(name: string): string {
  const key = asAppLogin(nameKey(name)).replace(/\[bot\]$/, "");
  return key === "copilot" ? COPILOT : key;
}

/** Whether this account is a well-known coding agent, or one that the config lists under `agents`. */
export function isAgent({ agents }: Pick<Config, "agents">, login: Login): boolean {
  const key = authorKey(login);
  // A person can have the login `claude`, so a well-known name counts only for an app.
  const isAutomated = isApp(asAppLogin(login)) || key === COPILOT;
  return (isAutomated && WELL_KNOWN_AGENTS.has(key)) || agents.some((agent) => authorKey(agent) === key);
}
