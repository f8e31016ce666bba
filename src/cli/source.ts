// What `backtest` and `suggest` read: a history file, a repository on GitHub, or the clone that they are run in.

import { existsSync, statSync } from "node:fs";
import type { RepositoryName } from "../github/client/client.js";
import type { PullRequest } from "../history/types.js";
import type { WorldSettings } from "../policy/offline-world.js";

/** What the options name, which takes the place of a repository's own. */
export interface GivenSettings extends Partial<Pick<WorldSettings, "config" | "codeowners">> {
  weights?: unknown;
}

export interface Source {
  /** OWNER/REPO, or the file's path. */
  name: string;
  /** Uncleaned, oldest first. */
  pulls: PullRequest[];
  settings: WorldSettings & GivenSettings;
  /** What could not be read. */
  notes: string[];
}

const OWNER = /^@?([a-z\d][\w-]*)\/?$/i;
const REPOSITORY = /^([a-z\d][\w-]*)\/([\w.-]+?)(?:\.git)?\/?$/i;
const HISTORY_EXTENSION = /\.(jsonl|ndjson|gz)$/i;

export function repositoryNamed(typed: string): RepositoryName | undefined {
  const [, owner, name] = REPOSITORY.exec(typed) ?? [];
  return owner && name && !HISTORY_EXTENSION.test(name) ? { owner, name } : undefined;
}

export function ownerNamed(typed: string | undefined): string | undefined {
  return typed === undefined || isFile(typed) ? undefined : OWNER.exec(typed)?.[1];
}

/** Clones often lie in a folder OWNER/REPO, so a folder of that name is not the source. */
export function isOnGitHub(typed: string | undefined): boolean {
  return typed === undefined || (repositoryNamed(typed) !== undefined && !isFile(typed));
}

function isFile(path: string): boolean {
  return existsSync(path) && !statSync(path).isDirectory();
}
