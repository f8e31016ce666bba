// A command's SOURCE argument: a history file, OWNER/REPO or OWNER on GitHub, or else the clone that it is run in.

import { existsSync, statSync } from "node:fs";
import type { RepositoryName } from "../github/client/client.js";
import type { PullRequest } from "../history/types.js";
import type { WorldSettings } from "../policy/offline-world.js";

/** The contents of `--config`, `--codeowners` and `--weights`. Each replaces the repository's own, or the default. */
export interface GivenSettings extends Partial<Pick<WorldSettings, "config" | "codeowners">> {
  weights?: unknown;
}

export interface HistorySource {
  /** OWNER/REPO, or the file's path. */
  name: string;
  /** Uncleaned, oldest first. */
  pulls: PullRequest[];
  settings: WorldSettings & GivenSettings;
  /** Notes for the user on what could not be read. */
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

/**
 * Whether SOURCE is a repository on GitHub. A file named OWNER/REPO wins, but a folder does not, since it may be a
 * clone.
 */
export function isOnGitHub(typed: string | undefined): boolean {
  return typed === undefined || (repositoryNamed(typed) !== undefined && !isFile(typed));
}

function isFile(path: string): boolean {
  return existsSync(path) && !statSync(path).isDirectory();
}
