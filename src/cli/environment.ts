import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { parseEnv } from "node:util";
import type { Environment } from "../bot/settings.js";
import { configureNetwork } from "./network.js";

const ENV_FILE = ".env";
const OWNER_ONLY = 0o600;

/**
 * Returns the process's variables merged over those in `.env`, and sets up the proxy from them. An empty variable
 * counts as unset, since Compose passes unset ones that way.
 *
 * Only the operator's commands may call this. The others run in clones, where anyone may have written the `.env`.
 */
export async function loadEnvironment(): Promise<Environment> {
  const saved = existsSync(ENV_FILE) ? parseEnv(new TextDecoder().decode(await readFile(ENV_FILE))) : {};
  const environment = { ...saved, ...Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)) };
  await configureNetwork(environment);
  return environment;
}

/**
 * Appends variables to `.env`, so that nothing the operator wrote is lost. If a name appears twice, the later line
 * wins.
 */
export async function saveToEnvironmentFile(variables: Record<string, string>): Promise<void> {
  const file = await open(ENV_FILE, "a", OWNER_ONLY);
  try {
    await file.chmod(OWNER_ONLY);
    const lines = Object.entries(variables).map(([name, value]) => `${name}="${value}"`);
    await file.appendFile(`\n${lines.join("\n")}\n`);
    await file.sync();
  } finally {
    await file.close();
  }
}
