import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { parseEnv } from "node:util";
import type { Environment } from "../bot/settings.js";
import { configureNetwork } from "./network.js";

const ENV_FILE = ".env";
const OWNER_ONLY = 0o600;

/**
 * The process's variables over those in `.env`, with the network set up by them. An empty one counts as unset, as
 * Compose passes them that way. Only the operator's commands read `.env`: in a clone, anyone may have written it.
 */
export async function loadEnvironment(): Promise<Environment> {
  const saved = existsSync(ENV_FILE) ? parseEnv(new TextDecoder().decode(await readFile(ENV_FILE))) : {};
  const environment = { ...saved, ...Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)) };
  await configureNetwork(environment);
  return environment;
}

/** Appends, so that nothing the operator wrote is lost: of two lines for one name, the later wins. */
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
