import { LRUCache } from "lru-cache";
import { type ConfigFiles, DEFAULTS_REPOSITORY } from "../../github/config-files.js";
import { type ConfigProblem, type LoadedConfig, loadConfig } from "../../policy/config/load.js";
import type { Config } from "../../policy/config/schema.js";
import { saveConfigReading } from "../../store/configs.js";
import type { Sql } from "../../store/database/database.js";

export interface FileProblem extends ConfigProblem {
  path: string;
  /** Whether the file is in the organisation's `.github` repository. */
  inherited: boolean;
}

export interface ConfigInForce {
  /** The last valid one. Missing if there never was one, and then nobody is requested. */
  config?: Config;
  /** What is wrong with the files as they are now. */
  problems: FileProblem[];
  /** Whether some of it comes from a private `.github` repository. */
  hasPrivateDefaults: boolean;
}

const FILES = ["organisation", "repository", "autoAssign"] as const;

// A problem's own message quotes the file, which this repository's readers may not be allowed to see.
const SEE_DEFAULTS = `The check run in the ${DEFAULTS_REPOSITORY} repository has the fix.`;

const parsedByContent = new LRUCache<string, LoadedConfig>({ max: 1_000 });

export function parseConfigFiles(files: ConfigFiles): Pick<ConfigInForce, "config" | "problems"> {
  const key = FILES.map((file) => files[file]?.oid).join();
  if (!parsedByContent.has(key)) parsedByContent.set(key, parse(files));
  const { config, problems } = parsedByContent.get(key)!;
  const locate = (problem: ConfigProblem): FileProblem => {
    const { path, inherited } = files[problem.file]!;
    return { ...problem, path, inherited: Boolean(inherited), message: inherited ? SEE_DEFAULTS : problem.message };
  };
  return { config, problems: problems.map(locate) };
}

function parse(files: ConfigFiles): LoadedConfig {
  // auto_assign.yml is not read beside the repository's own file, so nothing about it can be wrong.
  const read = FILES.filter((file) => file !== "autoAssign" || !files.repository);
  const unreadable = read.find((file) => files[file]?.text === null);
  if (unreadable)
    return { problems: [{ file: unreadable, line: 1, message: "The file is not text. Save it as UTF-8." }] };
  return loadConfig(Object.fromEntries(read.map((file) => [file, files[file]?.text])));
}

/** `files` come from the default branch. */
export async function configInForce(sql: Sql, repositoryId: number, files: ConfigFiles): Promise<ConfigInForce> {
  const { config, problems } = parseConfigFiles(files);
  const isWritten = FILES.some((file) => files[file]);
  // The defaults are no team's choice, so they never stand in for a first config that is broken.
  const lastValid = await saveConfigReading(sql, repositoryId, {
    config: config && (isWritten ? config : null),
    problems,
  });
  const hasPrivateDefaults = FILES.some((file) => files[file]?.inherited?.private);
  return { config: config ?? lastValid, problems, hasPrivateDefaults };
}
