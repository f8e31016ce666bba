// Turns the config files, as GitHub holds them, into the config that the engine follows.

import { LRUCache } from "lru-cache";
import type { ConfigFiles } from "../github/config-files.js";
import { type ConfigProblem, type LoadedConfig, loadConfig } from "../policy/config/load.js";
import type { LineProblem } from "../policy/config/problems.js";
import type { Config } from "../policy/config/schema.js";
import { type Redacted, redactProblem } from "../policy/output/redact.js";
import { type LinguistMarks, parseGitAttributes } from "../policy/patterns/git-attributes.js";

export type FileProblem = Redacted<
  ConfigProblem & {
    path: string;
    /** Whether the file is in the organisation's `.github` repository. */
    inherited: boolean;
  }
>;

/** A note about a line in one of the repository's own files. */
export interface FileNote extends LineProblem {
  path: string;
}

export interface ConfigInForce {
  /** The last valid config. It is missing if there never was one, and then nobody is requested. */
  config?: Config;
  /** What is wrong with the files as they are now. */
  problems: FileProblem[];
  /** Whether some of it comes from a private `.github` repository, or did when earlier decisions were made. */
  hasPrivateDefaults: boolean;
}

const FILES = ["organisation", "repository", "autoAssign"] as const;

const parsedByContent = new LRUCache<string, LoadedConfig>({ max: 1_000 });
const marksByContent = new LRUCache<string, { marks?: LinguistMarks }>({ max: 1_000 });

/**
 * Returns the config that these files give. It knows no earlier config, so `config` is missing if a file is broken.
 * `notes` are about settings that have no effect.
 */
export function parseConfigFiles(files: ConfigFiles): ConfigInForce & { notes: FileProblem[] } {
  const key = [...FILES.map((file) => files[file]?.oid), files.attributes?.oid].join();
  if (!parsedByContent.has(key)) parsedByContent.set(key, parse(files));
  const { config, problems, notes = [] } = parsedByContent.get(key)!;
  const locate = (problem: ConfigProblem): FileProblem => {
    const { path, inherited } = files[problem.file]!;
    return redactProblem({ ...problem, path, inherited: Boolean(inherited) });
  };
  const hasPrivateDefaults = FILES.some((file) => files[file]?.inherited?.private);
  return { config, problems: problems.map(locate), notes: notes.map(locate), hasPrivateDefaults };
}

function parse(files: ConfigFiles): LoadedConfig {
  // auto_assign.yml is not read beside the repository's own file, so nothing about it can be wrong.
  const read = FILES.filter((file) => file !== "autoAssign" || !files.repository);
  const unreadable = read.find((file) => files[file]?.text === null);
  if (unreadable)
    return { problems: [{ file: unreadable, line: 1, message: "The file is not text. Save it as UTF-8." }] };
  const loaded = loadConfig(Object.fromEntries(read.map((file) => [file, files[file]?.text])));
  if (loaded.config) loaded.config.linguist = linguistMarksIn(files);
  return loaded;
}

/**
 * Returns the files that `.gitattributes` marks as generated or vendored, or undefined if it marks none. The marks
 * apply whichever config is used, even while the config's files are broken.
 */
export function linguistMarksIn({ attributes }: ConfigFiles): LinguistMarks | undefined {
  if (!attributes?.text) return undefined;
  if (!marksByContent.has(attributes.oid))
    marksByContent.set(attributes.oid, { marks: parseGitAttributes(attributes.text) });
  return marksByContent.get(attributes.oid)!.marks;
}
